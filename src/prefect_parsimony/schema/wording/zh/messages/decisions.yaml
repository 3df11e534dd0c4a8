# 由代价得出的阈值，以及在带标签的表上的各项指标。

cutoff.untested: "阈值由代价得出，但未经检验：既没有留出集，也没有嵌套估计，所有行都参与了选择。设置 `holdout` 或 `assess: true` 才能得到它的灵敏度、精确率和代价。"
miscalibrated.cutoff: 概率在阈值 {cutoff:.3g} 附近有偏差。该阈值每行的代价为 {cost:,.3g}，而阈值 {other:.3g} 的代价为 {lower:,.3g}。请加入概率经过校准的候选模型，并按 `log_loss` 选择。
