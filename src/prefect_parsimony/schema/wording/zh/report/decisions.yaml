# 由代价得出的阈值，以及留出集上的各项指标。

decision.switch.fixed: 配置将准则固定为 {name}。

measure.ks.name: KS
measure.ks.is: 在某一阈值之上，事件与非事件所占比例的最大差距。
measure.calibration_slope.name: 校准斜率
measure.calibration_slope.is: 1 为准确；低于 1 表示预测过于极端。
measure.calibration_intercept.name: 校准截距
measure.calibration_intercept.is: 0 为准确；高于 0 表示预测偏低。
measure.actual_over_expected.name: 实际与预期之比
measure.actual_over_expected.is: 两个总量之比；1 为准确。
measure.lift.name: 提升度
measure.lift.is: 最高一档的比率与全部行的比率之比。
measure.lorenz_gini.name: 基尼系数（洛伦兹）
measure.lorenz_gini.is: 按比率给各行排序的能力；0 表示与随机无异。
measure.sensitivity.name: 灵敏度
measure.sensitivity.is: 事件中被标记的比例。
measure.specificity.name: 特异度
measure.specificity.is: 非事件中未被标记的比例。
measure.precision.name: 精确率
measure.precision.is: 被标记的行中事件的比例。
measure.cost.name: 每行代价
measure.cost.is: 误报与漏报的代价；越低越好。

cutoff.title: 阈值
cutoff.cutoff: 阈值
cutoff.flagged: 被标记
cutoff.in_use: 采用
cutoff.why: 一次误报的代价为 {false_positive}，一次漏报为 {false_negative}，因此概率高于 {cutoff} 的行被标记。
cutoff.basis.holdout: 这些数字来自留出的 {count} 行。代价越低越好。
cutoff.basis.nested: 这些数字来自外层各折的 {count} 行。代价越低越好。
cutoff.without_model: 全不标记的代价为 {none}，全部标记为 {all}。
cutoff.optimistic: 它们与配置中的分折方式一样偏于乐观。
cutoff.summary: 在阈值 {cutoff} 下，它标记 {flagged} 的行，找出 {sensitivity} 的事件，每行代价为 {cost}；
cutoff.summary.none: 全不标记的代价为 {cost}。
cutoff.summary.all: 全部标记的代价为 {cost}。
cutoff.summary.untested: 由代价得出的阈值为 {cutoff}，尚未在未见过的行上检验。
plain.miscalibrated.cutoff: 阈值取 {other:.3g} 时每行代价为 {lower:,.3g}，而现用阈值的代价为 {cost:,.3g}。
