# The sections on the chosen model.

# The forecasts
forecast.title: 预报及其检验
forecast.tested: 入选模型从过去的 {count} 个起点出发，各向前预报最多 {steps} 步，且未见过其中任何一步的值。在这些检验中，平均误差为 {miss}。
forecast.season: 一个季节周期为 {count} 步。
forecast.not_nested: <b>做计划时应以第一页的平均误差 {miss} 为准。</b>那项检验在每个起点都重新选择了模型。本节的检验参与了模型的选择，因此可能偏于乐观。
forecast.coverage: <b>{level} 区间覆盖了 {share} 的受检值，</b>每个起点的区间都用其他起点来校准。
forecast.known: 以下预测变量被视为预先已知：
forecast.none_known: 没有预测变量被视为预先已知。
forecast.next: 接下来的预报
forecast.time: 时间
forecast.value: 预报值
forecast.summed: 这是 {count} 个序列之和，因此没有区间。误差针对单个序列。
forecast.needs_future: 这里没有预报，因为它需要预测变量未来的值。可把这些值交给 <code>parsimony forecast</code>。
forecast.last.title: 上次运行的预报与实际结果
forecast.last.missed: 上次运行对 {count} 期的预报现在可以核对：平均误差为 {miss}。
forecast.last.coverage: 其 {level} 区间覆盖了 {share} 的实际值。

# Effects
effects.title: 模型说明了什么
effects.caption.plots: <b>越陡表示效应越强。</b>粗线对应中间 95% 的行，灰色条形表示各行的分布。除非尾部需要更大的范围，各图的纵轴刻度相同。
effects.caption.levels: <b>各类别的平均预测值。</b>最多列出最常见的 12 个，不足 5 行的不列。
effects.caption.shares: <b>重要性是打乱某一列后{loss}的增量。</b>信息相互重叠的几列，各自显得可能比单独使用时更大或更小。
effects.caption.kept: 第二个条形是用一半数据重复选择 {count} 次时，选用该列的比例。
effects.caption.middle: <b>各列在其中间 95% 范围内的效应，纵轴刻度相同；越陡表示越强。</b>灰色条形表示各行的分布。
effects.intro: 每幅图表示把一列设为某个值、其余各列保持不变时的平均预测值。它们描述的是模型；在现实中改变该列未必有这样的效果。
effects.per_unit: 概率均按一个单位的“{exposure}”计。
effects.alt: 平均预测值随 {name} 的变化
effects.unit.number: "{name} 的预测值"
effects.unit.rate: 每单位 {exposure} 的 {name} 预测值
effects.unit.binary: "{name} 为“{label}”的概率"
effects.unit.successes: 单次试验的成功概率
effects.unit.classes: "{name} 各类别的概率"
effects.subject.number: 预测值
effects.subject.rate: 发生率
effects.subject.binary: “{label}”的概率
effects.subject.successes: 成功概率
effects.subject.classes: “{label}”的概率
effects.shape.rises: 从 {at_first} 增至 {at_last} 时，{subject}由 {first} 升至 {last}。
effects.shape.falls: 从 {at_first} 增至 {at_last} 时，{subject}由 {first} 降至 {last}。
effects.shape.peaks: "{subject}在 {at_highest} 附近达到峰值 {highest}，在 {at_lowest} 处最低，为 {lowest}。"
effects.shape.dips: "{subject}在 {at_lowest} 附近降至谷底 {lowest}，在 {at_highest} 处最高，为 {highest}。"
effects.shape.varies: "{subject}在 {lowest} 与 {highest} 之间起伏。"
effects.shape.flat: 在常见取值范围内，{subject}保持在 {lowest}。
effects.shape.levels: 取“{at_highest}”时{subject}为 {highest}，取“{at_lowest}”时为 {lowest}。
effects.lagged: 预测以此前的值为基础。
effects.time: 它反映趋势或季节性。
effects.grouping: 一行属于哪个组，会影响预测。
effects.rates: 发生率均按“{exposure}”为 1 的一行计。
effects.compressed: "{name}（尾部已压缩）"
effects.missing: 该值缺失时为 {mean}。
effects.tail: 在行数很少的 {at} 处为 {mean}。

