# The report's own words in Simplified Chinese: the same keys and placeholders as en.yaml.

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

verdict:
  clear_lead: 明显领先
  clear_lead_unsteady: 在这批数据上明显领先，但并不稳定
  not_separable: 难以区分，故选最简单者
  not_separable_tie: 与同等规模的对手难以区分，故选得分较好者
  not_separable_by_bic: 难以区分，故选最受支持者
  not_separable_from_rivals: 与最接近的对手难以区分
  only_candidate: 只有一个候选模型，无从比较
  not_shown_better: 未能证明优于常数预测
  held: 已暂扣：数据可疑，在用模型保持不变
  no_better_than_constant: 不优于常数预测
  refused: 已拒绝
  outscored: 按规则入选，但它并不是预测最好的模型

front:
  response: 响应变量
  data: 数据
  no_data: {fits: 事先拟合好的模型, spec: 未读取}
  rows: 行数
  rows_selected: 读入 {read}，使用 {used}
  held_out: 留出 {count}
  rows_refused: 读入 {read}
  owner: 负责人
  run: 运行
  chosen: 入选模型：<b>{name}</b>
  why: 入选理由
  leaders: 领先的候选模型
  caption:
    lead: <b>领先的候选模型，参数个数（k）少的在前；越靠左越好。</b>
    delta: "{criterion} 权衡拟合程度与模型大小；其阴影区间包含与最优者相差不到 {cutoff} 的模型。"
    not_binding: "{criterion} 仅供参考，在此不起决定作用。"
    cv: "{loss}依据未参与拟合的行给候选模型排序。横线表示偶然因素可使其变动的幅度（一个标准误），阴影止于最优者之上同样的幅度处。"
    optimism: 搜索找到的模型得分偏于乐观，因此其得分已相应调高。
  expect: 新数据上的预期误差
  checks: {broken: 未通过的检查, found: 有发现的检查, passed: 通过的检查, not_run: 未执行的检查}
  tried: 尝试的候选模型
  failed: 失败的候选模型
  more_findings: 另有 {count} 条，见“检查与发现”。
  to_put_right: 需要纠正的问题
  refusal: 若无视上述问题强行比较，结果看似可靠，实则有误，因此不予报告。请更正数据或配置后重新运行。
  skipped: 另略去 {count} 行

goal: {predict: 预测, explain: 解释}
rule:
  only: 它是唯一能够评分的候选模型。
  only_allowed: 其余均为基准模型，只参与评分，不会入选。
  tie: 在同样简单的模型中，它得分最好。
  estimator: 没有公式模型与最优者的差距在一倍标准误之内，而在做到这一点的估计器中它排在首位。
  both_bands: 在 {criterion} 和交叉验证两方面都接近最优的候选模型中，它最简单。
  delta: 在 {criterion} 接近最优的候选模型中，它最简单。
  one_se: 在交叉验证损失与最优者相差不超过一个标准误的候选模型中，它最简单。
  paired_se: 逐折比较时，在交叉验证无法与最优者区分的候选模型中，它最简单。
  bic: 它的 BIC 权重最高，即在这些候选模型中最受数据支持。
  only_estimator: 没有公式模型与它的差距在一倍标准误之内。
because:
  goal: 建模目标是{goal}。
  decide_by: 配置指定了起决定作用的规则。
  bands_apart: 没有候选模型同时落在两个区间内，因此由交叉验证决定。
  criteria_do_not_bind: AIC 和 BIC 的前提假设在此不成立，因此由交叉验证决定。
  no_criteria: 所有候选模型都没有似然，因此由交叉验证决定。
  no_cv: 由于没有交叉验证，由信息准则决定。
distance:
  level: 其交叉验证{loss}与得分最好的“{leader}”持平。
  behind: 其交叉验证{loss}比得分最好的“{leader}”高 {gap}。
  flattered: 这一得分偏于乐观，因为选出它的正是同一批行。
  criterion_best: 它的 {criterion} 最低；其预测效果未经检验。
  criterion_behind: 它的 {criterion} 比得分最好的“{best}”高 {delta}；其预测效果未经检验。
  lowest: 其交叉验证{loss}是所有候选模型中最低的。
