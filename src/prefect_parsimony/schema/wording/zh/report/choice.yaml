# The sections on how the model was chosen.

# The decision
decision.title: 决策过程
decision.intro: 规则是事先确定的，建模目标是{goal}。每条规则各选出一个候选模型，但不作投票：由最后一步说明以哪条规则为准。“最简单”指参数个数 k 最少。
decision.no_contest: 可供选择的只有一个候选模型，各规则无从比较。
decision.estimators: 估计器被视为比任何公式模型都复杂；估计器之间以损失最低者为先，除非网格被声明为由简到繁排列。
decision.step: 步骤
decision.numbers: 结果
decision.pick: 所选模型
decision.the_chosen: 入选模型
decision.differs: 不一致
decision.switch.aic: 共 {n} 行，参数最多 {k} 个，每个参数 {ratio} 行，不低于 {threshold}，因此采用 {name}。
decision.switch.aicc: 共 {n} 行，参数最多 {k} 个，每个参数 {ratio} 行，低于 {threshold}，因此采用小样本形式 {name}。
decision.delta: "{criterion} 最低的是“{best}”，为 {value}。高出不到 {cutoff} 的 Δ 区间内有 {inside} 个候选模型。本规则选其中最简单者。"
decision.one_se: 交叉验证损失最低的是“{leader}”，为 {loss}，标准误为 {se}。上限为 {limit} 的一倍标准误区间内有 {inside} 个候选模型。本规则选其中最简单者。
decision.paired_se: 在该区间内与领先者逐折比较，有 {inside} 个候选模型的差距不超过差距自身的标准误。
decision.paired_gap: 其中最简单者落后 {gap}。
decision.paired_leader: 其中最简单者就是领先者本身。
decision.paired_level: 其中最简单者与领先者得分相同。
decision.bic.equal: 在先验相等时，最高的 BIC 权重为 {weight}。
decision.bic.path: 该规则在参与竞争的模型中选出 BIC 最低者（计入先验）。
decision.bic.stated: 按配置给出的先验，最高的 BIC 权重为 {weight}。
decision.inside_both: 有 {count} 个候选模型同时落在两个区间内。
decision.rivals: 数据无法把它与另外 {count} 个区分开。
decision.no_criteria: 未应用：所有候选模型都没有似然。
decision.no_cv: 未应用：没有进行交叉验证。
decision.one_ranked: 只有一个候选模型的似然可供排名，因此该规则无从比较。
decision.quasi: 各似然均除以同一个离散参数 {dispersion}，它取自最大的候选模型。
decision.start_up: 另有 {count} 行只用于序列的起始，不计入似然。
decision.counts_events: Cox 模型只计入发生了事件的行。
step.switch: 准则
step.delta: Δ 规则
step.one_se: 一倍标准误
step.paired_se: 配对标准误
step.bic: BIC
step.choice: 最终选择

# The data
data.title: 数据
data.from_fits: 本报告比较的是事先拟合好的模型。它们所用的行和响应值已根据拟合结果本身加以核对；没有读取数据表，因此未作交叉验证。
data.source: 来源
data.read_as.date: 日期列
data.read_as.label: 类别列
data.read_as.number: 数值列
data.response.number: “{name}”，数值。
data.response.binary: “{name}”，有两个取值，其中“{event}”为事件。
data.response.two_valued: “{name}”，有两个取值。
data.response.successes: “{name}”，若干次试验中的成功次数。
data.response.classes: “{name}”，若干类别之一。
data.mean: 在所用的全部行上，均值为 {mean}。
data.event_share: 事件占各行的 {share}。
data.cv: 交叉验证
data.repeats: 共重复划分 {count} 次。
data.tested_times: 这些时段从 {first} 到 {last}。
data.loss: 所有候选模型使用相同的折，并按{loss}评分。
data.none_lost: 没有丢失任何行。
data.apart: 留出数据有 {count} 行。
data.same_rows: 每个候选模型都在相同的 {count} 行上拟合和评分。
data.where_rows_went: 各行的去向
data.affected: 涉及行数
data.read: 读入
data.held_out: 作为留出数据
data.spare: 留作最终拟合
data.spare_rows: 最终拟合另外使用了 {count} 行。
data.used.selected: 所有候选模型共同使用
data.used.refused: 剩余
data.counted_once: 同一行可能涉及多个原因。最后一列只按其第一个原因计一次。
data.column: 列
data.notes: 说明
data.levels: "{count} 个类别"
data.gaps: 缺失 {count} 个
data.header: 源数据中的列名为“{header}”。
data.in_source: 数据源中的行
data.skipped.total: 合计与小计
data.skipped.note: 注释及对各列的说明
data.skipped.header: 重复的表头
data.skipped.empty: 空行
data.skipped.listed: 列在 <code>data.skip_rows</code> 中的行
data.ordered: 各类别有先后顺序。
role.response: 响应变量。
role.exposure: 暴露量。
role.trials: 试验次数。
role.weights: 行权重。
role.id: 行标识。
role.group: 分组列。
role.time: 时间列。
role.fold: 现成的折。
lost.missing: “{column}”缺失
lost.not_finite: “{column}”不是有限数值
lost.lag_start: “{column}”在序列开头没有更早的值
lost.lag_gap: “{column}”落在时间的空缺上
lost.zero_weight: “{column}”为零，该行没有权重
lost.holdout_gap: 作为留出数据之前的间隔
lost.others: 其他 {count} 个原因
lost.not_started: 序列尚未开始，“{column}”为空
lost.closed: “{column}”落在序列通常不营业的时间
lost.repeated_hour: “{column}”落在调整时钟时重复的那一小时
lost.outlier: “{column}”远离所有可比的值
lost.incomplete: 最后一期的“{column}”似乎不完整
lost.awaited: 最近的行，其“{column}”尚未得知
lost.future: “{column}”最后一个取值之后的时间点，留作预测之用
scheme.kfold: 将各行随机分为 {folds} 折。
scheme.stratified: 将各行随机分为 {folds} 折，各折的响应值构成相同。
scheme.group: 分为 {folds} 折，每组保持完整。
scheme.time: 分为 {folds} 个时段，每个时段由更早的行来预测。
scheme.loo: 共 {folds} 折，每折留出一行。
scheme.column: 使用数据中现成的 {folds} 折。

