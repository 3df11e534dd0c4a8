summed: 日志的 {read:,} 行汇总为 {sums:,} 个合计值，其中 {zeros:,} 个为零。
summed.unusable: 缺少 {time} 或 {response} 的行未计入任何合计（共 {count:,} 行）。
summed.partial: 日志只覆盖了从 {times} 开始的时段的一部分，因此该时段的合计已略去。
series-changed.closed: "{column} 的以下序列已关闭：{labels}（共 {count:,} 个）。其数据远早于 {time} 结束，因此已停用，不再预测。"
series-changed.new: "{column} 的以下序列是新序列：{labels}（共 {count:,} 个）。它们太短，无法建模，因此按其相对于其他序列的份额不变来预测，未考虑开业后的增长。"
series-changed.late: "{column} 为 {labels} 的分段，其模型的数据早于其他分段结束（其他分段已到 {time}）。它们的预测与其他分段同时开始，因此比检验过的步数更远。"
series-changed.left-out: 合计未包含 {column} 为 {labels} 的分段，因为它们没有预测。
series-changed.no-totals: 合计与新序列需要所有序列的预测，而 `future` 缺少 {column} 为 {labels} 的分段。
series-changed.summed: 部分在用模型已不是协调预测的那次运行所得，因此合计为简单求和。
