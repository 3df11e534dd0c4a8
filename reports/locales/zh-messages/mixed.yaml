singular-fit.random: "{name} 是奇异拟合：在 {groups} 的随机项中，有方差为零或相关系数为 ±1。其预测仍然可靠，但数据不足以支持所有这些随机项。可尝试去掉一个斜率、改用 ||，或去掉该随机项。"
singular-fit.candidates: "{names} 是奇异拟合：某个随机项的方差为零或相关系数为 ±1。这样的拟合仍参与排名，且全部参数都计入，因此更简单的随机项通常更好。"
too-few-rows.one-group: "{names} 失败：{group} 只有一个组，而估计组间方差需要多个组。"
too-few-rows.effects: "{names} 失败：{group} 的一个随机项有 {effects:,} 个效应，而数据只有 {rows:,} 行，其方差无法与残差方差区分。请去掉一个斜率，或按标签有重复的列分组。"
perfect-fit.groups: "{names} 失败：计入随机项后，拟合在舍入误差内完全精确，例如响应变量在每组内都是常数。请每组只保留一行，并去掉随机项。"
not-converged.mixed: "{names} 失败：拟合未达到似然的最大值。可尝试减少随机斜率、用 || 代替 |，或减少固定项。"
not-converged.wide: "{names} 失败：{term} 使每组有 {count:,} 个系数，而上限是 {most}。对标签很多的因子 f，请用 (1 | g/f) 代替 (f | g)。"
not-converged.crossed: "{names} 失败：除最大的分组因子外还有 {count:,} 个随机效应，而此规模下的上限是 {most:,}。请去掉一个随机项或斜率，或合并一些组。"
holdout.crossed: 留出数据无法分成足够多的独立群组（分组交叉时就是如此），因此这些区间假定模型的随机项是正确的。
holdout.crossed-and-terms: 留出数据无法分成足够多的独立群组（分组交叉时就是如此），因此这些区间假定模型的随机项是正确的。留出数据无法估计 {terms}，因此这些项没有区间。
refitted.reml: "{name} 是用 REML 拟合的，其似然不能在不同的固定项之间比较。已用最大似然重新拟合，并按 {loglik:,.2f} 排名。"
refitted.mixed: "{name} 未达到其似然的最大值；斜率所用的列远离零或方差接近零时会出现这种情况。现按最大值 {loglik:,.2f} 排名。使用前请重新拟合。"
new-groups: "{rows:,} 行中有 {count:,} 行属于模型未见过的组，按平均水平的组进行预测。"
