# What the chosen model says, and how good it is.

names:
  as_chosen: 入选模型的各项
  benchmark: 基准
  no_predictors: 无预测变量
  column: '{name}'
  lagged: '{name} 此前的值'
  others: 另 {count} 项
  terms: "{count} 项"
front:
  drivers: 预测由什么决定
  worries: 需要留意什么
  no_driver: 没有任何列对误差产生可测量的影响。
  more_warnings: 详见“检查与发现”。
  groups: 模型学习了 <b>{group}</b> 的 {count} 个组各自与其余组的差异。
  group_sd: 各组的基线通常与平均值相差 {sd}。
  caption:
    drivers: 条形表示各列在重要性中所占的份额。数字是其余各列不变时的平均值，未必反映因果关系。
    other_drivers: 模型还用到另外 {count} 列。
    lambda: lambda 越大，模型的效应被压缩得越多。
  chosen_held: 在可疑数据上重新拟合、未投入使用的模型：<b>{name}</b>
  also: 此外：
  family: （{family}模型）
  finalists: 进入最终比较
  group_slopes: 各组在以下各项的效应上也有差异：
quality:
  number: 对“{name}”的预测平均误差 {miss}
  forecast: 对“{name}”的预报平均误差 {miss}
  events: 它有 {auc} 的把握把“{label}”排在其他情形之前
  successes: 对成功比例的预测平均误差 {miss} 个百分点
  classes: 它对 {right} 的行判对了“{name}”
  commonest: 总是猜最常见的类别，正确率为 {right}。
  auc: 即 AUC 为 {auc}，随机猜测为 0.50。
  wrong: 用作是非判断时，它在 {wrong} 的行上出错；总是给出较常见的答案则为 {constant}。
  relative: 受检各行的均值为 {mean}，一半的误差小于实际值的 {relative}。
  mean: 受检各行的均值为 {mean}。
  constant: 不用模型时平均误差为 {miss}。
  constant_points: 不用模型时平均误差为 {miss} 个百分点。
  r2: 它解释了 {r2} 的变异。
  last_value: 沿用上一期的值，平均误差为 {last}。
  last_season: 沿用上一期的值，平均误差为 {last}；沿用上一季节周期的值，则为 {season}。
  lift: 它评分最高的 {share} 的行，实际发生率是平均水平的 {top} 倍；最低的 {low_share} 为 {bottom} 倍。
  rare: 它评分最高的 {share} 的行，“{name}”的发生率是平均水平的 {top} 倍
  total: 它预期的总数为 {expected}，实际为 {actual}。
  coverage: 其 {level} 预测区间的典型宽度为 {width}，实际覆盖率为 {share}。
  forecast_coverage: 在从 {count} 个起点出发的检验中，其 {level} 区间的实际覆盖率为 {share}。
  basis:
    nested: 在 {count} 行上测得，预测每一行的模型在选择和拟合时都未用到该行。
    own: 在 {count} 行上测得，每一行都未参与相应的拟合。但选出模型的正是这些行，因此结果偏于乐观。
    alone: 在 {count} 行上测得，每一行都未参与相应的拟合。
  rate: 折合每单位“{exposure}”为 {rate}。
  lowest: 评分最低的 {low_share} 为 {bottom} 倍。
  auc_of_exposure: 其 AUC 为 {auc}，而仅按“{exposure}”排序为 {constant}。
  auc_with_exposure: 其中一部分仅来自“{exposure}”。
caution:
  unexplained: <b>它只解释了 {r2} 的变异，</b>因此更适合说明平均水平，而不是单独一行。
  explains_none: <b>在受检的行上，它没有解释任何变异，</b>因此不要依靠它来预测单独一行。
  weak_ranking: <b>它区分事件与非事件的能力较弱，</b>因此更适合说明平均水平，而不是单独一行。
  like_these: 这些数字只适用于类似的数据。
  segments: <b>按“{column}”分组看，预测有系统偏差。</b>
  too_low: 预测偏低的有
  too_high: 预测偏高的有
  weakest_class: <b>它多半认不出“{label}”这一类，</b>只判对了其中 {right} 的行。
  new_groups: <b>对新的“{group}”，它的表现会更差。</b>上面的误差针对的是它见过的组。
  new_group_ratio: 对新的组，误差预计约为其 {ratio} 倍。
  steady_terms: 不过，有 {count} 项在至少 80% 的重复中都被保留。
  short_coverage: <b>它的区间可能过窄。</b>本应覆盖 {level} 实际值的区间只覆盖了 {share}，但检验次数太少，尚不能断定。
  unlisted_rivals: 对手也包括搜索时略过的模型，它们未被列出。
