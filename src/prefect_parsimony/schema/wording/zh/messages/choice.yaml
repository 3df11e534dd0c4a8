# The choice: its verdict, the search behind it, and why each other candidate lost.

# Verdicts
verdict.clear_lead: "{name} 以明显优势入选。"
verdict.unsteady: "{name} 入选，且在这批数据上领先，但多数半样本没有选用 {columns}。"
verdict.not_separable: "{name} 入选，但数据无法把它与所有其他候选模型区分开（接近的对手：{rivals:,} 个）。"
verdict.only_candidate: "{name} 是唯一能够评分的候选模型，因而入选。"
verdict.only_allowed: "{name} 是唯一不属于基准模型的候选模型，因而入选。"
verdict.only_path: "{name} 是在同一条惩罚路径的各步之中选出的，没有与其他模型比较。"
verdict.no_better_than_constant: "{name} 入选，但其预测并不优于常数。"
verdict.not_shown_better: "{name} 入选，但尚未证明其预测优于常数。"
verdict.refused: 本次运行触犯了红线，因此未选出模型：{codes}。
verdict.too_good: 选中了 {name}，但 {column} 似乎泄露了答案，因此其得分不可信。
verdict.easy_folds: "{name} 入选，且在配置的分折下领先，但这些分折过于宽松。"
verdict.by_segment: 按 {column} 划分的 {total:,} 个分段中，有 {count:,} 个选出了模型。

# Searches
screened: 信息准则对全部 {candidates:,} 个候选模型作了排名，但只有入围的 {validated:,} 个经过交叉验证：Δ 区间内最简单的、BIC 所选的、每种规模下最好的，以及按准则领先的模型。
guided.proved: 对于“{name}”，已证明在 {terms:,} 个项的所有允许子集中，没有哪个按信息准则优于所列模型。只有所列模型经过了交叉验证。
guided.searched.bound: 对于“{name}”，证明达到了工作量上限，因此这 {terms:,} 个项只是从多个起点进行了搜索。可能存在更好的子集。
guided.searched.too-many: 对于“{name}”，{terms:,} 个项过多，无法在这些行上完成证明，因此只是从多个起点进行了搜索。可能存在更好的子集。
guided.searched.not-least-squares: 对于“{name}”，这 {terms:,} 个项只经过了搜索，因为证明只适用于最小二乘。可能存在更好的子集。
guided.searched.stand-in: 对于“{name}”，这 {terms:,} 个项只经过了搜索，搜索时每个平滑项由较简单的曲线代替，随后对所列模型作了精确拟合。可能存在更好的子集。
guided.part: 搜索使用了从 {total:,} 行中随机抽取的 {rows:,} 行，随后在全部行上拟合所列模型。在较少的行上显现不出的弱项可能被遗漏。
guided.extended: 有 {terms:,} 个项而只有 {rows:,} 行，普通的信息准则会偏向拟合噪声的模型。搜索采用了扩展 BIC，它会按可选项的数量加罚。
guided.interactions: 在 {pairs:,} 个可能的交互项中，以下各项的证据超出了如此多次尝试下偶然所能给出的程度：{names}。含有它们的模型只经过了搜索。
guided.no-interactions: 在 {pairs:,} 个可能的交互项中，没有发现哪一个的证据超出如此多次尝试下偶然所能给出的程度。

# Cautions about the comparison
criteria-apart: "{names} 的似然与 {best} 的似然不属同一类，因此信息准则只在各类内部排名，各类之间由交叉验证决定。"
dependent-rows.groups: 各行分属 {groups:,} 个组，而信息准则把它们视为相互独立。因此准则仅供参考，由交叉验证决定。
dependent-rows.serial: "{name} 的残差在时间上相关（Ljung-Box 检验，1% 水平），而信息准则把各行视为相互独立。因此准则仅供参考，由交叉验证决定。增加滞后项也许能消除这种相关。"
dependent-rows.means: "{name} 的残差均值在各组之间不同（F 检验，1% 水平），而信息准则把各行视为相互独立。因此准则仅供参考，由交叉验证决定。"
dependent-rows.copies: 许多行是副本，只有 {rows:,} 行互不相同，而信息准则把所有行视为相互独立。因此准则仅供参考，由交叉验证决定，每行的副本都在同一折。
overdispersion.poisson: "计数的方差是 {name} 所容许的 {ratio:.1f} 倍，因此信息准则会高估每个新增的项，仅供参考。请加入 `family: negative_binomial` 的候选模型，并设置 `cv.loss: log_score`，它同时评判离散程度。"
overdispersion.binomial: "成功次数的方差是 {name} 所容许的 {ratio:.1f} 倍，因此信息准则会高估每个新增的项，仅供参考。请用 `family: quasi_binomial`，或加入随机项。"
overdispersion.chosen: "响应变量的方差是入选模型 {name} 所容许的 {ratio:.1f} 倍。其均值也许可靠，但由该分布族得出的概率或区间都会过于自信。`cv.loss: log_score` 会同时评判离散程度。"
overdispersion.fits: 计数的方差是 {name} 所容许的 {ratio:.1f} 倍，因此信息准则会高估每个新增的项，这一排名不可信。请加入负二项拟合，或改用配置，由交叉验证决定。
benchmark-ahead: 基准模型 {name} 的预测明显优于入选模型：其损失低 {share:.0%}。这就是不让它参与竞争的代价。
benchmark-ahead.gap: 基准模型 {name} 的预测明显优于入选模型：其损失低 {gap:.3g}。这就是不让它参与竞争的代价。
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
lost.weaker-penalty: 它通过了同样的检验，参数个数也相同，但惩罚较弱。
lost.no-criterion: 它没有似然，而起决定作用的规则需要似然。
lost.estimator: 它通过了同样的检验，但估计器被视为比任何公式模型都复杂。
lost.among-estimators: 它通过了同样的检验，但另一个交叉验证损失更低或设置更简单的估计器也通过了。
lost.stacked: 它通过了同样的检验，但包含它的堆叠模型也通过了，而后者较少依赖运气。
lost.later-in-grid: 它通过了同样的检验，但其网格中更简单的设置也通过了。
lost.screened: 它未进入交叉验证的入围名单。
lost.lacks: 它不含配置要求保留的 {terms}，因此只参与评分，不会入选。
lost.separated: 它存在分离，因此没有 AIC 和 BIC，而起决定作用的规则需要它们。