# Accuracy
accuracy.title: 模型有多准
accuracy.basis.nested: "{count} 行中的每一行，都由选择和拟合时均未用到该行的模型来预测。"
accuracy.basis.own: 以下数字来自 {count} 行，每一行都由未使用该行拟合的入选模型来预测。选出模型的正是这些行，因此结果很可能偏好。
accuracy.basis.alone: 以下数字来自 {count} 行，每一行都由未使用该行拟合的模型来预测。
accuracy.model: 本模型
accuracy.in_folds: 交叉验证
accuracy.on_holdout: 留出数据
accuracy.constant: 常数预测
accuracy.coverage: <b>{level} 预测区间的实际覆盖率为 {share}</b>，在未参与区间校准的 {count} 行上测得。区间宽度的中位数为 {width}。
accuracy.coverage_of_counts: 当许多取值为零或较小的整数时，区间的覆盖率会高于标称值。
accuracy.confusion: 哪些类别容易混淆
accuracy.actual_class: 实际 ↓ / 判定 →
accuracy.right: 判对的比例
accuracy.band: 分组
accuracy.highest: 最高
accuracy.lowest: 最低
accuracy.all: 全部
accuracy.within: 按“{column}”分组
accuracy.miss: 平均误差
accuracy.held: "{level} 覆盖率"
accuracy.too_low: 预测偏低
accuracy.too_high: 预测偏高
accuracy.suppressed: 有 {count} 个取值未列出。不足 {fewest} 行、不在最常见的 25 个之内，或是随机项的组名的取值均不列出。
accuracy.caption.confusion: 每一行按模型认为最可能的类别，统计某一实际类别的行数。带阴影的是判对的行数。
accuracy.caption.bands: <b>按预测的发生率把各行分组。</b>模型校准良好时，实际与预期之比接近 1。提升度是各组的实际发生率与平均水平之比；它自上而下降得越多，模型的排序越好。
accuracy.caption.segments: 实际值与预期值均为均值，二者应当接近。带标记的表示二者相差超过三个标准误。
accuracy.caption.per_exposure: 二者均按每单位“{exposure}”计。
accuracy.to_expect: 以下数字就是在新数据上可以预期的表现。
accuracy.constant_rate: 恒定发生率
accuracy.of_exposure: 恒定发生率在“{exposure}”较大时给出较大的预测，因此它也能给各行排序。只有超出它的部分才归功于预测变量。
accuracy.mostly_zero: 多数取值为零时，一律预测为零的平均误差最小，因此应以提升度和总数来评判模型。
measure.mae.name: 平均绝对误差（MAE）
measure.mae.is: 单位与响应变量相同。
measure.rmse.name: 均方根误差（RMSE）
measure.rmse.is: 单位同上，但大的误差分量更重。
measure.relative.name: 相对误差的中位数
measure.relative.is: 一半的误差小于实际值的这一比例。
measure.r2.name: R²
measure.r2.is: 相对于常数预测，平方误差减少的比例。
measure.auc.name: AUC
measure.auc.is: 事件被排在非事件之前的频率。
measure.gini.name: 基尼系数
measure.gini.is: AUC 的两倍减一；1 为完美。
measure.brier.name: 布里尔分数
measure.brier.is: 概率的平方误差；0 为完美。
measure.wrong.name: 判错的比例
measure.wrong.above: 概率高于 {cutoff} 即判为事件。
measure.wrong_class.name: 判错的比例
measure.wrong_class.is: 以最可能的类别作为判定。
measure.log_loss.name: 对数损失
measure.log_loss.is: 对自信的错误惩罚最重；0 为完美。

