# How far the chosen model can be trusted.

# On unseen rows
no-better-than-constant: 在未参与选择的行上，整个流程的损失为 {loss:,.5g}，常数预测为 {constant:,.5g}。改进幅度未超过其标准误，因此这批数据未能证明预测变量有用。
no-better-than-constant.chosen: 入选的模型是常数。没有任何预测变量值得纳入。
no-better-than-constant.segments: "{column} 的以下分段未能证明其模型的预测优于基线：{labels}（共 {count:,} 个）。"
small-gain: 各预测变量合起来确有信息（似然比检验，p = {p:.2g}），但尚未证明预测有所改进：在未参与选择的行上损失为 {loss:,.5g}，常数预测为 {constant:,.5g}。
no-better-than-last-value: 在未参与选择的行上，整个流程的损失为 {loss:,.5g}，而直接沿用上一期的值为 {last:,.5g}。
no-better-than-last-value.folds: 预测的平均误差为 {miss:,.5g}，而直接沿用上一期的值，误差为 {last:,.5g}。
no-better-than-last-value.season: 预测的平均误差为 {miss:,.5g}，而直接沿用上一季节周期的值，误差为 {last:,.5g}。
outside-confidence-set: "{name} 不在 {level:.0%} 模型置信集内：另有候选模型的预测明显更好。"
unstable-choice: 在 {samples} 个半样本中，{name} 只在 {share:.0%} 中入选。换一批数据很可能得到另一个模型，因此在依赖某一项之前，请先看它入选的频率。
unstable-choice.never: 在 {samples} 个半样本中，{name} 一次也没有入选。换一批数据很可能得到另一个模型，因此在依赖某一项之前，请先看它入选的频率。
unstable-choice.columns: 在入选模型的 {total} 列中，{samples} 个半样本多数没有选用 {columns}。换一批数据，很可能得到不含它们的模型。
optimistic-folds.group: "{columns} 相同的行彼此相似，却被分到了不同的折。对新的 {columns}，损失（{measure}）为 {loss:,.4g}，而不是 {usual:,.4g}。如果模型要用于新的对象，请把 `data.group` 设为 {setting}。"
optimistic-folds.together: "{columns} 都相同的行似乎来自同一对象，却被分到了不同的折。对新的对象，损失（{measure}）为 {loss:,.4g}，而不是 {usual:,.4g}。如果模型要用于新的对象，请把 `cv.together` 设为 [{setting}]。"
optimistic-folds.time: 响应变量随 {columns} 漂移，而各折混合了较早和较晚的行。对较晚的行，损失（{measure}）为 {loss:,.4g}，而不是 {usual:,.4g}。如果模型要用于未来，请把 `data.time` 设为 {setting}。
assessment-incomplete: 在 {total} 个外层折和半样本中，有 {count} 个因行数太少或所有候选模型均失败而无法作出选择。嵌套估计和稳定性因此较不可靠。
assessment-incomplete.estimate: 没有嵌套估计，因为能够作出选择的外层折太少，或损失在其中某一折不是有限数值。
miscalibrated: 预测值在某些范围偏高、在另一些范围偏低，这占平方误差的 {share:.0%}。请尝试曲线项、交互项或其他连接函数。
biased-segment.too-low: 当 {column} 为 {labels} 时，预测偏低，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
biased-segment.too-high: 当 {column} 为 {labels} 时，预测偏高，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
biased-segment.classes-too-low: 当 {column} 为 {labels} 时，模型判对的频率高于其声称的把握，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
biased-segment.classes-too-high: 当 {column} 为 {labels} 时，模型判对的频率低于其声称的把握，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
narrow-intervals: "{level:.0%} 预测区间只覆盖了 {rows:,} 个测试行中的 {share:.0%}，低估了不确定性。请使用比所需更高的置信水平。"
narrow-intervals.forecast: 在检验区段中，{level:.0%} 的区间只包含了 {coverage:.0%} 的实际值，可见该序列出现意外的频率高于区间所容许的。

