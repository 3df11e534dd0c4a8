# The report no longer uses these. Earlier manuals offered them to users' templates, which may.
checks.findings: 发现（由重到轻）
checks.no_findings: 各项检查均无发现。
checks.all: 全部检查
checks.intro: 未执行的检查或是不适用，或是尚未进行到，并不表示通过。
state.broken: 未通过
state.found: 有发现
state.passed: 通过
state.not_run: 未执行
limits.screened: 只有入围的模型经过交叉验证。被信息准则筛除的候选模型有可能预测得更好。
decision.leading_only: 图中只画出领先的候选模型，而非全部 {count} 个。
runner_up.title: 入选模型与次优模型的对照
runner_up.chosen: 入选模型
runner_up.other: 次优模型
runner_up.only: 独有的项
runner_up.shared: 共有的项
runner_up.none: 无
runner_up.why: 落选原因
data.read_as: 读取为
data.columns: 各列的读取方式
data.plain_columns: 其他 {count} 列
data.missing: 缺失
data.kind.number: 数值
data.kind.label: 类别
data.kind.date: 日期
data.folds: 折的划分
data.fold: 第 {number} 折
data.test_groups: 测试 {count} 组
data.caption.time: <b>时间从左向右推进。</b>每个深色时段都由它之前的灰色时段来预测，从不使用更晚的行。
data.caption.group: <b>每一折的训练行（灰色）和测试行（深色）。</b>任何一组都不会同时出现在两侧。
candidates.all_scored: 全部 {count} 个候选模型都经过拟合和交叉验证。
candidates.order: 按 {criterion} 由优到劣排列，各列均为越低越好。
candidates.order_cv: 按交叉验证损失由低到高排列。
candidates.path: 带惩罚的路径只列出领先的几步。
candidates.shown: 已评分的 {count} 个模型中，下表列出 {shown} 个，含每条规则所选的模型；decision.json 列出 {kept} 个。
candidates.inside: 加粗并带阴影的数值落在相应区间内。
candidates.no_weights: 这里不给出权重，因为仅在路径上的少数模型之间计算权重会夸大胜出者所得的支持。
candidates.optimism: 它是由搜索或网格在同一批行上找到的，因此其损失中已计入 {amount} 的乐观偏差。
candidates.evidence: 证据权重
candidates.caption.weights: <b>支持度如何分配；越长越好。</b>每种权重在所有参与排名的候选模型上合计为 100%。BIC 更偏向小模型。
candidates.caption.importance: <b>包含各项的子集的 Akaike 权重之和；越长表示越能肯定它有效应。</b>即使是无用的项，也常会得到四分之一或更多。得到充分支持的项，对预测的影响仍可能很小。
candidates.caption.listed_importance: <b>包含各项的候选模型的 Akaike 权重之和；越长表示较好的候选模型含有它。</b>出现在更多候选模型中的项会得到更多权重。得到充分支持的项，对预测的影响仍可能很小。
trust.nested: 入选模型自身的得分偏于乐观，因为选出它的正是同一批行。因此，整个流程（包括搜索和规则）在 {count} 个外层折中重复执行，每次都在未见过的行上评分。
trust.no_estimate: 本次运行没有在未参与选择的行上作出估计。入选模型自身的交叉验证得分很可能偏好，因为选出它的正是同一批行。
trust.lead: 领先是否真实？
trust.confidence: "{level} 模型置信集保留那些不能排除为最佳预测模型的候选者。若某个候选者稳定地落后于与它相近的模型，即使它与最佳者的差距很小，也可能被排除。以{unit}为单位重抽样，受检验的 {tested} 个中保留了 {members} 个。"
trust.best: 最优
trust.in_set: 在置信集内
trust.out_of_set: 已排除
trust.stability: 换一批数据会得到同样的选择吗？
trust.half_samples: 以{unit}为单位不放回地抽取 {count} 个半样本并重复选择，其中 {share} 选中同一模型。一半数据所能支持的项少于全部数据，因此这些比例偏向较简单的模型。
trust.averaging: 模型平均会更好吗？
trust.averaged: 对合计占 Akaike 权重 {covered} 的 {count} 个模型，按该权重对其预测值取平均。
trust.averaged_path: 对参与竞争的 {count} 个领先模型，按其 Akaike 权重对预测值取平均。
trust.shuffles: 仅打乱一次时与常数预测的比较难分高下，因此共打乱了 {count} 次。
trust.average_better: <b>平均后的预测优于单一模型</b>，在相同的外层折上改进 {gain}。
trust.average_no_better: 平均后的预测并不明显优于单一模型，在相同的外层折上改进为 {gain}（负数表示变差）。
trust.average_unscored: 未将平均后的预测与单一模型作比较。
trust.average_same: 平均后的预测与单一模型相同。
trust.budget: 本项评估的预算为 {allowed} 次拟合，实际使用 {spent} 次。
trust.over_budget: 本项评估已是最小规模，共拟合 {spent} 次，预算为 {allowed} 次。
trust.caption.estimates: <b>损失及两侧各一个标准误；越靠左越好。</b>做计划时应依据未见过的行上的数字，而不是模型自身的得分。
trust.caption.gaps: <b>逐折比较时，各候选模型在交叉验证中落后最优者多少；越靠左越好。</b>横线触及零，表示差距在一个标准误之内。
trust.caption.models: <b>各模型被选中的频率。</b>只有一根长条，表示选择稳定。
trust.caption.terms: <b>被选中的模型包含各项的频率。</b>即使模型不稳定，某一项也可能是稳定的。
unit.rows: 单行
unit.groups: 整组
unit.time: 连续时段
axis.folds: 训练行数 / 测试行数
axis.weight: Akaike 权重
axis.bic_weight: BIC 权重
axis.importance: 该项所得的支持
axis.gap: 损失高出最优者
axis.chosen_in: 占半样本的比例
axis.averaged: 平均估计值
axis.rise: 损失的增量
axis.driver_share: 份额
series.own: 入选模型自身的得分
series.nested: 整个流程，在未见过的行上
series.averaged: 模型平均，在未见过的行上
series.holdout: 入选模型，在留出数据上
series.last_value: 沿用上一期的值
quality.rare_miss: 评分最低的 {low_share} 为 {bottom} 倍。对单独一行，平均误差为 {miss}。
distance.relative: 其交叉验证{loss}比得分最好的“{leader}”高 {gap}。
distance.lowest_after_optimism: 在同一批行上搜索得到的模型得分偏于乐观，因此“{other}”等模型的得分已被调高；调整后，其交叉验证{loss}最低。
model.caption.unselected: <b>唯一候选模型的估计值。</b>
index.from_run: 来自运行
index.as_of: 除此后的批准与回滚外，均来自运行
distance.leader: 其交叉验证{loss}为 {own}，是所有候选模型中最低的。
distance.leader_constant: 其交叉验证{loss}为 {own}，是所有候选模型中最低的；常数预测为 {constant}。
distance.level_constant: 其交叉验证{loss}为 {own}，与得分最好的“{leader}”相同；常数预测为 {constant}。
distance.behind_constant: 其交叉验证{loss}为 {own}，比得分最好的“{leader}”高 {gap}；常数预测为 {constant}。
distance.optimism: 该模型是由搜索在同一批行上找到的，因此在比较时给这一损失加上了 {amount}。
effects.caption.expected: 各增量是按模型自身的预测算出的期望值。
effects.caption.importance: <b>置换重要性：打乱某一列后{loss}上升多少；越长表示越不可少。</b>所含信息相同的几列，各自显得可能比单独使用时更大或更小。
effects.out_of_fold: 计算所用的行未参与拟合。
effects.one: 模型只依据“{name}”作出预测。
effects.importance: 各列有多重要
accuracy.bands: 实际值与预期值
measure.wrong.is: 概率高于 50% 即判为事件。
model.name: 名称
model.formula: 公式
model.kind: 类型
model.fit: 拟合
model.refitted: 用 statsmodels 再次拟合，结果一致。
model.smooths: 曲线
model.coefficients: 系数
model.intervals: 来自留出数据的区间
model.diagnostics: 拟合得如何
model.caption.averaged: 平均估计值仅供比较；计算时，模型中不含的项按零计。
model.caption.intervals: <b>入选模型仅在 {count} 行留出数据上重新拟合的结果，预测不使用这些估计值。</b>这些行未参与选择，因此区间和 p 值有效。区间跨过零，表示效应的方向尚不能确定。
model.caption.unconditional: 其标准误是无条件标准误，已考虑模型的不确定性，但只是近似值。
model.caption.plain_intervals: <b>配置中只有一个候选模型，未作任何选择，因此这些区间有效，</b>除非该模型本身是看过这些行之后才选定的。区间跨过零，表示效应的方向尚不能确定。
model.takeuchi: Takeuchi 惩罚项
model.takeuchi_is: 为 {value}，而 k = {k}。AIC 假定模型近似正确，此时两者应当接近。
model.events: 每个参数的事件数
model.events_are: "{value}。少于约 10 个时，估计值不稳定。"
model.inflation: 共线性
model.inflation_is: 最大的方差膨胀因子（与其他项无关时为 1）：
model.influence: 强影响行
model.influence_is: 最大的 Cook 距离（按在数据中的位置）：
model.row: 第 {row} 行（{value}）
model.influence_limit: 超过 {limit} 的行值得查看。
model.plain_intervals: 区间
held.label: 暂扣
front.caption.lambda: lambda 越大，模型的效应被压缩得越多。
front.expect: 新数据上的预期误差
front.checks.broken: 未通过的检查
front.checks.found: 有发现的检查
front.checks.passed: 通过的检查
front.checks.not_run: 未执行的检查
front.tried: 尝试的候选模型
front.failed: 失败的候选模型
front.family: （{family}模型）
front.finalists: 进入最终比较
caution.general: 各项检查均未提出警告，但它只是已尝试的候选模型中最好的，且只适用于类似的数据。
caution.like_these: 这些数字只适用于类似的数据。
caution.steady_terms: 不过，有 {count} 项在至少 80% 的重复中都被保留。
sure.stability: 用一半数据重复选择 {count} 次，其中 {share} 选中同一模型。