caution:
  held: <b>数据可疑。</b>请更正后重新运行，或确认这一变化属实。本页关于预测因素和模型选择的内容都基于这些数据。
  rivals: 接近的对手有可能更好：数据无法区分它们，并不表示它们同样好。
  general: 各项检查均未提出警告，但它只是已尝试的候选模型中最好的，且只适用于类似的数据。
expect:
  ahead: 该误差针对提前 {count} 步的预测，此前的值视为已知。
  nested: 在未参与选择的行上，{loss}为 {value}。
  constant: 常数预测为 {constant}。
  last_value: 沿用上一期的值为 {last}。
  held: 在 {count} 行留出数据上，{loss}为 {value}。
  none: 没有来自未参与选择的行的估计。下面的得分对入选模型偏于乐观。
sure:
  stability: 用一半数据重复选择 {count} 次，其中 {share} 选中同一模型。
  dissent: 另有 {count} 条规则会作出不同的选择。
  no_rival: 损失的阴影区间内的其他模型，或在更灵敏的检验中落后，或只是在它之上添加了项。

step:
  switch: 准则
  delta: Δ 规则
  one_se: 一倍标准误
  paired_se: 配对标准误
  bic: BIC
  choice: 最终选择
decision:
  title: 决策过程
  intro: 规则是事先确定的，建模目标是{goal}。每条规则各选出一个候选模型，但不作投票：由最后一步说明以哪条规则为准。“最简单”指参数个数 k 最少。
  estimators: 估计器被视为比任何公式模型都复杂；估计器之间以损失最低者为先，除非网格被声明为由简到繁排列。
  step: 步骤
  numbers: 结果
  pick: 所选模型
  differs: 不一致
  switch:
    aic: 共 {n} 行，参数最多 {k} 个，每个参数 {ratio} 行，不低于 {threshold}，因此采用 {name}。
    aicc: 共 {n} 行，参数最多 {k} 个，每个参数 {ratio} 行，低于 {threshold}，因此采用小样本形式 {name}。
  delta: "{criterion} 最低的是“{best}”，为 {value}。高出不到 {cutoff} 的 Δ 区间内有 {inside} 个候选模型。本规则选其中最简单者。"
  one_se: 交叉验证损失最低的是“{leader}”，为 {loss}，标准误为 {se}。上限为 {limit} 的一倍标准误区间内有 {inside} 个候选模型。本规则选其中最简单者。
  paired_se: 在该区间内与领先者逐折比较，有 {inside} 个候选模型的差距不超过差距自身的标准误。
  paired_gap: 其中最简单者落后 {gap}。
  paired_leader: 其中最简单者就是领先者本身。
  paired_level: 其中最简单者与领先者得分相同。
  bic:
    equal: 在先验相等时，最高的 BIC 权重为 {weight}。
    path: 该规则在参与竞争的模型中选出 BIC 最低者（计入先验）。
    stated: 按配置给出的先验，最高的 BIC 权重为 {weight}。
  inside_both: 有 {count} 个候选模型同时落在两个区间内。
  rivals: 数据无法把它与另外 {count} 个区分开。
  no_criteria: 未应用：所有候选模型都没有似然。
  no_cv: 未应用：没有进行交叉验证。
  leading_only: 图中只画出领先的候选模型，而非全部 {count} 个。
  one_ranked: 只有一个候选模型的似然可供排名，因此该规则无从比较。

data:
  title: 数据
  from_fits: 本报告比较的是事先拟合好的模型。它们所用的行和响应值已根据拟合结果本身加以核对；没有读取数据表，因此未作交叉验证。
  source: 来源
  read_as: 读取为
  response:
    number: “{name}”，数值。
    binary: “{name}”，有两个取值，其中“{event}”为事件。
    two_valued: “{name}”，有两个取值。
    successes: “{name}”，若干次试验中的成功次数。
  mean: 在所用的全部行上，均值为 {mean}。
  event_share: 事件占各行的 {share}。
  cv: 交叉验证
  repeats: 共重复划分 {count} 次。
  loss: 所有候选模型使用相同的折，并按{loss}评分。
  none_lost: 没有丢失任何行。
  same_rows: 每个候选模型都在相同的 {count} 行上拟合和评分。
  where_rows_went: 各行的去向
  affected: 涉及行数
  read: 读入
  held_out: 作为留出数据
  used: {selected: 所有候选模型共同使用, refused: 剩余}
  counted_once: 同一行可能涉及多个原因。最后一列只按其第一个原因计一次。
  columns: 各列的读取方式
  column: 列
  plain_columns: 其他 {count} 列
  missing: 缺失
  notes: 说明
  kind: {number: 数值, label: 类别, date: 日期}
  levels: "{count} 个类别"
  header: 源数据中的列名为“{header}”。
  folds: 折的划分
  fold: 第 {number} 折
  test_groups: 测试 {count} 组
  caption:
    time: <b>时间从左向右推进。</b>每个深色时段都由它之前的灰色时段来预测，从不使用更晚的行。
    group: <b>每一折的训练行（灰色）和测试行（深色）。</b>任何一组都不会同时出现在两侧。
  in_source: 数据源中的行
  skipped:
    total: 合计与小计
    note: 注释及对各列的说明
    header: 重复的表头
    empty: 空行
    listed: 列在 <code>data.skip_rows</code> 中的行