production:
  refit_pending: <b>它在本次数据上重新拟合的版本等待批准。</b>用 <code>parsimony approve</code> 将其投入使用，或用 <code>parsimony reject</code> 驳回。
  outcome: 按保存时的原样，该模型{outcome}。
effects:
  caption:
    expected: 各增量是按模型自身的预测算出的期望值。
    plots: <b>各列在其全部取值范围内的效应；越陡表示越强。</b>粗线对应中间 95% 的行，灰色条形表示各行的分布，条形越矮处曲线越不可靠。除非尾部需要更大的范围，各图的纵轴刻度相同。
    levels: <b>各类别的平均预测值。</b>最多列出最常见的 12 个，不足 5 行的不列。
    importance: <b>置换重要性：打乱某一列后{loss}上升多少；越长表示越不可少。</b>所含信息相同的几列，各自显得可能比单独使用时更大或更小。
    middle: <b>各列在其中间 95% 范围内的效应，纵轴刻度相同；越陡表示越强。</b>灰色条形表示各行的分布。
  title: 模型说明了什么
  intro: 每幅图表示把一列设为某个值、其余各列保持不变时的平均预测值。它们描述的是模型；在现实中改变该列未必有这样的效果。
  out_of_fold: 计算所用的行未参与拟合。
  per_unit: 概率均按一个单位的“{exposure}”计。
  one: 模型只依据“{name}”作出预测。
  alt: 平均预测值随 {name} 的变化
  importance: 各列有多重要
  unit:
    number: '{name} 的预测值'
    rate: 每单位 {exposure} 的 {name} 预测值
    binary: '{name} 为“{label}”的概率'
    successes: 单次试验的成功概率
    classes: '{name} 各类别的概率'
  subject:
    number: 预测值
    rate: 发生率
    binary: “{label}”的概率
    successes: 成功概率
    classes: “{label}”的概率
  shape:
    rises: 从 {at_first} 增至 {at_last} 时，{subject}由 {first} 升至 {last}。
    falls: 从 {at_first} 增至 {at_last} 时，{subject}由 {first} 降至 {last}。
    peaks: '{subject}在 {at_highest} 附近达到峰值 {highest}，在 {at_lowest} 处最低，为 {lowest}。'
    dips: '{subject}在 {at_lowest} 附近降至谷底 {lowest}，在 {at_highest} 处最高，为 {highest}。'
    varies: '{subject}在 {lowest} 与 {highest} 之间起伏。'
    levels: 取“{at_highest}”时{subject}为 {highest}，取“{at_lowest}”时为 {lowest}。
  lagged: 预测以此前的值为基础。
  time: 它反映趋势或季节性。
  grouping: 一行属于哪个组，会影响预测。
  rates: 发生率均按“{exposure}”为 1 的一行计。
  compressed: "{name}（尾部已压缩）"
  tail: 在行数很少的 {at} 处为 {mean}。
parameter:
  alpha: alpha（水平）
  beta: beta（趋势）
  gamma: gamma（季节）
  phi: phi（阻尼）
  power: Tweedie 幂参数
  extra_zeros: 额外零值的平均概率
loss:
  rmse: 均方根误差
  log_score: 对数得分
axis:
  cv_rmse: 交叉验证均方根误差
  rise: 损失的增量
  driver_share: 份额
  of_rows: 占行数
  actual: 实际
  expected: 预期
  actual_expected: 实际 / 预期
  lift: 提升度
  false_alarms: 被误报的非事件
  caught: 被检出的事件
candidates:
  apart: 其他类型的似然不能与这些一同排名，因此其信息准则留空。
