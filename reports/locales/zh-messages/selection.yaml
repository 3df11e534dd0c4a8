# Verdicts
verdict.clear_lead: "{name} 以明显优势入选。"
verdict.unsteady: "{name} 入选，且在这批数据上领先，但只有 {share:.0%} 的半样本选择了它。"
verdict.not_separable: "{name} 入选，但数据无法把它与所有其他候选模型区分开（接近的对手：{rivals:,} 个）。"
verdict.only_candidate: "{name} 是唯一能够评分的候选模型，因而入选。"
verdict.only_allowed: "{name} 是唯一不属于基准模型的候选模型，因而入选。"
verdict.no_better_than_constant: "{name} 入选，但其预测并不优于常数。"
verdict.not_shown_better: "{name} 入选，但尚未证明其预测优于常数。"
verdict.refused: 本次运行触犯了红线，因此未选出模型：{codes}。

# Red lines
same-rows: "{read:,} 行中有 {count:,} 行（{share:.1%}）对某个候选模型而言缺失或不是有限数值，因此所有候选模型都不使用这些行。各列丢失的行数：{columns}。"
same-rows.by-design: "{read:,} 行中有 {count:,} 行因位于序列开头而没有滞后值，或因权重、暴露量或试验次数为零，所有候选模型都不使用。各列涉及的行数：{columns}。"
same-rows.too-many: "{read:,} 行中有 {count:,} 行（{share:.1%}）对某个候选模型而言缺失或不是有限数值，超过了允许的 {most:.1%}。各列丢失的行数：{columns}。请设置 `data.incomplete: fill` 以填补预测变量的缺失值、去掉需要它们的候选模型，或调高 `data.max_dropped`。"
same-rows.gaps: "{read:,} 行中有 {count:,} 行（{share:.1%}）缺少取值或缺少滞后项所需的更早时间，超过了允许的 {most:.1%}。各列丢失的行数：{columns}。如果某些时间本来就不存在（如周末），请设置 `data.frequency: observed`；否则请补齐空缺或调高 `data.max_dropped`。"
same-rows.fitted: "{names} 拟合时所用的行与其余模型不同，因此得分无法比较。请在同一批行上拟合所有模型。"
same-response: "{names} 的公式左侧是 {left}，而不是响应变量 {response}。响应变量不同的模型无法比较：请把 {response} 放在左侧，或另写一份配置。"
same-response.fitted: "{names} 拟合时所用的响应值与其余模型不同，因此得分无法比较。请对同一个响应变量拟合所有模型。"
untransformed-response: "{names} 的公式左侧是 {left}，即 {response} 的函数，这使其似然处于另一个尺度上。请在左侧直接写 {response}；如需对其对数建模，请在配置中使用 `family: lognormal`。"
response-leak: "{response} 也出现在 {names} 的公式右侧，等于用它预测它自己。请将其删除，或用 lag({response}, 1) 取更早的值。"
response-leak.order: "{column} 对全部 {rows:,} 行的排序与响应变量完全相同或完全相反。如果它由响应变量算出，或事先无法得知，请将其删除：含有它的得分都好得不真实。"
common-support: "{names} 的似然是密度，而 {others} 的似然是概率，因此二者的信息准则不能一起排名。请只保留一类，另一类可作为估计器（如 LinearRegression）加入，仅凭交叉验证参与比较。"
not-likelihood: 未给出 {names} 的 AIC 或 BIC：只有极大似然拟合才有这些准则，树集成、估计器、平均模型、带惩罚的拟合，以及对事件、计数或类别的加权拟合都不属于此类。它们仅凭交叉验证参与比较。
unusable-data: 一次无人值守的运行无法使用其数据。{cause}
duplicate-id: 标识列 {column} 中 {examples} 重复出现（共 {count:,} 行重复，首次在第 {row:,} 行数据）。请删除重复的行；如果多行本应共用该值，请把该列声明为 `data.group`。
duplicate-time: "{column} 在同一序列中重复出现 {examples}（共 {count:,} 行重复，首次在第 {row:,} 行数据），因此序列没有唯一的顺序。请删除重复的行，或把区分各序列的列声明为 `data.group`。"
negative-size: "{column} 有负值（共 {count:,} 行，首次在第 {row:,} 行数据），而权重、暴露量和试验次数都不能为负。请更正这些行，或将单元格留空。"
id-as-predictor: "{column} 在 {rows:,} 行中有 {levels:,} 个不同的类别，因此它是标识列，不能用于预测。请把它声明为 `data.id`，或从公式中删除。"
id-as-predictor.declared: "{column} 把已声明的标识列用作预测变量，而标识对新的行不提供任何信息。请从公式中删除。"
no-candidate: 所有候选模型都失败了，因此无从选择。原因见其他各项发现。