role:
  response: 响应变量。
  exposure: 暴露量。
  trials: 试验次数。
  weights: 行权重。
  id: 行标识。
  group: 分组列。
  time: 时间列。
  fold: 现成的折。
lost:
  missing: “{column}”缺失
  not_finite: “{column}”不是有限数值
  lag_start: “{column}”在序列开头没有更早的值
  lag_gap: “{column}”落在时间的空缺上
  zero_weight: “{column}”为零，该行没有权重
  holdout_gap: 作为留出数据之前的间隔
  others: 其他 {count} 个原因
  not_started: 序列尚未开始，“{column}”为空
  closed: “{column}”落在序列通常不营业的时间
  repeated_hour: “{column}”落在调整时钟时重复的那一小时
  outlier: “{column}”远离所有可比的值
  incomplete: 最后一期的“{column}”似乎不完整
scheme:
  kfold: 将各行随机分为 {folds} 折。
  stratified: 将各行随机分为 {folds} 折，各折的响应值构成相同。
  group: 分为 {folds} 折，每组保持完整。
  time: 分为 {folds} 个时段，每个时段由更早的行来预测。
  loo: 共 {folds} 折，每折留出一行。
  column: 使用数据中现成的 {folds} 折。
unit: {rows: 单行, groups: 整组, time: 连续时段}

search:
  guided: 用引导式搜索在各项之中进行了选择。
  path: 沿路径拟合了带惩罚的模型，路径上的每一步都参与竞争。
  tuned: 在给定范围内搜索了估计器的设置。
  subsets: 搜索了各项的所有允许的子集。
  forward: 逐步搜索每次加入一项。
  backward: 逐步搜索每次剔除一项。
  both: 逐步搜索每次加入或剔除一项。
candidates:
  title: 候选模型及落选原因
  counts: 共评估 {evaluated} 个模型，其中 {candidates} 个参与比较，{cross_validated} 个经过交叉验证。
  all_scored: 全部 {count} 个候选模型都经过拟合和交叉验证。
  screened: 全部交叉验证会超出预算，因此先按信息准则筛选；入围名单包含 Δ 区间内最简单的模型、BIC 所选的模型以及每种规模下最好的模型。
  order: 按 {criterion} 由优到劣排列，各列均为越低越好。
  order_cv: 按交叉验证损失由低到高排列。
  path: 带惩罚的路径只列出领先的几步。
  shown: 已评分的 {count} 个模型中，下表列出 {shown} 个，含每条规则所选的模型；decision.json 列出 {kept} 个。
  candidate: 候选模型
  delta: Δ
  cv: 交叉验证损失 ± 标准误
  chosen: 入选。
  padding: 它只是在“{better}”上添加了无用的项。
  inside: 加粗并带阴影的数值落在相应区间内。
  bands: Δ 小于 2 表示与最优者难以区分，2 至 4 表示较弱但仍是对手，4 至 10 表示明显较差，大于 10 表示可以排除。
  failed: 失败的候选模型
  cause: 无法参与比较的原因
  unknown_importance: 以下各项所得的支持未知，因为含有它们的模型全部失败：
  no_weights: 这里不给出权重，因为仅在路径上的少数模型之间计算权重会夸大胜出者所得的支持。
  optimism: 它是由搜索或网格在同一批行上找到的，因此其损失中已计入 {amount} 的乐观偏差。
  parts: 它是以下模型的平均：
  more_failed: 另有 {count} 个失败。
  evidence: 证据权重
  caption:
    weights: <b>支持度如何分配；越长越好。</b>每种权重在所有参与排名的候选模型上合计为 100%。BIC 更偏向小模型。
    importance: <b>包含各项的子集的 Akaike 权重之和；越长表示越能肯定它有效应。</b>即使是无用的项，也常会得到四分之一或更多。得到充分支持的项，对预测的影响仍可能很小。
    listed_importance: <b>包含各项的候选模型的 Akaike 权重之和；越长表示较好的候选模型含有它。</b>出现在更多候选模型中的项会得到更多权重。得到充分支持的项，对预测的影响仍可能很小。
  root: 交叉验证损失为均方误差，首页给出的是它的平方根。
  separated: 它用 Firth 惩罚拟合，没有信息准则。