worry:
  no-better-than-constant: 它可能毫无用处。
  small-gain: 它带来的改进小到无法证实。
  no-better-than-last-value: 朴素预报同样好。
  outside-confidence-set: 另有候选模型预测得更好。
  benchmark-ahead: 基准模型预测得更好。
  unstable-choice: 选择并不稳定。
  rules-disagree: 各规则意见不一。
  response-leak: 某个预测变量可能泄露了答案。
  same-rows: 丢失了不少行。
  lost-rows-differ: 丢失的行与其余的行不同。
  small-sample: 行数很少。
  dependent-rows: 各行并不独立。
  overdispersion: 计数的波动大于某个候选模型的假定。
  residual-spread: 有些预测远不如另一些可靠。
  residual-shape: 它的误差不符合其假定的规律。
  miscalibrated: 它在某些范围内有系统偏差。
  narrow-intervals: 它的区间过窄。
  influential-rows: 少数几行左右了结果。
  collinearity: 有些预测变量相互重叠。
  few-events: 可供学习的事件很少。
  misspecified: 它的假定与数据不符。
  singular-fit: 模型的某个部分得不到数据支持。
  separation: 某些结果完全由各列决定。
  short-series: 序列太短。
  known-in-advance: 它需要未来的值。
  assessment-incomplete: 对选择的检验不完整。
  biased-segment: 它对某些分组有系统偏差。
  kept-term: 它缺少另一条目要求保留的项。
  post-selection: 留出数据没有给出区间。
accuracy:
  title: 模型有多准
  basis:
    nested: 以下数字来自嵌套估计的外层折中的 {count} 行，预测每一行的模型在选择和拟合时都未用到该行。
    own: 以下数字来自 {count} 行，每一行都由未使用该行拟合的入选模型来预测。选出模型的正是这些行，因此结果很可能偏好。
    alone: 以下数字来自 {count} 行，每一行都由未使用该行拟合的模型来预测。
  model: 本模型
  constant: 常数预测
  coverage: <b>{level} 预测区间的实际覆盖率为 {share}</b>，在未参与区间校准的 {count} 行上测得。区间宽度的中位数为 {width}。
  coverage_of_counts: 当许多取值为零或较小的整数时，区间的覆盖率会高于标称值。
  confusion: 哪些类别容易混淆
  actual_class: 实际 ↓ / 判定 →
  right: 判对的比例
  bands: 实际值与预期值
  band: 分组
  highest: 最高
  lowest: 最低
  all: 全部
  within: 按“{column}”分组
  miss: 平均误差
  held: '{level} 覆盖率'
  too_low: 预测偏低
  too_high: 预测偏高
  suppressed: 有 {count} 个取值未列出。不足 {fewest} 行、不在最常见的 25 个之内，或是随机项的组名的取值均不列出。
  caption:
    confusion: 每一行按模型认为最可能的类别，统计某一实际类别的行数。带阴影的是判对的行数。
    bands: <b>按预测的发生率把各行分组。</b>模型校准良好时，实际与预期之比接近 1。提升度是各组的实际发生率与平均水平之比；它自上而下降得越多，模型的排序越好。
    segments: 实际值与预期值均为均值，二者应当接近。带标记的表示二者相差超过三个标准误。
    per_exposure: 二者均按每单位“{exposure}”计。
  to_expect: 它们就是在新数据上可以预期的表现。
  constant_rate: 恒定发生率
  of_exposure: 恒定发生率在“{exposure}”较大时给出较大的预测，因此它也能给各行排序。只有超出它的部分才归功于预测变量。
  mostly_zero: 多数取值为零时，一律预测为零的平均误差最小，因此应以提升度和总数来评判模型。
measure:
  mae:
    name: 平均绝对误差（MAE）
    is: 单位与响应变量相同。
  rmse:
    name: 均方根误差（RMSE）
    is: 单位同上，但大的误差分量更重。
  relative:
    name: 相对误差的中位数
    is: 一半的误差小于实际值的这一比例。
  r2:
    name: R²
    is: 相对于常数预测，平方误差减少的比例。
  auc:
    name: AUC
    is: 事件被排在非事件之前的频率。
  gini:
    name: 基尼系数
    is: AUC 的两倍减一；1 为完美。
  brier:
    name: 布里尔分数
    is: 概率的平方误差；0 为完美。
  wrong:
    name: 判错的比例
    is: 概率高于 50% 即判为事件。
  wrong_class:
    name: 判错的比例
    is: 以最可能的类别作为判定。
  log_loss:
    name: 对数损失
    is: 对自信的错误惩罚最重；0 为完美。
runner_up:
  title: 入选模型与次优模型的对照
  chosen: 入选模型
  other: 次优模型
  only: 独有的项
  shared: 共有的项
  none: 无
  why: 落选原因