# Failed candidates
response-support.positive: "{names} 失败：{family} 分布族要求响应值大于零（有 {count:,} 行不符合，首次在第 {row:,} 行数据）。请更正这些行，或改用其他分布族。"
response-support.count: "{names} 失败：{family} 分布族要求响应值为非负整数（有 {count:,} 行不符合，首次在第 {row:,} 行数据）。如果是比率，请对计数建模并声明 `exposure`。"
response-support.binomial: "{names} 失败：二项分布族要求响应变量只有两个取值，或为不超过 `trials` 的成功次数，且两者均为整数（有 {count:,} 行不符合，首次在第 {row:,} 行数据）。如果是比例，请对成功次数建模并声明 `trials`。"
response-support.labels: >-
  响应变量 {column} 是文本，有 {count:,} 个类别（{labels}）。这些候选模型要求恰好两个类别且未设置 `trials`。请合并类别，把表示未作答的类别列入 `data.missing`；若它们确为多个类别，请用 `family: multinomial`。
response-support.order: 响应变量 {column} 含有类别 {labels}，而 `order`（{order}）中没有。请更正该类别，把它加入 `order`，或列入 `data.missing`。
response-support.many-classes: 响应变量 {column} 有 {count:,} 个不同的取值（{labels}），而类别数的上限是 {most}。请合并类别，或对数值建模。
response-support.rare-class: "{column} 的每个类别至少需要 {fewest} 个可用行，以下类别不足：{labels}。请更正或合并这些类别，或把它们列入 `data.missing`。"
many-levels: "{column} 在 {rows:,} 行中有 {levels:,} 个水平，每个水平的系数只依据很少的行。随机项更合适：`(1 | {column})` 会收缩样本少的水平，能为新水平评分，拟合也更快。"
response-support.dates: 响应变量 {column} 是日期。请对数值建模，例如距该日期的天数。
too-few-rows: "{names} 失败：{rows:,} 行对这么多参数而言太少，n 必须大于 k + 1。请减少项数或增加行数。"
too-few-rows.table: 可用的行只有 {rows:,} 行，不足以拟合任何模型。请检查数据来源。
separation: "{names} 失败：预测变量的某种组合完全决定了某些行的结果（例如某个类别只有一种结果，或计数全为零），因此估计值不存在。请合并稀有类别，或删除该项。"
perfect-fit: "{names} 失败：除舍入误差外拟合完全精确，因此这是恒等式而不是模型。请删除用来算出响应变量的预测变量，并检查响应变量是否有变化。"
not-converged: "{names} 失败：拟合未达到似然的最大值。请尝试该分布族默认的连接函数，或减少项数。"
not-converged.edge: "{names} 失败：最优拟合使某个均值为零或某个概率为一，此时信息准则不成立。请使用该分布族默认的连接函数。"
not-converged.short: "{names} 失败：statsmodels 得到的对数似然为 {theirs:,.4f}，高于这里得到的 {ours:,.4f}，说明拟合未达到最大值。请改用该分布族的默认连接函数。"
not-converged.unconfirmed: "{names} 失败：statsmodels 无法重现其对数似然 {ours:,.4f}；拟合均值或响应值处于浮点数的极限时会出现这种情况。请检查极端值，或改用该分布族的默认连接函数。"
not-converged.rank: "{names} 失败：其各列近乎线性相关，k 随运算顺序不同而为 {ours} 或 {theirs}。请去掉几乎相同的预测变量，或把原始幂次写成 poly()。"
not-converged.overflow: "{names} 失败：某一项超出了浮点数的范围。请调整相应列的量级。"
not-converged.empty: "{names} 失败：设计矩阵的每一列都是零。请加入截距或其他项。"
cv-failed.fold: "{names} 失败：在某一折的训练行上拟合未收敛。请尝试该分布族默认的连接函数、减少项数或增加折数。"
cv-failed.loss: "{names} 失败：{loss} 在某一折中不是有限数值，原因是预测值超出其范围，或该折只有一种结果。改用 `cv.loss: {other}` 即可。"
cv-failed.prediction: "{names} 失败：对测试行的某个预测值不是有限数值，因此任何损失都无法计算。请检查预测变量中的极端值。"
cv-failed.estimator: "{names} 失败：估计器因以下错误而停止：{error} 请检查其 `params`。"
cv-failed.no-distribution: "{names} 失败：它只预测均值，而该损失需要一个分布。请改用其他损失。"
cv-failed.no-weights: "{names} 失败：该估计器不接受样本权重，因此无法使用权重、暴露量或试验次数。请选用支持样本权重的估计器，如 HistGradientBoostingRegressor。"
cv-failed.no-probabilities: "{names} 失败：该分类器不能给出可供评分的概率，或给出的概率未考虑暴露量。请选用带有 predict_proba 的分类器，或改用回归器。"