trust:
  title: 选择的可信程度
  nested: 入选模型自身的得分偏于乐观，因为选出它的正是同一批行。因此，整个流程（包括搜索和规则）在 {count} 个外层折中重复执行，每次都在未见过的行上评分。
  beats: 它优于常数预测：损失低 {gain}。
  does_not_beat: <b>这些折未能证明它优于常数预测</b>，相对于常数预测的改进为 {gain}。
  no_estimate: 本次运行没有在未参与选择的行上作出估计。入选模型自身的交叉验证得分很可能偏好，因为选出它的正是同一批行。
  holdout:
    rows: 在任何学习之前，先留出了 {count} 行。
    groups: 在任何学习之前，先按整组留出了 {count} 行。
    time: 在任何学习之前，先留出了时间最晚的 {count} 行。
  holdout_loss: 入选模型在这些行上只评分一次，损失为 {loss}。
  holdout_constant: 常数预测在这些行上的损失为 {constant}。
  lead: 领先是否真实？
  confidence: "{level} 模型置信集保留那些不能排除为最佳预测模型的候选者。若某个候选者稳定地落后于与它相近的模型，即使它与最佳者的差距很小，也可能被排除。以{unit}为单位重抽样，受检验的 {tested} 个中保留了 {members} 个。"
  chosen_in: 入选模型在其中。
  chosen_out: <b>入选模型不在其中。</b>
  best: 最优
  in_set: 在置信集内
  out_of_set: 已排除
  stability: 换一批数据会得到同样的选择吗？
  half_samples: 以{unit}为单位不放回地抽取 {count} 个半样本并重复选择，其中 {share} 选中同一模型。一半数据所能支持的项少于全部数据，因此这些比例偏向较简单的模型。
  averaging: 模型平均会更好吗？
  averaged: 对合计占 Akaike 权重 {covered} 的 {count} 个模型，按该权重对其预测值取平均。
  averaged_path: 对参与竞争的 {count} 个领先模型，按其 Akaike 权重对预测值取平均。
  shuffles: 仅打乱一次时与常数预测的比较难分高下，因此共打乱了 {count} 次。
  average_better: <b>平均后的预测优于单一模型</b>，在相同的外层折上改进 {gain}。
  average_no_better: 平均后的预测并不明显优于单一模型，在相同的外层折上改进为 {gain}（负数表示变差）。
  average_unscored: 未将平均后的预测与单一模型作比较。
  average_same: 平均后的预测与单一模型相同。
  is_constant: 它的预测与常数预测相同。
  budget: 本项评估的预算为 {allowed} 次拟合，实际使用 {spent} 次。
  over_budget: 本项评估已是最小规模，共拟合 {spent} 次，预算为 {allowed} 次。
  caption:
    estimates: <b>损失及两侧各一个标准误；越靠左越好。</b>做计划时应依据未见过的行上的数字，而不是模型自身的得分。
    gaps: <b>逐折比较时，各候选模型在交叉验证中落后最优者多少；越靠左越好。</b>横线触及零，表示差距在一个标准误之内。
    models: <b>各模型被选中的频率。</b>只有一根长条，表示选择稳定。
    terms: <b>被选中的模型包含各项的频率。</b>即使模型不稳定，某一项也可能是稳定的。
series:
  own: 入选模型自身的得分
  nested: 整个流程，在未见过的行上
  averaged: 模型平均，在未见过的行上
  holdout: 入选模型，在留出数据上
  last_value: 沿用上一期的值
  constant: 常数预测