# Diagnostics of the fit
residual-spread: 某些拟合值处残差的离散程度是其他位置的 {ratio:.1f} 倍，这是该分布族所不容许的。请尝试其他分布族（如金额用 gamma，比例用 quasi_binomial），或提供 `weights`。
residual-shape: 残差的形状与该分布族不符（偏度 {skew:.1f}，超额峰度 {kurtosis:.1f}；两者都应接近零）。请查找异常值，或尝试其他分布族。
influential-rows: 拟合结果严重依赖个别行（Cook 距离大于 0.5 的有 {count:,} 行）。请核查第 {rows} 行数据。
collinearity: "{terms} 几乎可由其他项确定（方差膨胀因子最高达 {worst:,.0f}）。预测仍然有效，但这些系数不能逐个解读。"
few-events: 每个参数只有 {ratio:.1f} 个事件，而通常至少需要 {needed} 个。系数很可能偏大。
misspecified: 模型与数据的分布相差较远，因此信息准则对复杂度的惩罚不足：它们按 {k} 个参数计，而恰当的数值是 {penalty:.1f}。应更看重交叉验证。
misspecified.odds: "比例优势假设不成立：预测变量在不同阈值处的作用不同（得分统计量 {statistic:,.1f}，自由度 {freedom:,}）。每个系数只是一种折中。请与 `family: multinomial` 比较，或检查是否遗漏了曲线或交互项。"
rare-reference: "{factor} 的参照水平 {level} 只有 {rows:,} 行，因此该因子的每个系数都不可靠。预测不受影响。请用 `relevel` 改以 {commonest}（{most:,} 行）为参照。"
keeps-rows: "{name} 依靠训练行的副本进行预测。运行文件夹不保存数据行，因此该模型不会被保存。如有可保存的模型，则部署其中最好的一个。"

# Inference after the choice
holdout.estimator: 估计器没有系数，因此没有区间。
holdout.refit: 该模型无法在留出数据上重新拟合（{code}），因此没有区间。
holdout.groups: 聚类区间需要 {needed} 个留出的组，而现在只有 {groups} 个。
holdout.terms: 留出数据无法估计 {terms}，因此这些项没有区间。
holdout.loss: 损失 {loss} 在留出数据上不是有限数值。
holdout.refit-terms: 由于 {terms}（{code}），该模型无法在留出数据上重新拟合，因此没有区间。
holdout.classes: 类别 {classes} 没有同时出现在留出数据和其余数据中，因此没有区间。
holdout.crossed: 留出数据无法分成足够多的独立群组（分组交叉时就是如此），因此这些区间假定模型的随机项是正确的。
holdout.crossed-and-terms: 留出数据无法分成足够多的独立群组（分组交叉时就是如此），因此这些区间假定模型的随机项是正确的。留出数据无法估计 {terms}，因此这些项没有区间。
holdout.penalised: 惩罚会把系数向零收缩，因此系数没有区间。如需区间，请把保留下来的项写成不带惩罚的公式。
holdout.series: 序列模型无法脱离历史而单独在留出行上拟合，因此其参数没有区间。
holdout.smooths: 平滑项是一条曲线而不是一个数，因此 {smooths} 没有区间。
holdout.smooths-and-terms: 平滑项是一条曲线而不是一个数，因此 {smooths} 没有区间。留出数据无法估计 {terms}，因此这些项也没有区间。
post-selection.refit: 留出数据无法估计 {terms}（{code}），因此所有系数都没有区间。请合并罕见的类别，或调高 `holdout`。
post-selection.rows: 留出数据的行、组或结果种类太少，无法给出 {terms} 的区间。请调高 `holdout`。
post-selection.terms: 留出数据没有给出 {terms} 的区间。
post-selection.kind: 留出数据给出了 {name} 的损失，但这类模型没有区间。
