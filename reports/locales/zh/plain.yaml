# Page one's words for findings whose own are technical, by the finding's key. They take its facts, and hold no HTML.

plain:
  no-better-than-constant: 在未见过的行上，它并不明显优于对每一行都给出相同的预测。
  small-gain: 各列含有一定的信息，但在未见过的行上，它并不明显优于对所有行给出同一个预测。
  no-better-than-last-value: 在未见过的行上，它并不明显优于沿用上一期的值。
  outside-confidence-set: 这一差距超出了偶然因素所能解释的范围。
  benchmark-ahead: 不参与竞争的 {name}，其误差得分低 {share:.0%}。
  unstable-choice: 换一批数据，很可能得到有所不同的模型。
  unstable-choice.never: 用一半数据重复选择时它从未入选，因此换一批数据很可能得到另一个模型。
  rules-disagree.bands: 拟合得分与预测检验支持的模型不同，最终以预测检验为准。
  dependent-rows.groups: 它们分属 {groups:,} 个组，因此选择只依据经过检验的预测。
  dependent-rows.serial: 一次误差之后往往跟着相似的误差，可见还有未被利用的时间规律。
  dependent-rows.means: 同一组的各行，误差方向往往相同。
  overdispersion.poisson: 其波动是 {name} 所假定的 {ratio:.1f} 倍，因此选择只依据经过检验的预测。
  overdispersion.binomial: 其波动是 {name} 所假定的 {ratio:.1f} 倍，因此选择只依据经过检验的预测。
  overdispersion.chosen: 其波动是入选模型所假定的 {ratio:.1f} 倍。它给出的平均值也许可靠，但极端情形比它所说的更常见。
  residual-spread: 扣除模型已考虑的部分后，某些大小的预测，其误差仍是另一些的 {ratio:.1f} 倍。
  residual-shape: 不要凭平均误差推断最坏的情况，并请检查是否有取值错误的行。
  miscalibrated: 某些大小的预测偏高，另一些偏低。具体见观测值与预测值的对照图。
  influential-rows: 请核查以下各行的数据：{rows}。
  collinearity: 预测仍然有效，但 {terms} 的效应无法与其他项分开。
  few-events: 事件这样少，它很可能夸大了各列的作用。
  misspecified: 应更相信经过检验的误差，而不是拟合得分。
  singular-fit.random: 预测是可靠的，但它为 {groups} 各组设定的差异种类多于数据所能显示的。
  separation: 例如某个罕见类别只有一种结果。{names} 因此被排除。
  separation.chosen: 例如某个罕见类别只有一种结果。数据无法确定这类效应有多大。请确认每一列在结果发生之前就已知。
  assessment-incomplete: 在 {total} 次重复中有 {count} 次选不出模型，因此上面的数字较不可靠。
  assessment-incomplete.estimate: 无法在不使用受检行的情况下重复选择，因此上面的数字可能偏好。
