# Forecasts.

front:
  forecast: 预报
  own_past: 它依据序列自身的历史作出预报：近期水平，以及趋势或季节性（如有）。
  also_uses: 它还用到：
expect:
  horizon: 该误差针对最远提前 {count} 步的预报。
limits:
  horizon: 所有得分都针对最远提前 {count} 步的预报。更远的预报未经检验，误差会更大。
forecast:
  title: 预报及其检验
  tested: 入选模型从过去的 {count} 个起点出发，各向前预报最多 {steps} 步，且未见过其中任何一步的值。在这些检验中，平均误差为 {miss}。
  season: 一个季节周期为 {count} 步。
  not_nested: <b>做计划时应以第一页的平均误差 {miss} 为准。</b>那项检验在每个起点都重新选择了模型。本节的检验参与了模型的选择，因此可能偏于乐观。
  coverage: <b>{level} 区间覆盖了 {share} 的受检值，</b>每个起点的区间都用其他起点来校准。
  known: 以下预测变量被视为预先已知：
  none_known: 没有预测变量被视为预先已知。
  next: 接下来的预报
  time: 时间
  value: 预报值
  summed: 这是 {count} 个序列之和，因此没有区间。误差针对单个序列。
  needs_future: 这里没有预报，因为它需要预测变量未来的值。可把这些值交给 <code>parsimony forecast</code>。
  last:
    title: 上次运行的预报与实际结果
    missed: 上次运行对 {count} 期的预报现在可以核对：平均误差为 {miss}。
    coverage: 其 {level} 区间覆盖了 {share} 的实际值。
axis:
  step: 提前的步数
  origin: 预报的起始时间
  miss: 平均误差
  lag: 滞后阶数
  autocorrelation: 残差的自相关
  excess: 误差高出最优者（%）
key:
  actual: 实际值
  forecast: 预报值
  interval: '{level} 区间'
  model: 模型
  last_value: 上一期的值
  last_season: 上一季节周期的值
  chance: 偶然波动的范围
plot:
  series: 序列及其预报和区间。
  by_step: <b>按提前步数的误差；越低越好。</b>有用的模型应低于各基线。
  by_origin: <b>各起点的误差；越低越好。</b>末端上升表示序列变得更难预报。
  autocorrelation: <b>每个一步预报误差与此前误差的相似程度。</b>竖线落在阴影内为好；很长的竖线表示还有模型未利用的规律。
  last_forecast: <b>预报值与实际结果。</b>各点靠近曲线并落在区间内为好。
