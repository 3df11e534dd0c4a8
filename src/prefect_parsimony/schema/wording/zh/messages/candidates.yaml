# A candidate that cannot compete, cannot be fitted, or is fitted with a caveat.

# Red lines
same-response: "{names} 的公式左侧是 {left}，而不是响应变量 {response}。响应变量不同的模型无法比较：请把 {response} 放在左侧，或另写一份配置。"
same-response.fitted: "{names} 拟合时所用的响应值与其余模型不同，因此得分无法比较。请对同一个响应变量拟合所有模型。"
untransformed-response: "{names} 的公式左侧是 {left}，即 {response} 的函数，这使其似然处于另一个尺度上。请在左侧直接写 {response}；如需对其对数建模，请在配置中使用 `family: lognormal`。"
response-leak: "{response} 也出现在 {names} 的公式右侧，等于用它预测它自己。请将其删除，或用 lag({response}, 1) 取更早的值。"
response-leak.order: "{column} 对全部 {rows:,} 行的排序与响应变量完全相同或完全相反。如果它由响应变量算出，或事先无法得知，请将其删除：含有它的得分都好得不真实。"
response-leak.filled: "{column} 只在一种结果下才有填写或才偏离常见值，像是事件发生之后才记录的。含有它的所有得分都好得不真实，请将它从公式中删除。如果它事先可知，请把它列入 `known_in_advance`。"
response-leak.repeats: "{column} 就是换了名字的结果。含有它的所有得分都好得不真实，请将它从公式中删除。如果它事先可知，请把它列入 `known_in_advance`。"
response-leak.numbered: "{column} 是行的编号，而编号是按结果分配的。含有它的所有得分都好得不真实，请将它从公式中删除。如果新的行事先也这样编号，请把它列入 `known_in_advance`。"
response-leak.follow-up: "{column} 像是随访时间，而事件本身会使随访提前结束。含有它的所有得分都好得不真实，请将它从公式中删除。如果它事先可知，请把它列入 `known_in_advance`。"
response-leak.computed: "{column} 无一例外地随响应变量升降，像是由响应变量算出的。含有它的所有得分都好得不真实，请将它从公式中删除。如果它事先可知，请把它列入 `known_in_advance`。"
response-leak.sum: "{column} 与其他预测变量相加恰好等于响应变量。含有它的所有得分都好得不真实，请将它从公式中删除。如果它事先可知，请把它列入 `known_in_advance`。"
response-leak.ratio: "{column} 是响应变量除以或乘以另一个预测变量的结果。含有它的所有得分都好得不真实，请将它从公式中删除。如果它事先可知，请把它列入 `known_in_advance`。"
giveaway.filled: 它只在一种结果下才有填写或才偏离常见值，像是事件发生之后才记录的
giveaway.repeats: 它就是换了名字的结果
giveaway.numbered: 它是行的编号，而编号是按结果分配的
giveaway.follow-up: 它像是随访时间，而事件本身会使随访提前结束
giveaway.computed: 它无一例外地随响应变量升降，像是由响应变量算出的
giveaway.sum: 它与其他列相加恰好等于响应变量
giveaway.ratio: 它是响应变量除以或乘以另一列的结果
common-support: "{names} 的似然是密度，而 {others} 的似然是概率，因此二者的信息准则不能一起排名。请只保留一类，另一类可作为估计器（如 LinearRegression）加入，仅凭交叉验证参与比较。"
common-support.bases: "{names} 的似然与 {others} 的似然种类不同，因此信息准则不能放在一起排序。请分别比较，或把它们写入同一份配置，由交叉验证在不同种类之间作出选择。"
not-likelihood: 未给出 {names} 的 AIC 或 BIC：只有极大似然拟合才有这些准则，树集成、估计器、平均模型、带惩罚的拟合，以及对事件、计数或类别的加权拟合都不属于此类。它们仅凭交叉验证参与比较。
not-likelihood.fit: "{names} 无法参与排名：带惩罚的、稳健的或拟似然的拟合，以及对事件或计数的加权拟合，都没有真正的似然，因而没有 AIC 或 BIC。请将其去掉，或写入配置，凭交叉验证参与比较。"
no-candidate: 所有候选模型都失败了，因此无从选择。原因见其他各项发现。

