# The checks, and the sections for a reviewer.

# The list of checks
checks.title: 发现
checks.nothing_more: 各项检查没有其他发现。
level.refusal: 拒绝
level.warning: 警告
level.note: 提示

# Each check's title, by its code
check.same-rows: 丢失的行
check.same-response: 响应变量一致性
check.untransformed-response: 响应变量的变换
check.response-leak: 响应变量泄漏
check.common-support: 似然的类型
check.not-likelihood: 没有似然的拟合
check.post-selection: 选择之后的区间
check.missing-column: 所需的列
check.mixed-column: 数值中的文本
check.label-looks-missing: 形似缺失值的类别
check.similar-labels: 相近的类别
check.zero-padded: 被读作数值的代码
check.totals-row: 合计行
check.date-serial: 被读作数值的日期
check.encoding-guessed: 文本编码
check.rows-skipped: 略去的行
check.ragged-rows: 各行的字段数
check.files-differ: 各文件的列
check.id-as-predictor: 标识列用作预测变量
check.duplicate-id: 重复的标识
check.duplicate-time: 重复的时间
check.negative-size: 负的权重或暴露量
check.data-contract: 数据约定
check.unusable-data: 数据可否读取
check.lost-rows-differ: 丢失的行与保留的行
check.filled: 填补的缺失值与合并的类别
check.small-sample: 样本量
check.duplicate-model: 重复的模型
check.response-support: 响应值与分布族
check.too-few-rows: 各模型所需的行数
check.separation: 完全分离
check.perfect-fit: 完全精确的拟合
check.not-converged: 收敛情况
check.no-candidate: 可用的候选模型
check.cv-failed: 各折的评分
check.aliased: 冗余的列
check.unseen-level: 折中未见的类别
check.separated-fold: 折内的完全分离
check.screened: 交叉验证前的筛选
check.criteria-apart: 似然的可比性
check.dependent-rows: 各行的独立性
check.overdispersion: 过度离散
check.benchmark-ahead: 与基准模型相比
check.rules-disagree: 各规则的一致性
check.useless-term: 含无用项的候选模型
check.no-better-than-constant: 与常数预测相比
check.small-gain: 改进的幅度
check.no-better-than-last-value: 与上一期的值相比
check.unstable-choice: 选择的稳定性
check.outside-confidence-set: 模型置信集
check.assessment-incomplete: 评估的完整性
check.residual-spread: 残差的离散程度
check.residual-shape: 残差的形状
check.miscalibrated: 校准
check.influential-rows: 强影响行
check.collinearity: 共线性
check.few-events: 每个参数的事件数
check.misspecified: 模型设定
check.follow-up: 时间与状态
check.changing-hazards: 比例风险
check.keeps-rows: 模型的保存
check.singular-fit: 边界上的估计
check.many-levels: 水平很多的因子
check.rare-reference: 参照水平的样本量
check.series-gaps: 序列中的缺口
check.short-series: 序列长度
check.known-in-advance: 预先已知的预测变量
check.pretrained: 预训练模型
check.narrow-intervals: 区间的覆盖率
check.summed: 日志的汇总
check.series-changed: 已关闭的序列与新序列
check.segment-failed: 按“by”分别建立的模型
check.refitted: 未达最大值的拟合
check.biased-segment: 报告各分组内的偏差
check.kept-term: 必须保留的项
check.copied-rows: 重复的行
check.optimistic-folds: 更严格的分折
check.closed-times: 不营业时间的行
check.outlier: 明显错误的值
check.incomplete-period: 最后一期是否完整

