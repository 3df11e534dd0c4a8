# Page one.

# The masthead and the headings
front.response: 响应变量
front.data: 数据
front.no_data.fits: 事先拟合好的模型
front.no_data.spec: 未读取
front.rows: 行数
front.rows_selected: 读入 {read}，使用 {used}
front.held_out: 留出 {count}
front.spare: 另有 {count} 行用于最终拟合
front.rows_refused: 读入 {read}
front.owner: 负责人
front.run: 运行
front.chosen: 入选模型：<b>{name}</b>
front.it_is: 它是{kind}。
front.why: 入选理由
front.leaders: 领先的候选模型
front.caption.lead: <b>参数个数（k）少的在前；越靠左越好。</b>
front.caption.delta: "{criterion} 权衡拟合程度与模型大小，其阴影止于最优者之上 {cutoff} 处。"
front.caption.not_binding: "{criterion} 仅供参考，在此不起决定作用。"
front.caption.cv: "{loss}来自未参与拟合的行，其横线与阴影均为一个标准误。"
front.caption.optimism: 搜索找到的模型得分偏于乐观，因此其损失已相应调高。
front.caption.drivers: 条形表示各列在重要性中所占的份额。数字是其余各列不变时的平均值，未必反映因果关系。
front.caption.directions: 配置规定了 {count} 列的效应方向。
front.caption.other_drivers: 模型还用到另外 {count} 列。
front.more_findings: 另有 {count} 条，见“发现”。
front.to_put_right: 需要纠正的问题
front.refusal: 若无视上述问题强行比较，结果看似可靠，实则有误，因此不予报告。请更正数据或配置后重新运行。
front.skipped: 另略去 {count} 行
front.drivers: 预测由什么决定
front.worries: 需要留意什么
front.no_driver: 没有任何列对误差产生可测量的影响。
front.more_warnings: 详见“发现”。
front.groups: 模型学习了 <b>{group}</b> 的 {count} 个组各自与其余组的差异。
front.group_sd: 各组的基线通常与平均值相差 {sd}。
front.chosen_held: 在可疑数据上重新拟合、未投入使用的模型：<b>{name}</b>
front.also: 此外：
front.group_slopes: 各组在以下各项的效应上也有差异：
front.forecast: 预报
front.own_past: 它依据序列自身的历史作出预报：近期水平，以及趋势或季节性（如有）。
front.also_uses: 它还用到：

# The verdict
verdict.clear_lead: 明显领先
verdict.clear_lead_unsteady: 在这批数据上明显领先，但并不稳定
verdict.not_separable: 难以区分，故选最简单者
verdict.not_separable_tie: 与同等规模的对手难以区分，故选得分较好者
verdict.not_separable_by_bic: 难以区分，故选最受支持者
verdict.not_separable_from_rivals: 与最接近的对手难以区分
verdict.only_candidate: 只有一个候选模型，无从比较
verdict.only_path: 只有一个带惩罚的模型，选定的只是惩罚的强度
verdict.not_shown_better: 未能证明优于常数预测
verdict.held: 已暂扣：数据可疑，在用模型保持不变
verdict.no_better_than_constant: 不优于常数预测
verdict.refused: 已拒绝
verdict.outscored: 按规则入选，但它并不是预测最好的模型
verdict.easy_folds: 其领先只是在过于宽松的检验中得出的
verdict.too_good: 好得不真实：某个预测变量似乎泄露了答案