scale:
  identity: 估计值的单位与“{name}”相同。
  log: 估计值以“{name}”均值的自然对数为尺度。
  log_response: 估计值以响应变量的自然对数 ln {name} 为尺度。预测值已换算回原单位。
  logit: 估计值以事件的对数几率为尺度。
  other: 估计值以 {link} 连接函数为尺度。
  classes: 估计值以各类别相对于“{label}”的对数几率为尺度。
  ordered: 估计值以落入更高类别的对数几率为尺度。名称中带竖线的是类别之间的阈值。
  zero_part: 零膨胀部分的估计值以额外零值的对数几率为尺度。
ratio:
  odds:
    title: 几率比
    range: 几率比的区间
    is: 某项每增加一个单位，几率就乘以其几率比。
  rate:
    title: 率比
    range: 率比的区间
    is: 某项每增加一个单位，发生率就乘以其率比。
  hazard:
    title: 风险比
    range: 风险比的区间
    is: 某项每增加一个单位，风险就乘以其风险比。
  percent:
    title: 变化率
    range: 变化率的区间
    is: 某项每增加一个单位，预测值就按所示的百分比变化。
model:
  references: 各类别均与所属因子的参照水平相比：
  reference: '{factor} 为“{level}”（{count} 行）'
  plain_intervals: 区间
  forms: 形式
  parameters: 其他估计值
  quasi_likelihood: 对数似然除以离散参数后为 {loglik}，k = {k}。
  caption:
    unconditional: 其标准误是无条件标准误，已考虑模型的不确定性，但只是近似值。
    plain_intervals: <b>配置中只有一个候选模型，未作任何选择，因此这些区间有效，</b>除非该模型本身是看过这些行之后才选定的。区间跨过零，表示效应的方向尚不能确定。
  errors:
    model: 标准误由模型本身给出。
variance:
  title: 各组的差异有多大
  group: 分组
  levels: '{count} 组'
  sd: 标准差
  correlations: 相关系数
  caption: 方差分量：各组自身的系数通常偏离共同系数多远，尺度与估计值相同。
expect:
  groups:
    new: 该误差针对模型未见过的新组。对已知的组，误差很可能更小。
    known: 该误差针对已知组的新增行。对新的组，误差很可能更大。
data:
  response:
    classes: “{name}”，若干类别之一。
  ordered: 各类别有先后顺序。
decision:
  quasi: 各似然均除以同一个离散参数 {dispersion}，它取自最大的候选模型。
  start_up: 另有 {count} 行只用于序列的起始，不计入似然。
criterion:
  qaic: QAIC
  qaicc: QAICc
loss_is:
  log_score: 对数得分评价整个预测分布。它可以为负，只有模型之间的差值才有意义。
review:
  fairness:
    here: 配置所指定各列的每个取值内的误差与校准情况。
plot:
  roc: <b>ROC 曲线：每个阈值能检出多少，代价又是多少。</b>越靠近左上角越好；对角线相当于随机排序。
  by_class: <b>各类别的校准：实际出现的频率与预测的概率，</b>最多画出六类。各线靠近对角线为好。
held:
  in_force: <b>在用模型：本次运行之前拟合的“{serving}”。</b>本次运行拟合的模型均未投入使用，签署本报告也不会使其投入使用。
  section: <b>本次运行已被暂扣。</b>本节描述的是在可疑数据上拟合的模型，而不是在用模型。
  label: 暂扣
  loss: 在这批数据的 {count} 行上，在用模型{outcome}。
  scattered: 至多有 {count} 行是新增或改动过的。即使按最好的情况估计，在用模型{outcome}。
  restated: 原有各行的值已改变。在 {count} 个非新增的行上，在用模型现在{outcome}。
  check: 请检查响应变量的编码和各列的单位。
outcome:
  squared_error: 对“{name}”的误差为 {loss}（均方根），而预期误差为 {expected}
  absolute_error: 对“{name}”的平均误差为 {loss}，而预期误差为 {expected}
  other: 的误差得分（{measure}，越低越好）为 {loss}，而预期为 {expected}
headline:
  mae: 平均误差
  points: 平均误差（百分点）
  auc: AUC
  lift: 评分最高各行的提升度
  right: 判对的比例