# What a check's warning means to a reader who is no statistician
worry.no-better-than-constant: 它可能毫无用处。
worry.small-gain: 它带来的改进小到无法证实。
worry.no-better-than-last-value: 朴素预报同样好。
worry.outside-confidence-set: 另有候选模型预测得更好。
worry.benchmark-ahead: 基准模型预测得更好。
worry.unstable-choice: 选择并不稳定。
worry.rules-disagree: 各规则意见不一。
worry.response-leak: 某个预测变量可能泄露了答案。
worry.same-rows: 丢失了不少行。
worry.lost-rows-differ: 丢失的行与其余的行不同。
worry.small-sample: 行数很少。
worry.dependent-rows: 各行并不独立。
worry.overdispersion: 计数的波动大于某个候选模型的假定。
worry.residual-spread: 有些预测远不如另一些可靠。
worry.residual-shape: 它的误差不符合其假定的规律。
worry.miscalibrated: 它在某些范围内有系统偏差。
worry.narrow-intervals: 它的区间过窄。
worry.influential-rows: 少数几行左右了结果。
worry.collinearity: 有些预测变量相互重叠。
worry.few-events: 可供学习的事件很少。
worry.misspecified: 它的假定与数据不符。
worry.singular-fit: 模型的某个部分得不到数据支持。
worry.separation: 某些结果完全由各列决定。
worry.short-series: 序列太短。
worry.known-in-advance: 它需要未来的值。
worry.assessment-incomplete: 对选择的检验不完整。
worry.biased-segment: 它对某些分组有系统偏差。
worry.kept-term: 它缺少另一条目要求保留的项。
worry.post-selection: 留出数据没有给出区间。
worry.optimistic-folds: 通常的检验过于宽松。
worry.closed-times: 有些行已被搁置。
worry.outlier: 有取值看起来有误。
worry.incomplete-period: 最后一期似乎不完整。

# Page one's words for a finding whose own are technical, by its key. They take its facts, and hold no HTML
plain.dependent-rows.copies: 其中许多是副本，只有 {rows:,} 行互不相同。每一行都与其副本一起接受检验。
plain.dependent-rows.groups: 它们分属 {groups:,} 个组，因此选择只依据经过检验的预测。
plain.dependent-rows.serial: 一次误差之后往往跟着相似的误差，可见还有未被利用的时间规律。
plain.dependent-rows.means: 同一组的各行，误差方向往往相同。
plain.optimistic-folds.group: 它让模型从 {columns} 相同的其他行中学习。上面的误差是针对新对象的。若要为新对象选择模型，请把 `data.group` 设为 {setting} 后重新运行。
plain.optimistic-folds.together: "{columns} 都相同的行似乎来自同一对象，而它让模型从这些行中学习。上面的误差是针对新对象的。若要为新对象选择模型，请把 `cv.together` 设为 [{setting}] 后重新运行。"
plain.optimistic-folds.time: 它让模型从较晚的行中学习，而响应变量随 {columns} 漂移。上面的误差是针对未来的。若要为未来选择模型，请把 `data.time` 设为 {setting} 后重新运行。
plain.no-better-than-constant: 在未见过的行上，它并不明显优于对每一行都给出相同的预测。
plain.small-gain: 各列含有一定的信息，但在未见过的行上，它并不明显优于对所有行给出同一个预测。
plain.no-better-than-last-value: 在未见过的行上，它并不明显优于沿用上一期的值。
plain.outside-confidence-set: 这一差距超出了偶然因素所能解释的范围。
plain.benchmark-ahead: 不参与竞争的 {name}，其误差得分低 {share:.0%}。
plain.unstable-choice.columns: 用一半数据重复选择时，多数没有选用 {columns}；换一批数据很可能也是如此。
plain.rules-disagree.bands: 拟合得分与预测检验支持的模型不同，最终以预测检验为准。
plain.overdispersion.poisson: 其波动是 {name} 所假定的 {ratio:.1f} 倍，因此选择只依据经过检验的预测。
plain.overdispersion.binomial: 其波动是 {name} 所假定的 {ratio:.1f} 倍，因此选择只依据经过检验的预测。
plain.overdispersion.chosen: 其波动是入选模型所假定的 {ratio:.1f} 倍。它给出的平均值也许可靠，但极端情形比它所说的更常见。
plain.residual-spread: 扣除模型已考虑的部分后，某些大小的预测，其误差仍是另一些的 {ratio:.1f} 倍。
plain.residual-shape: 不要凭平均误差推断最坏的情况，并请检查是否有取值错误的行。
plain.miscalibrated: 某些大小的预测偏高，另一些偏低。具体见观测值与预测值的对照图。
plain.influential-rows: 请核查以下各行的数据：{rows}。
plain.collinearity: 预测仍然有效，但 {terms} 的效应无法与其他项分开。
plain.few-events: 事件这样少，它很可能夸大了各列的作用。
plain.misspecified: 应更相信经过检验的误差，而不是拟合得分。
plain.singular-fit.random: 预测是可靠的，但它为 {groups} 各组设定的差异种类多于数据所能显示的。
plain.separation: 例如某个罕见类别只有一种结果。{names} 因此被排除。
plain.separation.chosen: 例如某个罕见类别只有一种结果。数据无法确定这类效应有多大。请确认每一列在结果发生之前就已知。
plain.assessment-incomplete: 在 {total} 次重复中有 {count} 次选不出模型，因此上面的数字较不可靠。
plain.assessment-incomplete.estimate: 无法在不使用受检行的情况下重复选择，因此上面的数字可能偏好。