# How good the model is
quality.number: 对“{name}”的预测平均误差 {miss}
quality.forecast: 对“{name}”的预报平均误差 {miss}
quality.events: 它有 {auc} 的把握把“{label}”排在其他情形之前
quality.successes: 对成功比例的预测平均误差 {miss} 个百分点
quality.classes: 它对 {right} 的行判对了“{name}”
quality.commonest: 总是猜最常见的类别，正确率为 {right}。
quality.auc: 即 AUC 为 {auc}，随机猜测为 0.50。
quality.wrong: 用作是非判断时，它在 {wrong} 的行上出错；总是给出较常见的答案则为 {constant}。
quality.relative: 受检各行的均值为 {mean}，一半的误差小于实际值的 {relative}。
quality.mean: 受检各行的均值为 {mean}。
quality.constant: 不用模型时平均误差为 {miss}。
quality.constant_points: 不用模型时平均误差为 {miss} 个百分点。
quality.r2: 它解释了 {r2} 的变异。
quality.last_value: 沿用上一期的值，平均误差为 {last}。
quality.last_season: 沿用上一期的值，平均误差为 {last}；沿用上一季节周期的值，则为 {season}。
quality.lift: 它评分最高的 {share} 的行，实际发生率是平均水平的 {top} 倍；最低的 {low_share} 为 {bottom} 倍。
quality.rare: 它评分最高的 {share} 的行，“{name}”的发生率是平均水平的 {top} 倍
quality.total: 它预期的总数为 {expected}，实际为 {actual}。
quality.coverage: 其 {level} 预测区间的典型宽度为 {width}，实际覆盖率为 {share}。
quality.forecast_coverage: 在从 {count} 个起点出发的检验中，其 {level} 区间的实际覆盖率为 {share}。
quality.basis.nested: 在 {count} 行上测得，预测每一行的模型在选择和拟合时都未用到该行。
quality.basis.own: 在 {count} 行上测得，每一行都未参与相应的拟合。但选出模型的正是这些行，因此结果偏于乐观。
quality.basis.alone: 在 {count} 行上测得，每一行都未参与相应的拟合。
quality.rate: 折合每单位“{exposure}”为 {rate}。
quality.lowest: 评分最低的 {low_share} 为 {bottom} 倍。
quality.auc_of_exposure: 其 AUC 为 {auc}，而仅按“{exposure}”排序为 {constant}。
quality.auc_with_exposure: 其中一部分仅来自“{exposure}”。
expect.ahead: 该误差针对提前 {count} 步的预测，此前的值视为已知。
expect.nested: 在未参与选择的行上，{loss}为 {value}。
expect.constant: 常数预测为 {constant}。
expect.last_value: 沿用上一期的值为 {last}。
expect.held: 在 {count} 行留出数据上，{loss}为 {value}。
expect.held_figure: 在 {count} 行留出数据上，标题中的数字为 {figure}。
expect.held_cutoff: 阈值的各项数字来自这些行。
expect.none: 没有来自未参与选择的行的估计。下面的得分对入选模型偏于乐观。
expect.groups.new: 该误差针对模型未见过的新组。对已知的组，误差很可能更小。
expect.groups.known: 该误差针对已知组的新增行。对新的组，误差很可能更大。
expect.horizon: 该误差针对最远提前 {count} 步的预报。
stricter.basis.group: 在 {count} 行上测得，预测每一行时都未用到“{columns}”与之相同的行。
stricter.basis.together: 在 {count} 行上测得，预测每一行时都未用到“{columns}”都与之相同的行。
stricter.basis.time: 在 {count} 行上测得，每一行都只用“{columns}”更早的行来预测。
stricter.folds.group: 入选模型还接受了另一项检验：“{columns}”相同的行都分在同一折。
stricter.folds.together: 入选模型还接受了另一项检验：“{columns}”都相同的行都分在同一折。
stricter.folds.time: 入选模型还接受了另一项检验：预测“{columns}”晚于拟合所用各行的行。
stricter.loss: 这样检验时，其{loss}为 {value}，而按配置本身的分折为 {usual}。
stricter.usual: 在较容易的检验中，标题中的数字为 {figure}。
stricter.larger: 这明显更大。第一页给出的是这一误差；本报告的其他数字和模型的预测区间仍基于配置本身的分折。
stricter.alike: 这并不明显更大。

