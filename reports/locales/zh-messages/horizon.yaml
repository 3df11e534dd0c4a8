series-gaps: 序列内部有 {count:,} 个时间步（{share:.1%}）没有可用的行。它们按未知处理，而不是按零处理。若当时响应值为零，请补上这些行。
short-series: 该序列只够划出 {origins} 个测试区段，因此模型的选择、误差和区间都很粗略。缩短 `horizon` 可以得到更多区段。
short-series.horizon: 序列太短，无法检验向前 {horizon:,} 步的预测。实际只检验到 {tested:,} 步，更远处的误差很可能更大。
known-in-advance: 检验预测时使用了 {columns} 的实际未来值。若这些值本身也需要预测，真实误差会更大：请改用其滞后 {horizon:,} 步的值。
no-better-than-last-value.folds: 预测的平均误差为 {miss:,.5g}，而直接沿用上一期的值，误差为 {last:,.5g}。
no-better-than-last-value.season: 预测的平均误差为 {miss:,.5g}，而直接沿用上一季节周期的值，误差为 {last:,.5g}。
beyond-horizon: 有些行位于最后一个响应值之后 {steps:,} 步，而模型只检验过向前 {horizon:,} 步。
no-forecast: "有 {count:,} 个时间点没有预测值，因为缺少模型所需的较早取值。"
narrow-intervals.forecast: 在检验区段中，{level:.0%} 的区间只包含了 {coverage:.0%} 的实际值，可见该序列出现意外的频率高于区间所容许的。
series-gaps.carried: "有 {count:,} 行的预测需要某个没有数据行或缺少预测变量的时间点的响应值，已用此前的值代替。请为最后一个响应值之后的每个时间点提供完整的一行。"
series-gaps.unused: "最近 {count:,} 步的响应值因所在行缺少预测变量而未被使用，预测从它们之前开始。请补全这些行，或设置 `data.incomplete: fill`，然后重新运行。"
no-forecast.ended: "有 {count:,} 个序列结束得远早于其他序列，因此没有预测。"