# Limits
limits.title: 局限
limits.among: 选择只在 {count} 个候选模型之间进行。更好的模型也许从未被提出。
limits.ahead: 该模型使用了滞后项，这里的所有评分都是依据此前的实际值提前 {count} 步预测的结果。预测得更远时误差会更大。
limits.like_these: 这些得分适用于类似的数据，不能说明其他总体或已经改变的过程。
limits.causes: 有助于预测的项未必是原因，未入选的项也可能仍有效应。
limits.no_cv: 未作交叉验证，因此排名完全依赖于似然的假设。
limits.independent: 各行被视为相互独立。如果它们按组或按时间相互关联，得分可能偏于乐观。
limits.lost: 部分行因含缺失值或无法使用的值而被剔除。如果这些行与其余的行不同，模型会有偏差。
limits.filled: 缺失值以典型值加缺失标志填补。模型假定今后数据缺失的原因与以往相同。
limits.stepwise: 逐步搜索只沿一条路径进行，可能错过最优子集。
limits.se: 各折共用训练行，因此交叉验证的标准误只能作参考，不是正式的检验。
limits.horizon: 所有得分都针对最远提前 {count} 步的预报。更远的预报未经检验，误差会更大。

# Reproducing and signing
reproduce.title: 复现本次运行
reproduce.intro: 运行记录 <code>decision.json</code> 已附在 PDF 中，含本报告的每个数字、配置和每项检查。<code>parsimony verify RUN</code> 会重新计算决策并指出任何差异。
reproduce.fits: 本报告的每个数字都来自本次运行的记录，该记录以 <code>decision.json</code> 附在 PDF 中。如需复现，请把相同的拟合结果再次传给 <code>compare</code>。
reproduce.flow_run: Prefect 流程运行
reproduce.data_fingerprint: 数据指纹
reproduce.spec_fingerprint: 配置指纹
reproduce.seed: 随机种子
reproduce.versions: 版本
reproduce.spec: 配置
reproduce.defaults: 取默认值的配置项已略去，过长的部分已截断。完整配置见 decision.json。
signoff.title: 签署
signoff.statement: 本人已阅读运行 {run} 的报告，包括其中的发现与局限。就预定用途而言，对“{chosen}”的意见是：
signoff.accepted: 同意
signoff.conditions: 有条件同意
signoff.rejected: 不同意
signoff.name: 姓名
signoff.signature: 签名
signoff.date: 日期
signoff.reviewer: 审核人
signoff.remarks: 附加条件
signoff.held: 本人已阅读运行 {run} 的报告，该运行因数据可疑而被暂扣。<b>签署不会使任何模型投入使用：</b>本次运行之前拟合的“{serving}”继续使用。本人的意见是：
signoff.data_wrong: 数据须更正
signoff.data_right: 数据的变化属实