# What to worry about
caution.held: <b>数据可疑。</b>请更正后重新运行，或确认这一变化属实。本页关于预测因素和模型选择的内容都基于这些数据。
caution.rivals: 接近的对手有可能更好：数据无法区分它们，并不表示它们同样好。
caution.worse_on_holdout: <b>它在留出数据上表现较差。</b>标题中的数字在这些行上为 {figure}，很可能介于 {low} 与 {high} 之间。请检查这些行是否与其余的行不同。
caution.unexplained: <b>它只解释了 {r2} 的变异，</b>因此更适合说明平均水平，而不是单独一行。
caution.explains_none: <b>在受检的行上，它没有解释任何变异，</b>因此不要依靠它来预测单独一行。
caution.weak_ranking: <b>它区分事件与非事件的能力较弱，</b>因此更适合说明平均水平，而不是单独一行。
caution.segments: <b>按“{column}”分组看，预测有系统偏差。</b>
caution.too_low: 预测偏低的有
caution.too_high: 预测偏高的有
caution.weakest_class: <b>它多半认不出“{label}”这一类，</b>只判对了其中 {right} 的行。
caution.new_groups: <b>对新的“{group}”，它的表现会更差。</b>上面的误差针对的是它见过的组。
caution.new_group_ratio: 对新的组，误差预计约为其 {ratio} 倍。
caution.short_coverage: <b>它的区间可能过窄。</b>本应覆盖 {level} 实际值的区间只覆盖了 {share}，但检验次数太少，尚不能断定。
caution.unlisted_rivals: 对手也包括搜索时略过的模型，它们未被列出。

# Why this one
goal.predict: 预测
goal.explain: 解释
rule.only: 它是唯一能够评分的候选模型。
rule.only_allowed: 其余均为基准模型，只参与评分，不会入选。
rule.tie: 在同样简单的模型中，它得分最好。
rule.estimator: 没有公式模型与最优者的差距在一倍标准误之内，而在做到这一点的估计器中它排在首位。
rule.both_bands: 在 {criterion} 和交叉验证两方面都接近最优的候选模型中，它最简单。
rule.delta: 在 {criterion} 接近最优的候选模型中，它最简单。
rule.one_se: 在交叉验证损失与最优者相差不超过一个标准误的候选模型中，它最简单。
rule.paired_se: 逐折比较时，在交叉验证无法与最优者区分的候选模型中，它最简单。
rule.bic: 它的 BIC 权重最高，即在这些候选模型中最受数据支持。
rule.only_estimator: 没有公式模型与它的差距在一倍标准误之内。
because.goal: 建模目标是{goal}。
because.decide_by: 配置指定了起决定作用的规则。
because.bands_apart: 没有候选模型同时落在两个区间内，因此由交叉验证决定。
because.clearly_behind: 两个区间内最简单的候选模型明显落后于一个没有 AIC 的模型，因此由交叉验证决定。
because.criteria_do_not_bind: AIC 和 BIC 的前提假设在此不成立，因此由交叉验证决定。
because.no_criteria: 所有可被选中的候选模型都没有似然，因此由交叉验证决定。
because.no_cv: 由于没有交叉验证，由信息准则决定。
distance.level: 其交叉验证{loss}与得分最好的“{leader}”持平。
distance.behind: 其交叉验证{loss}比得分最好的“{leader}”高 {gap}。
distance.flattered: 这一得分偏于乐观，因为选出它的正是同一批行。
distance.criterion_best: 它的 {criterion} 最低；其预测效果未经检验。
distance.criterion_behind: 它的 {criterion} 比得分最好的“{best}”高 {delta}；其预测效果未经检验。
distance.lowest: 其交叉验证{loss}是所有候选模型中最低的。
sure.dissent: 另有 {count} 条规则会作出不同的选择。
sure.tried: 共比较了 {count} 个候选模型。
sure.no_rival: 损失的阴影区间内的其他模型，或在更灵敏的检验中落后，或只是在它之上添加了项。
