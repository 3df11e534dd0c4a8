# What the explanation of the chosen model finds.
rare-reference: "{factor} 的参照水平 {level} 只有 {rows:,} 行，因此该因子的每个系数都不可靠。预测不受影响。请用 `relevel` 改以 {commonest}（{most:,} 行）为参照。"
narrow-intervals: "{level:.0%} 预测区间只覆盖了 {rows:,} 个测试行中的 {share:.0%}，低估了不确定性。请使用比所需更高的置信水平。"
benchmark-ahead.gap: 基准模型 {name} 的预测明显优于入选模型：其损失低 {gap:.3g}。这就是不让它参与竞争的代价。
biased-segment.too-low: 当 {column} 为 {labels} 时，预测偏低，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
biased-segment.too-high: 当 {column} 为 {labels} 时，预测偏高，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
biased-segment.classes-too-low: 当 {column} 为 {labels} 时，模型判对的频率高于其声称的把握，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
biased-segment.classes-too-high: 当 {column} 为 {labels} 时，模型判对的频率低于其声称的把握，差距超过三个标准误。请核查这是否影响其用途，以及能否把 {column} 用作预测变量。