# The fit and its coefficients
model.title: 入选模型
model.is: 类型：{kind}。
model.likelihood: 对数似然为 {loglik}，k = {k}。
model.dispersion: 离散参数为 {dispersion}。
model.smooths_are: 有效自由度（1 表示直线）：
model.caption.coefficients: 这些行也参与了模型的选择，因此估计值没有有效的区间或 p 值，且可能夸大效应。
model.caption.holdout_intervals: 最后三列是仅在 {count} 行留出数据上重新拟合的结果，预测不使用它们。这些行未参与选择，因此区间有效。
model.caption.own_intervals: 未作任何选择，因此区间有效，除非该模型是看过这些行之后才选定的。
model.caption.standardised: 条形表示相应列每变动一个标准差的效应，便于比较大小。
model.caption.use_holdout: 在配置中设置 <code>holdout</code> 即可得到区间。
model.caption.serving: <b>预测所用的估计值，</b>即“{serving}”的估计值，尺度取决于它自己的连接函数。平滑项是一条曲线而非单个数值，因此不列出。
model.caption.deployed: <b>预测所用的估计值。</b>
model.caption.not_in_force: <b>预测不使用这些估计值，</b>因为这一拟合未投入使用。
model.caption.without_holdout: <b>预测不使用这些估计值，</b>它们不含留出数据。实际使用的估计值见该次运行的 <code>model.json</code>。
model.caption.with_holdout: 它们来自全部 {count} 行，包括未参与选择的行。
model.errors.robust: 标准误已考虑方差不齐。
model.errors.clustered: 标准误按组聚类。
model.errors.serial: 标准误已考虑时间上的相关。
model.errors.model: 标准误由模型本身给出。
model.valued: “{name}”{value}
model.not_in_force: <b>预测来自现行模型“{serving}”，而不是本次运行对入选模型的拟合。</b>
model.no_serving_coefficients: 本记录不含现行模型的系数。
model.serving_coefficients: 现行模型的系数
model.this_fit: 本次运行对入选模型的拟合
model.other_coefficients: 未投入使用的系数
model.with_holdout: 加入留出数据后保留的项
model.on_choice_rows: 二者均针对选出该模型的行，不含留出数据。
model.separated: 某些行的结果完全由各列决定，因此用 Firth 惩罚使估计值保持有限。
model.references: 各类别均与所属因子的参照水平相比：
model.reference: "{factor} 为“{level}”（{count} 行）"
model.forms: 形式
model.parameters: 其他估计值
model.quasi_likelihood: 对数似然除以离散参数后为 {loglik}，k = {k}。
scale.identity: 估计值的单位与“{name}”相同。
scale.log: 估计值以“{name}”均值的自然对数为尺度。
scale.log_response: 估计值以响应变量的自然对数 ln {name} 为尺度。预测值已换算回原单位。
scale.logit: 估计值以事件的对数几率为尺度。
scale.other: 估计值以 {link} 连接函数为尺度。
scale.classes: 估计值以各类别相对于“{label}”的对数几率为尺度。
scale.ordered: 估计值以落入更高类别的对数几率为尺度。名称中带竖线的是类别之间的阈值。
scale.zero_part: 零膨胀部分的估计值以额外零值的对数几率为尺度。
ratio.odds.title: 几率比
ratio.odds.range: 几率比的区间
ratio.odds.is: 某项每增加一个单位，几率就乘以其几率比。
ratio.rate.title: 率比
ratio.rate.range: 率比的区间
ratio.rate.is: 某项每增加一个单位，发生率就乘以其率比。
ratio.hazard.title: 风险比
ratio.hazard.range: 风险比的区间
ratio.hazard.is: 某项每增加一个单位，风险就乘以其风险比。
ratio.percent.title: 变化率
ratio.percent.range: 变化率的区间
ratio.percent.is: 某项每增加一个单位，预测值就按所示的百分比变化。
variance.title: 各组的差异有多大
variance.group: 分组
variance.levels: "{count} 组"
variance.sd: 标准差
variance.correlations: 相关系数
variance.caption: 方差分量：各组自身的系数通常偏离共同系数多远，尺度与估计值相同。