# Cautions about the comparison
small-sample: 数据只有 {rows:,} 行，换一个样本很可能得到不同的选择。请把结论视为暂定。
duplicate-model: "{names} 是同一个模型，因此在权重中被重复计算。请只保留其中一个。"
aliased: "{names} 的某些列是其他列的线性组合，不计入 k。在 {example} 中，这些列是 {columns}。"
unseen-level: 有 {count:,} 折的训练行中缺少 {column} 的类别 {labels}。相应的行按该项在训练行上的均值评分。建议合并稀有类别。
separated-fold: "在某些折中，{names} 的训练行出现完全分离，导致部分测试行的预测值极端、交叉验证损失偏高。建议合并稀有类别；对二值响应变量也可使用 `cv.loss: brier`。"
screened: 信息准则对全部 {candidates:,} 个候选模型作了排名，但只有入围的 {validated:,} 个经过交叉验证：Δ 区间内最简单的、BIC 所选的、每种规模下最好的，以及按准则领先的模型。
criteria-apart: "{names} 的似然与 {best} 的似然不属同一类，因此信息准则只在各类内部排名，各类之间由交叉验证决定。"
dependent-rows.groups: 各行分属 {groups:,} 个组，而信息准则把它们视为相互独立。因此准则仅供参考，由交叉验证决定。
dependent-rows.serial: "{name} 的残差在时间上相关（Ljung-Box 检验，1% 水平），而信息准则把各行视为相互独立。因此准则仅供参考，由交叉验证决定。增加滞后项也许能消除这种相关。"
dependent-rows.means: "{name} 的残差均值在各组之间不同（F 检验，1% 水平），而信息准则把各行视为相互独立。因此准则仅供参考，由交叉验证决定。"
overdispersion.poisson: "计数的方差是 {name} 所容许的 {ratio:.1f} 倍，因此信息准则会高估每个新增的项，仅供参考。请加入 `family: negative_binomial` 的候选模型，并设置 `cv.loss: log_score`，它同时评判离散程度。"
overdispersion.binomial: "成功次数的方差是 {name} 所容许的 {ratio:.1f} 倍，因此信息准则会高估每个新增的项，仅供参考。请用 `family: quasi_binomial`，或加入随机项。"
overdispersion.chosen: >-
  响应变量的方差是入选模型 {name} 所容许的 {ratio:.1f} 倍。其均值也许可靠，但由该分布族得出的概率或区间都会过于自信。`cv.loss: log_score` 会同时评判离散程度。
