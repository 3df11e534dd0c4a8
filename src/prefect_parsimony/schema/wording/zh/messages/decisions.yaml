# 由代价得出的阈值，以及在带标签的表上的各项指标。

cutoff.untested: "阈值由代价得出，但未经检验：既没有留出集，也没有嵌套估计，所有行都参与了选择。设置 `holdout` 或 `assess: true` 才能得到它的灵敏度、精确率和代价。"
miscalibrated.cutoff: 概率在阈值 {cutoff:.3g} 附近有偏差。该阈值每行的代价为 {cost:,.3g}，而阈值 {other:.3g} 的代价为 {lower:,.3g}。请加入概率经过校准的候选模型，并按 `log_loss` 选择。
same-rows.no-outcome: "{read:,} 行中有 {count:,} 行被略去：响应缺失或是模型没有的类别，或者权重、暴露量、试验次数不可用。它们是数据的第 {where} 行。"
same-rows.no-prediction: "{read:,} 行中有 {count:,} 行被略去：模型对它们没有预测，或者（对于时间序列）这些时点参与过拟合。它们是数据的第 {where} 行。"
same-rows.new-labels: 模型从未见过 {labels}，因此这些行没有预测。
same-rows.benchmarks: 这些基准模型无法预测所有被评估的行，因此被略去（{names}）。
missing-column.intervals: 数据缺少 {columns}，因此区间假定各行相互独立，可能过窄。
post-selection.training-rows: 数据中含有拟合模型所用的行，因此各项指标偏好。请使用模型未见过的行。