model:
  title: 入选模型
  name: 名称
  formula: 公式
  kind: 类型
  fit: 拟合
  likelihood: 对数似然为 {loglik}，k = {k}。
  dispersion: 离散参数为 {dispersion}。
  refitted: 用 statsmodels 再次拟合，结果一致。
  smooths: 曲线
  smooths_are: 有效自由度（1 表示直线）：
  coefficients: 系数
  intervals: 来自留出数据的区间
  diagnostics: 拟合得如何
  caption:
    coefficients: 这些行也参与了模型的选择，因此估计值没有有效的区间或 p 值，且可能夸大效应。
    standardised: 条形表示相应列每变动一个标准差的效应，便于比较大小。
    averaged: 平均估计值仅供比较；计算时，模型中不含的项按零计。
    use_holdout: 在配置中设置 <code>holdout</code> 即可得到区间。
    intervals: <b>入选模型仅在 {count} 行留出数据上重新拟合的结果，预测不使用这些估计值。</b>这些行未参与选择，因此区间和 p 值有效。区间跨过零，表示效应的方向尚不能确定。
    serving: <b>预测所用的估计值，</b>即“{serving}”的估计值，尺度取决于它自己的连接函数。
    deployed: <b>预测所用的估计值。</b>
    not_in_force: <b>预测不使用这些估计值，</b>因为这一拟合未投入使用。
    without_holdout: <b>预测不使用这些估计值，</b>它们不含留出数据。实际使用的估计值见该次运行的 <code>model.json</code>。
    with_holdout: 它们来自全部 {count} 行，包括留出数据。
  errors:
    robust: 标准误已考虑方差不齐。
    clustered: 标准误按组聚类。
    serial: 标准误已考虑时间上的相关。
  takeuchi: Takeuchi 惩罚项
  takeuchi_is: 为 {value}，而 k = {k}。AIC 假定模型近似正确，此时两者应当接近。
  events: 每个参数的事件数
  events_are: "{value}。少于约 10 个时，估计值不稳定。"
  inflation: 共线性
  inflation_is: 最大的方差膨胀因子（与其他项无关时为 1）：
  valued: “{name}”{value}
  influence: 强影响行
  influence_is: 最大的 Cook 距离（按在数据中的位置）：
  row: 第 {row} 行（{value}）
  influence_limit: 超过 {limit} 的行值得查看。
  not_in_force: <b>预测来自现行模型“{serving}”，而不是本次运行对入选模型的拟合。</b>
  no_serving_coefficients: 本记录不含现行模型的系数。
  serving_coefficients: 现行模型的系数
  this_fit: 本次运行对入选模型的拟合
  other_coefficients: 未投入使用的系数
  with_holdout: 加入留出数据后保留的项
  on_choice_rows: 二者均针对选出该模型的行，不含留出数据。
  separated: 某些行的结果完全由各列决定，因此用 Firth 惩罚使估计值保持有限。

production:
  title: 在用模型
  action:
    first: “{serving}”投入使用。
    keep: <b>“{serving}”继续使用。</b>
    hold: <b>本次运行已暂扣，“{serving}”原样继续使用。</b>
    replace: <b>“{serving}”取代“{previous}”投入使用。</b>
  pending: <b>“{pending}”等待批准。</b>用 <code>parsimony approve</code> 将其投入使用，或用 <code>parsimony reject</code> 驳回。
  test: 本次所选模型与在用模型的比较
  gain: 改进
  needed: 须超过
  standard_errors: "{margin} 个标准误"
  same_rows: 两个模型都在本次运行的行上拟合，并在本次的折上评分。
  changes: 自上次运行以来的变化
  previous: 上次运行
  unchanged: 未变。
  data_changed: 已变化。上次运行使用 {before} 行，本次使用 {now} 行。
  gone: “{column}”的以下类别已消失：
  keys_changed: 以下配置项有变：
  choice_changed: 规则上次选出“{before}”，本次选出“{now}”。
  new_rows: 原模型在新增行上的表现
  basis:
    later: 数据中有 {count} 行晚于原在用模型见过的所有行。
    appended: 自原在用模型拟合以来，数据新增了 {count} 行。
    all: 无法区分新旧行，因此使用了全部 {count} 行，原在用模型可能见过其中一部分。
  scored: 按保存时的原样，该模型在这些行上的损失为 {loss}。
  expected: 上次运行给出的预期值为 {expected}。
  drift: 漂移
  drifted: 已漂移
  some_drifted: 自上次运行以来，以下各列发生了漂移：
  none_drifted: 自上次运行以来，没有任何列发生漂移。
  history: 历次运行
  run_utc: 运行（UTC）
  run:
    first: “{serving}”投入使用
    keep: 沿用“{serving}”
    hold: 已暂扣，沿用“{serving}”
    overruled: 选出“{chosen}”，沿用“{serving}”
    replace: 改用“{serving}”
    refused: 已拒绝
  caption:
    drift: <b>各列的分布移动了多少；越短越稳定。</b>按惯例，指数低于 0.1 为小，高于 0.25 为大。
    history: <b>各次运行所选模型的损失，本次列在最后；越靠左越好。</b>每次运行的数据不同，因此变化既可能来自模型，也可能来自数据。