benchmark-ahead: 基准模型 {name} 的预测明显优于入选模型：其损失低 {share:.0%}。这就是不让它参与竞争的代价。
rules-disagree: 其他规则会选择 {names}，而不是 {chosen}。
rules-disagree.bands: 信息准则与交叉验证意见不一：没有候选模型同时落在两个区间内。交叉验证选择了 {chosen}；其他规则会选择 {names}。
useless-term: "{names} 落在 Δ 区间内，只是因为在更好的候选模型上添加了无用的项。这不构成支持这些项的证据。"

# Why a candidate lost
lost.delta: 其 Δ 为 {delta:,.2f}，超出了上限为 {cutoff:g} 的区间。
lost.one-se: 其交叉验证损失为 {loss:.5g}，超出了上限为 {limit:.5g} 的一倍标准误区间。
lost.paired: 其交叉验证损失比领先者高 {gap:.3g}，超过了该差距的标准误 {se:.3g}。
lost.bic: 其 BIC 权重为 {weight:.1%}，而入选模型为 {best:.1%}。
lost.bic-path: 其 BIC 比入选模型高 {gap:,.2f}（计入先验）。
lost.apart: 其似然属于另一类，而交叉验证倾向于入选模型所属的那一类。
lost.benchmark: 它是基准模型，只参与评分，不会入选。
lost.larger: 它通过了同样的检验，但有 {k} 个参数，而入选模型只有 {chosen} 个。
lost.tie-criterion: 它与入选模型同样简单，但在信息准则上并不更好。
lost.tie-cv: 它与入选模型同样简单，但在交叉验证中并不更好。
lost.no-criterion: 它没有似然，而起决定作用的规则需要似然。
lost.estimator: 它通过了同样的检验，但估计器被视为比任何公式模型都复杂。
lost.among-estimators: 它通过了同样的检验，但另一个交叉验证损失更低或设置更简单的估计器也通过了。
lost.later-in-grid: 它通过了同样的检验，但其网格中更简单的设置也通过了。
lost.screened: 它未进入交叉验证的入围名单。

# How far the choice can be trusted
no-better-than-constant: 在未参与选择的行上，整个流程的损失为 {loss:,.5g}，常数预测为 {constant:,.5g}。改进幅度未超过其标准误，因此这批数据未能证明预测变量有用。
small-gain: 各预测变量合起来确有信息（似然比检验，p = {p:.2g}），但尚未证明预测有所改进：在未参与选择的行上损失为 {loss:,.5g}，常数预测为 {constant:,.5g}。
no-better-than-constant.chosen: 入选的模型是常数。没有任何预测变量值得纳入。
no-better-than-last-value: 在未参与选择的行上，整个流程的损失为 {loss:,.5g}，而直接沿用上一期的值为 {last:,.5g}。
outside-confidence-set: "{name} 不在 {level:.0%} 模型置信集内：另有候选模型的预测明显更好。"
unstable-choice.never: 在 {samples} 个半样本中，{name} 一次也没有入选。换一批数据很可能得到另一个模型，因此在依赖某一项之前，请先看它入选的频率。
unstable-choice: 在 {samples} 个半样本中，{name} 只在 {share:.0%} 中入选。换一批数据很可能得到另一个模型，因此在依赖某一项之前，请先看它入选的频率。
assessment-incomplete: 在 {total} 个外层折和半样本中，有 {count} 个因行数太少或所有候选模型均失败而无法作出选择。嵌套估计和稳定性因此较不可靠。
assessment-incomplete.estimate: 没有嵌套估计，因为能够作出选择的外层折太少，或损失在其中某一折不是有限数值。
holdout.estimator: 估计器没有系数，因此没有区间。
holdout.refit: 该模型无法在留出数据上重新拟合（{code}），因此没有区间。
holdout.groups: 聚类区间需要 {needed} 个留出的组，而现在只有 {groups} 个。
holdout.terms: 留出数据无法估计 {terms}，因此这些项没有区间。
holdout.loss: 损失 {loss} 在留出数据上不是有限数值。