# Failures
response-support.positive: "{names} 失败：{family} 分布族要求响应值大于零（有 {count:,} 行不符合，首次在第 {row:,} 行数据）。请更正这些行，或改用其他分布族。"
response-support.count: "{names} 失败：{family} 分布族要求响应值为非负整数（有 {count:,} 行不符合，首次在第 {row:,} 行数据）。如果是比率，请对计数建模并声明 `exposure`。"
response-support.binomial: "{names} 失败：二项分布族要求响应变量只有两个取值，或为不超过 `trials` 的成功次数，且两者均为整数（有 {count:,} 行不符合，首次在第 {row:,} 行数据）。如果是比例，请对成功次数建模并声明 `trials`。"
response-support.labels: "响应变量 {column} 是文本，有 {count:,} 个类别（{labels}）。这些候选模型要求恰好两个类别且未设置 `trials`。请合并类别，把表示未作答的类别列入 `data.missing`；若它们确为多个类别，请用 `family: multinomial`。"
response-support.order: 响应变量 {column} 含有类别 {labels}，而 `order`（{order}）中没有。请更正该类别，把它加入 `order`，或列入 `data.missing`。
response-support.many-classes: 响应变量 {column} 有 {count:,} 个不同的取值（{labels}），而类别数的上限是 {most}。请合并类别，或对数值建模。
response-support.rare-class: "{column} 的每个类别至少需要 {fewest} 个可用行，以下类别不足：{labels}。请更正或合并这些类别，或把它们列入 `data.missing`。"
response-support.dates: 响应变量 {column} 是日期。请对数值建模，例如距该日期的天数。
response-support.multiplicative: "{names} 失败：乘法误差要求响应变量大于零，而有 {count:,} 个值不满足。请使用加法误差或 `ets: auto`。"
response-support.non-negative: "{names} 失败：{family} 分布族要求响应变量不小于零（小于零的行数：{count:,}；第一处在数据第 {row:,} 行）。请更正这些行，或改用其他分布族。"
response-support.share: "{names} 失败：{family} 分布族要求响应变量是 0 到 1 之间的比例，或不超过 `trials` 的成功次数（不符合的行数：{count:,}；第一处在数据第 {row:,} 行）。百分数请先除以 100。"
too-few-rows: "{names} 失败：{rows:,} 行对这么多参数而言太少，n 必须大于 k + 1。请减少项数或增加行数。"
too-few-rows.table: 可用的行只有 {rows:,} 行，不足以拟合任何模型。请检查数据来源。
too-few-rows.one-group: "{names} 失败：{group} 只有一个组，而估计组间方差需要多个组。"
too-few-rows.effects: "{names} 失败：{group} 的一个随机项有 {effects:,} 个效应，而数据只有 {rows:,} 行，其方差无法与残差方差区分。请去掉一个斜率，或按标签有重复的列分组。"
too-few-rows.smooths: "{names} 失败：计入平滑项后共有 {columns:,} 列，而数据只有 {rows:,} 行，模型可能穿过每一个点。请减小 k，例如 s(x, k = 5)，或减少平滑项。"
too-few-rows.dispersion: "{names} 失败：离散参数取自最大的候选模型或搜索的全部项，而在 {rows:,} 行数据上，这样的拟合没有留下可用于估计它的残差。请减少项数或增加数据。"
separation: "{names} 失败：预测变量的某种组合完全决定了某些行的结果（例如某个类别只有一种结果，或计数全为零），因此估计值不存在。请合并稀有类别，或删除该项。"
separation.classes: "{names} 失败：预测变量的某种组合使某些行完全不可能属于某个类别（例如某个标签从未与该类别同时出现），因此估计不存在。请合并稀有标签或稀有类别、检查极端值、去掉该项，或改用 `trees`。"
separation.penalised: "{names} 的似然没有最大值，因为预测变量的某种组合能完全确定某些行的结果。这类模型用 Firth 惩罚拟合，没有 AIC 和 BIC，通过交叉验证参与比较。"
separation.chosen: 在所选模型中，预测变量的某种组合能完全确定某些行的结果，例如某个标签只对应一种结果。该模型用 Firth 惩罚拟合，因此没有 AIC 和 BIC，这些效应的大小也取决于惩罚。请确认预测变量在结果发生之前就已知。
separation.criteria: 交叉验证选出的 {name} 存在分离。信息准则无法为它排名，因此不由信息准则决定。
perfect-fit: "{names} 失败：除舍入误差外拟合完全精确，因此这是恒等式而不是模型。请删除用来算出响应变量的预测变量，并检查响应变量是否有变化。"
perfect-fit.groups: "{names} 失败：计入随机项后，拟合在舍入误差内完全精确，例如响应变量在每组内都是常数。请每组只保留一行，并去掉随机项。"
not-converged: "{names} 失败：拟合未达到似然的最大值。请尝试该分布族默认的连接函数，或减少项数。"
not-converged.edge: "{names} 失败：最优拟合使某个均值为零或某个概率为一，此时信息准则不成立。请使用该分布族默认的连接函数。"
not-converged.short: "{names} 失败：statsmodels 得到的对数似然为 {theirs:,.4f}，高于这里得到的 {ours:,.4f}，说明拟合未达到最大值。请改用该分布族的默认连接函数。"
not-converged.unconfirmed: "{names} 失败：statsmodels 无法重现其对数似然 {ours:,.4f}；拟合均值或响应值处于浮点数的极限时会出现这种情况。请检查极端值，或改用该分布族的默认连接函数。"
not-converged.rank: "{names} 失败：其各列近乎线性相关，k 随运算顺序不同而为 {ours} 或 {theirs}。请去掉几乎相同的预测变量，或把原始幂次写成 poly()。"
not-converged.overflow: "{names} 失败：某一项超出了浮点数的范围。请调整相应列的量级。"
not-converged.empty: "{names} 失败：设计矩阵的每一列都是零。请加入截距或其他项。"
not-converged.classes: "{names} 失败：拟合未达到似然的最大值。请检查预测变量中是否有极端值，或减少项数。"
not-converged.parameters: "{names} 失败：其列数与类别数共产生 {k:,} 个参数，而上限为 {most:,}。请减少项数、合并标签或类别，或改用 `trees`。"
not-converged.mixed: "{names} 失败：拟合未达到似然的最大值。可尝试减少随机斜率、用 || 代替 |，或减少固定项。"
not-converged.wide: "{names} 失败：{term} 使每组有 {count:,} 个系数，而上限是 {most}。对标签很多的因子 f，请用 (1 | g/f) 代替 (f | g)。"
not-converged.crossed: "{names} 失败：除最大的分组因子外还有 {count:,} 个随机效应，而此规模下的上限是 {most:,}。请去掉一个随机项或斜率，或合并一些组。"
not-converged.penalised: "{names} 失败：惩罚拟合未达到最小值。请尝试更大的 `lambda`。"
not-converged.series: "{names} 失败：没有任何参数能使该序列的似然为有限值。请尝试更低的阶数、加法误差或 `auto`。"
not-converged.long-season: "{names} 失败：{season:,} 步的季节周期对它来说太长。请使用 `arima: auto`，或为不含季节阶数的 ARIMA 模型提供带 `fourier` 的公式。"
not-converged.power: "{names} 失败：Tweedie 幂参数趋于 1（响应变量按整数步长取值时就会如此），此时似然没有最大值。计数数据请用 `family: negative_binomial` 或 `family: quasi_poisson`。"
cv-failed.fold: "{names} 失败：在某一折的训练行上拟合未收敛。请尝试该分布族默认的连接函数、减少项数或增加折数。"
cv-failed.loss: "{names} 失败：{loss} 在某一折中不是有限数值，原因是预测值超出其范围，或该折只有一种结果。改用 `cv.loss: {other}` 即可。"
cv-failed.prediction: "{names} 失败：对测试行的某个预测值不是有限数值，因此任何损失都无法计算。请检查预测变量中的极端值。"
cv-failed.estimator: "{names} 失败：估计器因以下错误而停止：{error} 请检查其 `params`。"
cv-failed.no-distribution: "{names} 失败：它只预测均值，而该损失需要一个分布。请改用其他损失。"
cv-failed.no-weights: "{names} 失败：该估计器不接受样本权重，因此无法使用权重、暴露量或试验次数。请选用支持样本权重的估计器，如 HistGradientBoostingRegressor。"
cv-failed.no-probabilities: "{names} 失败：该分类器不能给出可供评分的概率，或给出的概率未考虑暴露量。请选用带有 predict_proba 的分类器，或改用回归器。"
cv-failed.penalised: "{names} 失败：在某一折的训练行上，惩罚拟合未达到最小值。请尝试更大的 `lambda`。"