level: {refusal: 拒绝, warning: 警告, note: 提示}
state: {broken: 未通过, found: 有发现, passed: 通过, not_run: 未执行}
checks:
  title: 检查与发现
  findings: 发现（由重到轻）
  no_findings: 各项检查均无发现。
  all: 全部检查
  intro: 未执行的检查或是不适用，或是尚未进行到，并不表示通过。
check:
  same-rows: 丢失的行
  same-response: 响应变量一致性
  untransformed-response: 响应变量的变换
  response-leak: 响应变量泄漏
  common-support: 似然的类型
  not-likelihood: 没有似然的拟合
  post-selection: 选择之后的区间
  missing-column: 所需的列
  mixed-column: 数值中的文本
  label-looks-missing: 形似缺失值的类别
  similar-labels: 相近的类别
  zero-padded: 被读作数值的代码
  totals-row: 合计行
  date-serial: 被读作数值的日期
  encoding-guessed: 文本编码
  rows-skipped: 略去的行
  ragged-rows: 各行的字段数
  files-differ: 各文件的列
  id-as-predictor: 标识列用作预测变量
  duplicate-id: 重复的标识
  duplicate-time: 重复的时间
  negative-size: 负的权重或暴露量
  data-contract: 数据约定
  unusable-data: 数据可否读取
  lost-rows-differ: 丢失的行与保留的行
  filled: 填补的缺失值与合并的类别
  small-sample: 样本量
  duplicate-model: 重复的模型
  response-support: 响应值与分布族
  too-few-rows: 各模型所需的行数
  separation: 完全分离
  perfect-fit: 完全精确的拟合
  not-converged: 收敛情况
  no-candidate: 可用的候选模型
  cv-failed: 各折的评分
  aliased: 冗余的列
  unseen-level: 折中未见的类别
  separated-fold: 折内的完全分离
  screened: 交叉验证前的筛选
  criteria-apart: 似然的可比性
  dependent-rows: 各行的独立性
  overdispersion: 过度离散
  benchmark-ahead: 与基准模型相比
  rules-disagree: 各规则的一致性
  useless-term: 含无用项的候选模型
  no-better-than-constant: 与常数预测相比
  small-gain: 改进的幅度
  no-better-than-last-value: 与上一期的值相比
  unstable-choice: 选择的稳定性
  outside-confidence-set: 模型置信集
  assessment-incomplete: 评估的完整性
  residual-spread: 残差的离散程度
  residual-shape: 残差的形状
  miscalibrated: 校准
  influential-rows: 强影响行
  collinearity: 共线性
  few-events: 每个参数的事件数
  misspecified: 模型设定
  keeps-rows: 模型的保存
  singular-fit: 边界上的估计
  many-levels: 水平很多的因子
  rare-reference: 参照水平的样本量
  series-gaps: 序列中的缺口
  short-series: 序列长度
  known-in-advance: 预先已知的预测变量
  narrow-intervals: 区间的覆盖率
  segment-failed: 按“by”分别建立的模型
  refitted: 未达最大值的拟合
  biased-segment: 报告各分组内的偏差
  kept-term: 必须保留的项

