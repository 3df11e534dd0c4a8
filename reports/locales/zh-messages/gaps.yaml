filled: 缺失值已填补，且每次拟合只依据其自身的训练行：数值取训练行的中位数并附加一个缺失标志，缺失的类别自成一类。各列的缺失数：{columns}。
filled.pooled: 训练行少于 {fewest:,} 行的类别合并为 (other) 一类，新出现的类别也归入其中。各项中此类类别的个数：{columns}。
filled.separated: 在 {columns} 中，缺失值或稀有类别（单独或连同其他列的缺失值）划分出了一批结果全部相同的行，因此事件或计数模型无法估计其效应。此时数值只取中位数而不加标志，类别并入最常见的一类。如果这样的行很多，请检查缺失本身是否泄露了响应变量。
filled.new-gaps: 模型没有学到某些列缺失时的效应，因此这些缺失值按典型值评分。各列的缺失数：{columns}。
filled.new-label: 模型从未见过 {column} 中的 {labels}，已按稀有类别评分（共 {count:,} 行）。
filled.new-label-alone: 模型从未见过 {column} 中的 {labels}，已按已知类别的平均水平评分（共 {count:,} 行）。
filled.not-finite: "{column} 在某些行上没有有限值，这些行按该项在训练行上的均值评分（共 {count:,} 行）。"
lost-rows-differ: "被排除的 {count:,} 行与保留的行不同：{response} 在这些行中的均值为 {lost:,.3g}，而保留的行为 {kept:,.3g}。模型及其误差只适用于与保留的行相似的行，其余的行可能得不到预测。设置 `data.incomplete: fill` 可保留缺少预测变量的行。"
lost-rows-differ.unfillable: 被排除的 {count:,} 行与保留的行不同：{response} 在这些行中的均值为 {lost:,.3g}，而保留的行为 {kept:,.3g}。模型及其误差只适用于与保留的行相似的行。请更正 {columns} 中的值，或修改没有取值的项。
held.gaps: "{column} 在 {rows:,} 行中有 {share:.0%} 缺失，而拟合在用模型时为 {before:.0%}。填补这么多缺失值会掩盖数据源的故障。"
