# Models of classes
separation.classes: "{names} 失败：预测变量的某种组合使某些行完全不可能属于某个类别（例如某个标签从未与该类别同时出现），因此估计不存在。请合并稀有标签或稀有类别、检查极端值、去掉该项，或改用 `trees`。"
not-converged.classes: "{names} 失败：拟合未达到似然的最大值。请检查预测变量中是否有极端值，或减少项数。"
not-converged.parameters: "{names} 失败：其列数与类别数共产生 {k:,} 个参数，而上限为 {most:,}。请减少项数、合并标签或类别，或改用 `trees`。"
holdout.classes: 类别 {classes} 没有同时出现在留出数据和其余数据中，因此没有区间。
misspecified.odds: "比例优势假设不成立：预测变量在不同阈值处的作用不同（得分统计量 {statistic:,.1f}，自由度 {freedom:,}）。每个系数只是一种折中。请与 `family: multinomial` 比较，或检查是否遗漏了曲线或交互项。"
