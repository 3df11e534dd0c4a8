# Words that several parts of a report share.

# Small words and punctuation
language: zh-Hans
kicker: 模型选择报告
contents: 目录
chosen: 入选
term: 项
quoted: “{name}”
comma: 、
stop: 。
and_more: 及其他 {count} 个
omitted: 另有 {count} 条见 decision.json。
off_scale: 箭头表示数值超出刻度范围。
family_and_link: "{family}，{link} 连接函数"
names.as_chosen: 入选模型的各项
names.benchmark: 基准
names.no_predictors: 无预测变量
names.column: "{name}"
names.lagged: "{name} 此前的值"
names.terms: "{count} 项"
names.curved: "{terms}（{count} 项为曲线）"
kind.constant: 常数预测
kind.gaussian.identity: 线性回归
kind.binomial.logit: 逻辑回归
kind.family: "{family}模型"
kind.poisson.log: 泊松回归
kind.negative_binomial.log: 负二项回归
kind.gamma.log: 伽马回归
kind.ordinal.logit: 有序回归
kind.inverse_gaussian.log: 逆高斯回归
kind.additive: 可加树
kind.boosted: 提升树
kind.forest: 随机森林
kind.with: 带{traits}的{kind}
kind.with.curves: 曲线
kind.with.random: 随机效应
kind.with.zeros: 额外零值
kind.with.lasso: " lasso 惩罚"
kind.with.ridge: 岭惩罚
kind.with.elastic_net: 弹性网惩罚
kind.and: 和
kind.on: "{kind}，依据 {columns}"
kind.on_many: "{kind}，依据 {count} 列"

# The names of codes
criterion.aic: AIC
criterion.aicc: AICc
criterion.bic: BIC
criterion.qaic: QAIC
criterion.qaicc: QAICc
family.gaussian: 正态分布
family.lognormal: 对数正态分布
family.gamma: 伽马分布
family.inverse_gaussian: 逆高斯分布
family.binomial: 二项分布
family.poisson: 泊松分布
family.negative_binomial: 负二项分布
family.multinomial: 多项分布
family.ordinal: 有序多分类
family.tweedie: Tweedie 分布
family.quasi_poisson: 拟泊松
family.quasi_binomial: 拟二项
parameter.alpha: alpha（水平）
parameter.beta: beta（趋势）
parameter.gamma: gamma（季节）
parameter.phi: phi（阻尼）
parameter.power: Tweedie 幂参数
parameter.extra_zeros: 额外零值的平均概率
loss.squared_error: 均方误差
loss.absolute_error: 平均绝对误差
loss.log_loss: 对数损失
loss.brier: 布里尔分数
loss.poisson_deviance: 泊松偏差
loss.gamma_deviance: 伽马偏差
loss.auc: 1 − AUC
loss.rmse: 均方根误差
loss.log_score: 对数得分
loss_is.squared_error: 均方误差的单位是响应变量单位的平方。其平方根即均方根误差（RMSE），大的误差在其中分量更重，因此在相同的行上它大于平均误差。
loss_is.absolute_error: 平均绝对误差是误差的平均大小，单位与响应变量相同。
loss_is.log_loss: 对数损失评价预测的概率，对自信的错误惩罚最重。均等地猜测，两种结果时得分为 0.69，三种时为 1.10，结果越多得分越高。
loss_is.brier: 布里尔分数是预测概率的均方误差。对二值的响应变量，抛硬币的得分为 0.25。
loss_is.poisson_deviance: 泊松偏差适用于计数，期望计数越大，容许的误差也越大。
loss_is.gamma_deviance: 伽马偏差按误差相对于预测值的比例来评价。
loss_is.auc: 1 − AUC 是事件被排在非事件之后的频率。随机猜测的得分为 0.5。
loss_is.log_score: 对数得分评价整个预测分布。它可以为负，只有模型之间的差值才有意义。
headline.mae: 平均误差
headline.points: 平均误差（百分点）
headline.auc: AUC
headline.lift: 评分最高各行的提升度
headline.right: 判对的比例

# Figures: axes, rows, keys and captions
axis.delta: "{criterion} 高出最优者"
axis.delta_compressed: "{criterion} 高出最优者（10 以上的刻度经压缩）"
axis.cv: 交叉验证损失
axis.cv_of: 交叉验证{loss}
axis.k: 参数个数 k
axis.k_or_estimator: 参数个数 k（没有 k 的模型位于最右侧）
axis.position: 在候选模型列表中的位置
axis.estimate: 估计值
axis.standardised: 每个标准差的效应
axis.low: "{level} 下限"
axis.high: "{level} 上限"
axis.importance_share: 重要性所占的份额
axis.kept_in: 在半样本中被保留
axis.interval: "{level} 区间"
axis.p_value: p 值
axis.drift: 群体稳定性指数
axis.rows: 行数
axis.predicted: 预测值
axis.observed: 观测值
axis.fitted: 拟合值
axis.residual: 标准化残差
axis.normal: 正态分位数
axis.quantile_residual: 分位数残差
axis.holdout_estimate: 留出数据上的估计
axis.cv_rmse: 交叉验证均方根误差
axis.of_rows: 占行数
axis.actual: 实际
axis.expected: 预期
axis.actual_expected: 实际 / 预期
axis.lift: 提升度
axis.false_alarms: 被误报的非事件
axis.caught: 被检出的事件
axis.step: 提前的步数
axis.origin: 预报的起始时间
axis.miss: 平均误差
axis.lag: 滞后阶数
axis.autocorrelation: 残差的自相关
axis.excess: 误差高出最优者（%）
series.constant: 常数预测
key.others: 其他
key.delta_band: Δ 区间
key.one_se_band: 一倍标准误区间
key.beyond: 超出刻度
key.observed: 观测值（分箱）
key.actual: 实际值
key.forecast: 预报值
key.interval: "{level} 区间"
key.model: 模型
key.last_value: 上一期的值
key.last_season: 上一季节周期的值
key.chance: 偶然波动的范围
plot.criteria: <b>信息准则与复杂度；越低越好。</b>区间内是该准则难以区分的模型。
plot.losses: <b>交叉验证损失与复杂度；越低越好。</b>竖线（如有）向两侧各延伸一个标准误。
plot.curves: <b>拟合曲线，入选模型列在最前、线条最粗。</b>好的曲线顺应各点的走势，而不追逐每一个点。
plot.calibration: <b>观测值与预测值。</b>各点靠近对角线为好。
plot.residuals: <b>分箱的残差。</b>均值靠近零、离散程度均匀为好。
plot.quantiles: <b>残差的形状。</b>落在对角线上即符合分布族的预期。
plot.roc: <b>ROC 曲线：每个阈值能检出多少，代价又是多少。</b>越靠近左上角越好；对角线相当于随机排序。
plot.by_class: <b>各类别的校准：实际出现的频率与预测的概率，</b>最多画出六类。各线靠近对角线为好。
plot.series: 序列及其预报和区间。
plot.by_step: <b>按提前步数的误差；越低越好。</b>有用的模型应低于各基线。
plot.by_origin: <b>各起点的误差；越低越好。</b>末端上升表示序列变得更难预报。
plot.autocorrelation: <b>每个一步预报误差与此前误差的相似程度。</b>竖线落在阴影内为好；很长的竖线表示还有模型未利用的规律。
plot.last_forecast: <b>预报值与实际结果。</b>各点靠近曲线并落在区间内为好。
