series-gaps: 序列内部有 {count:,} 个时间步（{share:.1%}）没有可用的行。它们按未知处理，而不是按零处理。若当时响应值为零，请补上这些行。
short-series: 该序列只够划出 {origins} 个测试区段，因此模型的选择、误差和区间都很粗略。缩短 `horizon` 可以得到更多区段。
short-series.horizon: 序列太短，无法检验向前 {horizon:,} 步的预测。实际只检验到 {tested:,} 步，更远处的误差很可能更大。
known-in-advance: 检验预测时使用了 {columns} 的实际未来值。若这些值本身也需要预测，真实误差会更大：请改用其滞后 {horizon:,} 步的值。
no-better-than-last-value.folds: 预测的平均误差为 {miss:,.5g}，而直接沿用上一期的值，误差为 {last:,.5g}。
no-better-than-last-value.season: 预测的平均误差为 {miss:,.5g}，而直接沿用上一季节周期的值，误差为 {last:,.5g}。
beyond-horizon: 有些行位于最后一个响应值之后 {steps:,} 步，而模型只检验过向前 {horizon:,} 步。
no-forecast: "有 {count:,} 个时间点没有预测值，因为缺少模型所需的较早取值。"
narrow-intervals.forecast: 在检验区段中，{level:.0%} 的区间只包含了 {coverage:.0%} 的实际值，可见该序列出现意外的频率高于区间所容许的。