# The chosen model
residual-spread: 某些拟合值处残差的离散程度是其他位置的 {ratio:.1f} 倍，这是该分布族所不容许的。请尝试其他分布族（如 gamma 或 lognormal），或提供 `weights`。
residual-shape: 残差的形状与该分布族不符（偏度 {skew:.1f}，超额峰度 {kurtosis:.1f}；两者都应接近零）。请查找异常值，或尝试其他分布族。
miscalibrated: 预测值在某些范围偏高、在另一些范围偏低，这占平方误差的 {share:.0%}。请尝试曲线项、交互项或其他连接函数。
influential-rows: 拟合结果严重依赖个别行（Cook 距离大于 0.5 的有 {count:,} 行）。请核查第 {rows} 行数据。
collinearity: "{terms} 几乎可由其他项确定（方差膨胀因子最高达 {worst:,.0f}）。预测仍然有效，但这些系数不能逐个解读。"
few-events: 每个参数只有 {ratio:.1f} 个事件，而通常至少需要 {needed} 个。系数很可能偏大。
misspecified: Takeuchi 惩罚项为 {penalty:.1f}，而 AIC 假定 k = {k}。模型与数据的分布相去甚远，因此信息准则对复杂度的惩罚不足；请更看重交叉验证。
keeps-rows: "{name} 依靠训练行的副本进行预测。运行文件夹不保存数据行，因此该模型不会被保存。如有可保存的模型，则部署其中最好的一个。"

# Fits made beforehand
not-likelihood.fit: "{names} 无法参与排名：带惩罚的、稳健的或拟似然的拟合，以及对事件或计数的加权拟合，都没有真正的似然，因而没有 AIC 或 BIC。请将其去掉，或写入配置，凭交叉验证参与比较。"
same-rows.counts: "{name} 在 {rows:,} 行上拟合，而 {first} 在 {expected:,} 行上拟合，因此两者的似然无法比较。请先统一删除不完整的行，再用剩余的行重新拟合所有模型。"
overdispersion.fits: 计数的方差是 {name} 所容许的 {ratio:.1f} 倍，因此信息准则会高估每个新增的项，这一排名不可信。请加入负二项拟合，或改用配置，由交叉验证决定。
refitted: "{name} 未达到其似然的最大值；负二项分布的 alpha 被固定或设计矩阵病态时会出现这种情况。排名时采用的是最大值 {loglik:,.2f}，而不是它自身的 {own:,.2f}。使用前请重新拟合。"
kept-term: 入选模型 {name} 不含 {terms}。条目中的 `keep` 只约束该条目的搜索；如需每个可能入选的模型都含有该项，请把它列在顶层的 `keep` 中。
kept-term.barred: "{names} 缺少 `keep` 中的某一项。这样的候选模型只作为基准参与评分，不能入选。"
lost.lacks: 它不含配置要求保留的 {terms}，因此只参与评分，不会入选。
holdout.refit-terms: 由于 {terms}（{code}），该模型无法在留出数据上重新拟合，因此没有区间。
post-selection.refit: 留出数据无法估计 {terms}（{code}），因此所有系数都没有区间。请合并罕见的类别，或调高 `holdout`。
post-selection.rows: 留出数据的行、组或结果种类太少，无法给出 {terms} 的区间。请调高 `holdout`。
post-selection.terms: 留出数据没有给出 {terms} 的区间。
post-selection.kind: 留出数据给出了 {name} 的损失，但这类模型没有区间。