limits:
  title: 局限
  among: 选择只在 {count} 个候选模型之间进行。更好的模型也许从未被提出。
  ahead: 该模型使用了滞后项，这里的所有评分都是依据此前的实际值提前 {count} 步预测的结果。预测得更远时误差会更大。
  like_these: 这些得分适用于类似的数据，不能说明其他总体或已经改变的过程。
  causes: 有助于预测的项未必是原因，未入选的项也可能仍有效应。
  no_cv: 未作交叉验证，因此排名完全依赖于似然的假设。
  independent: 各行被视为相互独立。如果它们按组或按时间相互关联，得分可能偏于乐观。
  lost: 部分行因含缺失值或无法使用的值而被剔除。如果这些行与其余的行不同，模型会有偏差。
  filled: 缺失值以典型值加缺失标志填补。模型假定今后数据缺失的原因与以往相同。
  screened: 只有入围的模型经过交叉验证。被信息准则筛除的候选模型有可能预测得更好。
  stepwise: 逐步搜索只沿一条路径进行，可能错过最优子集。
  se: 各折共用训练行，因此交叉验证的标准误只能作参考，不是正式的检验。

reproduce:
  title: 复现本次运行
  intro: 本报告的每个数字都来自 <code>decision.json</code>，该文件已附在 PDF 中。给定本次运行的文件夹，<code>parsimony verify RUN</code> 会重新计算决策并指出任何差异，<code>parsimony report RUN --out DIR</code> 会重新生成本报告。
  fits: 本报告的每个数字都来自本次运行的记录，该记录以 <code>decision.json</code> 附在 PDF 中。如需复现，请把相同的拟合结果再次传给 <code>compare</code>。
  flow_run: Prefect 流程运行
  data_fingerprint: 数据指纹
  spec_fingerprint: 配置指纹
  seed: 随机种子
  versions: 版本
  spec: 配置
  defaults: 取默认值的配置项已略去，过长的部分已截断。完整配置见 decision.json。
signoff:
  title: 签署
  statement: 本人已阅读运行 {run} 的报告，包括其中的发现与局限。就预定用途而言，对“{chosen}”的意见是：
  accepted: 同意
  conditions: 有条件同意
  rejected: 不同意
  name: 姓名
  signature: 签名
  date: 日期
  reviewer: 审核人
  remarks: 附加条件
  held: 本人已阅读运行 {run} 的报告，该运行因数据可疑而被暂扣。<b>签署不会使任何模型投入使用：</b>本次运行之前拟合的“{serving}”继续使用。本人的意见是：
  data_wrong: 数据须更正
  data_right: 数据的变化属实

review:
  title: 附录：供模型风险审查参考
  intro: 下表把本记录与 SR 26-2（美国银行监管机构的模型风险管理指引）和 TRIPOD+AI（临床预测模型报告指南）的若干主题相对照，指明应查看何处。它不是完整的核对清单，是否满足二者的要求须由人来判断。
  topic: 主题
  here: 本报告提供的内容
  yours: 须由人补充的内容
  nothing: 本次运行未提供。
  purpose:
    topic: 目的与用途
    asked_by: SR 26-2、TRIPOD+AI
    here: 配置中写明的目的，见第一页。
    yours: 预定的用途、使用者和适用总体，以及对模型的依赖程度。
  data:
    topic: 数据、样本量与缺失值
    asked_by: SR 26-2、TRIPOD+AI
    here: 数据来源、读取方式和每一丢失行的去向。
    yours: 数据如何采集和定义，为何数量充足且能代表预定用途。
  method:
    topic: 开发过程与概念合理性
    asked_by: SR 26-2、TRIPOD+AI
    here: 各备选模型、规则及相应数字。
    yours: 这些候选模型和预测变量在专业上为何合理，各变量在使用时是否已知。
  specification:
    topic: 模型及其局限
    asked_by: SR 26-2、TRIPOD+AI
    here: 模型的形式、拟合情况和一般性局限。
    yours: 对本用途重要的局限，以及相应的控制措施。
  performance:
    topic: 性能与结果分析
    asked_by: SR 26-2、TRIPOD+AI
    here: 同一数据中未见过的行上的误差。
    yours: 用外部数据或实际结果所作的检验，以及可接受的误差水平。
  fairness:
    topic: 公平性
    asked_by: TRIPOD+AI
    yours: 模型在受影响的各人群中的表现。
  monitoring:
    topic: 持续监测
    asked_by: SR 26-2
    here: 自上次运行以来的变化、漂移和新增行上的误差。
    yours: 监测计划，包括阈值和负责处置的人员。
  governance:
    topic: 治理与公开
    asked_by: SR 26-2、TRIPOD+AI
    here: 各项检查、软件版本和复现方法。
    yours: 有效质询和模型清单登记；若为研究，还需伦理、资助、方案和数据获取方式。