# The candidates
candidates.title: 候选模型及落选原因
candidates.leading: 下表列出 {count} 个候选模型中的 {shown} 个，更多见 decision.json。
candidates.counts: 共评估 {evaluated} 个模型，其中 {candidates} 个参与比较，{cross_validated} 个经过交叉验证。
candidates.screened: 先按信息准则筛选，只有入围的模型经过交叉验证。被筛除的模型有可能预测得更好。
candidates.candidate: 候选模型
candidates.delta: Δ
candidates.weight: Akaike 权重
candidates.cv: 交叉验证损失 ± 标准误
candidates.chosen: 入选。
candidates.adds: 它多了 {added}。
candidates.lacks: 它少了 {lacking}。
candidates.swaps: 它以 {added} 代替了 {lacking}。
candidates.lower: 得分越低越好，带阴影的落在相应区间内。
candidates.support: 包含各项的模型的 Akaike 权重之和：
candidates.support_is: 即使是无用的项也常会得到四分之一；含有它的候选模型越多，得到的也越多。
candidates.padding: 它只是在“{better}”上添加了无用的项。
candidates.bands: Δ 小于 2 表示与最优者难以区分，2 至 4 表示较弱但仍是对手，4 至 10 表示明显较差，大于 10 表示可以排除。
candidates.failed: 失败的候选模型
candidates.cause: 无法参与比较的原因
candidates.unknown_importance: 以下各项所得的支持未知，因为含有它们的模型全部失败：
candidates.parts: 它是以下模型的平均：
candidates.is_part: 它是入选的平均模型的组成部分。
candidates.more_failed: 另有 {count} 个失败。
candidates.root: 交叉验证损失为均方误差，首页给出的是它的平方根。
candidates.separated: 它用 Firth 惩罚拟合，没有信息准则。
candidates.apart: 其他类型的似然不能与这些一同排名，因此其信息准则留空。
search.subsets: 搜索了各项的所有允许的子集。
search.forward: 逐步搜索每次加入一项。
search.backward: 逐步搜索每次剔除一项。
search.guided: 用引导式搜索在各项之中进行了选择。
search.path: 沿路径拟合了带惩罚的模型，路径上的每一步都参与竞争。
search.tuned: 在给定范围内搜索了估计器的设置。
search.both: 逐步搜索每次加入或剔除一项。

# How far to trust the choice
trust.title: 选择的可信程度
trust.set: 受检验的 {tested} 个候选模型中，有 {members} 个不能排除为最佳预测模型（{level} 模型置信集）。
trust.halves: 用一半数据重复选择 {count} 次，其中 {share} 选中的正是这个模型。
trust.columns: 用一半数据重复选择 {samples} 次，模型的 {count} 列中有 {steady} 列在多数重复中被保留。一半数据所能支持的列少于全部数据。
trust.few_halves: 该任务计算量太大，重复的次数不足以说明选择是否稳定。
trust.average_ahead: <b>按 Akaike 权重对 {count} 个模型取平均，预测得更好，</b>在未见过的行上改进 {gain}。
trust.beats: 它优于常数预测：损失低 {gain}。
trust.does_not_beat: <b>这些折未能证明它优于常数预测</b>，相对于常数预测的改进为 {gain}。
trust.holdout.rows: 在任何学习之前，先留出了 {count} 行。
trust.holdout.groups: 在任何学习之前，先按整组留出了 {count} 行。
trust.holdout.time: 在任何学习之前，先留出了时间最晚的 {count} 行。
trust.holdout_loss: 入选模型在这些行上只评分一次，损失为 {loss}。
trust.holdout_constant: 常数预测在这些行上的损失为 {constant}。
trust.chosen_in: 入选模型在其中。
trust.chosen_out: <b>入选模型不在其中。</b>
trust.is_constant: 它的预测与常数预测相同。