# Caveats
duplicate-model: "{names} 是同一个模型，因此在权重中被重复计算。请只保留其中一个。"
aliased: "{names} 的某些列是其他列的线性组合，不计入 k。在 {example} 中，这些列是 {columns}。"
many-levels: "{column} 在 {rows:,} 行中有 {levels:,} 个水平，每个水平的系数只依据很少的行。随机项更合适：`(1 | {column})` 会收缩样本少的水平，能为新水平评分，拟合也更快。"
unseen-level: 有 {count:,} 折的训练行中缺少 {column} 的类别 {labels}。相应的行按该项在训练行上的均值评分。建议合并稀有类别。
separated-fold: "在某些折中，{names} 的训练行出现完全分离，导致部分测试行的预测值极端、交叉验证损失偏高。建议合并稀有类别；对二值响应变量也可使用 `cv.loss: brier`。"
separated-fold.note: 在某些折中，{names} 的训练行存在分离，因此这些折上的拟合不是最大似然估计。
singular-fit.random: "{name} 是奇异拟合：在 {groups} 的随机项中，有方差为零或相关系数为 ±1。其预测仍然可靠，但数据不足以支持所有这些随机项。可尝试去掉一个斜率、改用 ||，或去掉该随机项。"
singular-fit.candidates: "{names} 是奇异拟合：某个随机项的方差为零或相关系数为 ±1。这样的拟合仍参与排名，且全部参数都计入，因此更简单的随机项通常更好。"
singular-fit.alpha: "{name} 的 alpha 为零，因此它就是多了一个参数的零膨胀泊松模型。"
singular-fit.zero-vanishes: "{name} 的零膨胀部分消失了：计数部分已能解释所有的零。该部分的系数没有意义。请去掉 `zero`。"
singular-fit.zero-absent: "{name} 在 {count:,} 行中没有发现任何额外的零，因此零膨胀部分的某些系数没有有限的估计值。其预测仍然可靠。"
singular-fit.zero-certain: "{name} 的零膨胀部分把 {count:,} 行视为必然为零，因此其系数没有有限的估计值，类似的行会被预测为接近零。这样的行很少时，可能只是巧合。请合并罕见标签，或精简 `zero`。"
singular-fit.power-low: "{name} 的 Tweedie 幂参数为 {power:.2f}，已达下限：方差的增长不快于均值。可尝试 `family: quasi_poisson` 或 `family: gaussian`。"
singular-fit.power-high: "{name} 的 Tweedie 幂参数为 {power:.2f}，已达上限：方差至少按均值的平方增长。响应变量没有零时，可尝试 `family: gamma` 或 `family: lognormal`。"
refitted: "{name} 未达到其似然的最大值；负二项分布的 alpha 被固定或设计矩阵病态时会出现这种情况。排名时采用的是最大值 {loglik:,.2f}，而不是它自身的 {own:,.2f}。使用前请重新拟合。"
refitted.reml: "{name} 是用 REML 拟合的，其似然不能在不同的固定项之间比较。已用最大似然重新拟合，并按 {loglik:,.2f} 排名。"
refitted.mixed: "{name} 未达到其似然的最大值；斜率所用的列远离零或方差接近零时会出现这种情况。现按最大值 {loglik:,.2f} 排名。使用前请重新拟合。"
kept-term: 入选模型 {name} 不含 {terms}。条目中的 `keep` 只约束该条目的搜索；如需每个可能入选的模型都含有该项，请把它列在顶层的 `keep` 中。
kept-term.barred: "{names} 缺少 `keep` 中的某一项。这样的候选模型只作为基准参与评分，不能入选。"