# The review
review.title: 附录：供模型风险审查参考
review.intro: 下表把本记录与 SR 26-2（美国银行监管机构的模型风险管理指引）和 TRIPOD+AI（临床预测模型报告指南）的若干主题相对照，指明应查看何处。它不是完整的核对清单，是否满足二者的要求须由人来判断。
review.topic: 主题
review.here: 本报告提供的内容
review.yours: 须由人补充的内容
review.nothing: 本次运行未提供。
review.purpose.topic: 目的与用途
review.purpose.asked_by: SR 26-2、TRIPOD+AI
review.purpose.here: 配置中写明的目的，见第一页。
review.purpose.yours: 预定的用途、使用者和适用总体，以及对模型的依赖程度。
review.data.topic: 数据、样本量与缺失值
review.data.asked_by: SR 26-2、TRIPOD+AI
review.data.here: 数据来源、读取方式和每一丢失行的去向。
review.data.yours: 数据如何采集和定义，为何数量充足且能代表预定用途。
review.method.topic: 开发过程与概念合理性
review.method.asked_by: SR 26-2、TRIPOD+AI
review.method.here: 各备选模型、规则及相应数字。
review.method.yours: 这些候选模型和预测变量在专业上为何合理，各变量在使用时是否已知。
review.specification.topic: 模型及其局限
review.specification.asked_by: SR 26-2、TRIPOD+AI
review.specification.here: 模型的形式、拟合情况和一般性局限。
review.specification.yours: 对本用途重要的局限，以及相应的控制措施。
review.performance.topic: 性能与结果分析
review.performance.asked_by: SR 26-2、TRIPOD+AI
review.performance.here: 同一数据中未见过的行上的误差。
review.performance.yours: 用外部数据或实际结果所作的检验，以及可接受的误差水平。
review.fairness.topic: 公平性
review.fairness.asked_by: TRIPOD+AI
review.fairness.yours: 模型在受影响的各人群中的表现。
review.fairness.here: 配置所指定各列的每个取值内的误差与校准情况。
review.monitoring.topic: 持续监测
review.monitoring.asked_by: SR 26-2
review.monitoring.here: 自上次运行以来的变化、漂移和新增行上的误差。
review.monitoring.yours: 监测计划，包括阈值和负责处置的人员。
review.governance.topic: 治理与公开
review.governance.asked_by: SR 26-2、TRIPOD+AI
review.governance.here: 各项发现、软件版本、配置和复现方法。
review.governance.yours: 有效质询和模型清单登记；若为研究，还需伦理、资助、方案和数据获取方式。

# The glossary
glossary.title: 附录：术语
glossary.k.term: k
glossary.k.is: 模型从数据中估计的参数个数；如有离散参数，也计算在内。
glossary.criteria.term: AIC、AICc、BIC
glossary.criteria.is: 奖励拟合、惩罚参数个数的得分，越低越好。只有在相同的行上得到的差值才有意义。候选模型的 Δ 是它与最优者的差距。
glossary.weight.term: Akaike 权重
glossary.weight.is: 某候选模型在所比较的模型中所占的支持份额，由 Δ 算出。BIC 权重是按 BIC 算出的同类份额。
glossary.cv.term: 交叉验证
glossary.cv.is: 把各行分成若干“折”，每一折都由未使用该折拟合的模型来预测。
glossary.loss.term: 损失
glossary.loss.is: 预测值与实际结果相差多远，越低越好。
glossary.se.term: 标准误
glossary.se.is: 一个数字因偶然因素而波动的幅度。它写在 ± 号之后，并决定显示几位数字。
glossary.constant.term: 常数预测
glossary.constant.is: 不用任何预测变量、对每一行都给出相同的预测；任何有用的模型都应胜过它。