glossary:
  title: 附录：术语
  k: {term: k, is: 模型从数据中估计的参数个数；如有离散参数，也计算在内。}
  criteria:
    term: AIC、AICc、BIC
    is: 奖励拟合、惩罚参数个数的得分，越低越好。只有在相同的行上得到的差值才有意义。候选模型的 Δ 是它与最优者的差距。
  weight:
    term: Akaike 权重
    is: 某候选模型在所比较的模型中所占的支持份额，由 Δ 算出。BIC 权重是按 BIC 算出的同类份额。
  cv:
    term: 交叉验证
    is: 把各行分成若干“折”，每一折都由未使用该折拟合的模型来预测。
  loss: {term: 损失, is: 预测值与实际结果相差多远，越低越好。}
  se: {term: 标准误, is: 一个数字因偶然因素而波动的幅度。它写在 ± 号之后，并决定显示几位数字。}
  constant: {term: 常数预测, is: 不用任何预测变量、对每一行都给出相同的预测；任何有用的模型都应胜过它。}

criterion: {aic: AIC, aicc: AICc, bic: BIC}
family:
  gaussian: 正态分布
  lognormal: 对数正态分布
  gamma: 伽马分布
  inverse_gaussian: 逆高斯分布
  binomial: 二项分布
  poisson: 泊松分布
  negative_binomial: 负二项分布
loss:
  squared_error: 均方误差
  absolute_error: 平均绝对误差
  log_loss: 对数损失
  brier: 布里尔分数
  poisson_deviance: 泊松偏差
  gamma_deviance: 伽马偏差
  auc: 1 − AUC
loss_is:
  squared_error: 均方误差的单位是响应变量单位的平方。其平方根即均方根误差（RMSE），大的误差在其中分量更重，因此在相同的行上它大于平均误差。
  absolute_error: 平均绝对误差是误差的平均大小，单位与响应变量相同。
  log_loss: 对数损失评价预测的概率，对自信的错误惩罚最重。均等地猜测，两种结果时得分为 0.69，三种时为 1.10，结果越多得分越高。
  brier: 布里尔分数是预测概率的均方误差。对二值的响应变量，抛硬币的得分为 0.25。
  poisson_deviance: 泊松偏差适用于计数，期望计数越大，容许的误差也越大。
  gamma_deviance: 伽马偏差按误差相对于预测值的比例来评价。
  auc: 1 − AUC 是事件被排在非事件之后的频率。随机猜测的得分为 0.5。

axis:
  delta: "{criterion} 高出最优者"
  delta_compressed: "{criterion} 高出最优者（10 以上的刻度经压缩）"
  cv: 交叉验证损失
  cv_of: 交叉验证{loss}
  k: 参数个数 k
  k_or_estimator: 参数个数 k（没有 k 的模型位于最右侧）
  position: 在候选模型列表中的位置
  folds: 训练行数 / 测试行数
  weight: Akaike 权重
  bic_weight: BIC 权重
  importance: 该项所得的支持
  gap: 损失高出最优者
  chosen_in: 占半样本的比例
  estimate: 估计值
  averaged: 平均估计值
  standardised: 每个标准差的效应
  low: "{level} 下限"
  high: "{level} 上限"
  p_value: p 值
  drift: 群体稳定性指数
  rows: 行数
  predicted: 预测值
  observed: 观测值
  fitted: 拟合值
  residual: 标准化残差
  normal: 正态分位数
  quantile_residual: 分位数残差
  holdout_estimate: 留出数据上的估计
key:
  others: 其他
  delta_band: Δ 区间
  one_se_band: 一倍标准误区间
  beyond: 超出刻度
  observed: 观测值（分箱）
plot:
  criteria: <b>信息准则与复杂度；越低越好。</b>区间内是该准则难以区分的模型。
  losses: <b>交叉验证损失与复杂度；越低越好。</b>竖线（如有）向两侧各延伸一个标准误。
  curves: <b>拟合曲线，入选模型列在最前、线条最粗。</b>好的曲线顺应各点的走势，而不追逐每一个点。
  calibration: <b>观测值与预测值（按行分箱）。</b>各点靠近对角线为好。
  residuals: <b>残差的均值与离散程度（按行分箱）。</b>各点靠近零、竖线长短均匀为好。
  quantiles: <b>残差的形状与该分布族的预期相对照。</b>各点靠近对角线为好。
