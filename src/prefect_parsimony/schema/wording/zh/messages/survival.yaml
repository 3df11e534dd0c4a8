follow-up.labels: 响应变量 {column} 是文字标签，而设置了 `status` 时它必须是时间。请指定数值列。
follow-up.negative: 时间 {column} 有负值（共 {count:,} 行，第一处在第 {row:,} 个数据行）。请更正这些行，或把表示缺失的代码列入 `data.missing`。
follow-up.competing: 状态列 {column} 有 {count:,} 种取值（{labels}），而竞争风险不受支持。请只保留两种：事件和删失。把其他结局算作删失会高估风险，可考虑把所有结局合并为一个事件。表示未知的取值请列入 `data.missing`。
follow-up.intervals: 各行像是从 {start} 到 {column} 的区间，每个个体有多行，而随时间变化的预测变量不受支持。请为每个个体保留一行，包含完整的随访时间和起点时已知的取值。
follow-up.no-events: 可用的行中没有事件，因为 {column} 从不等于 {event}。请检查 `event`，或等待更长的随访。
follow-up.one-event: 可用的行中只有一行发生了事件（{column} 等于 {event}）。请检查 `event`，或等待更长的随访。
follow-up.beyond: "`risk_at` 中的 {times} 超出了随访时间，随访止于 {last}。请按 {column} 的单位选择更早的时点。"
follow-up.early: "`risk_at` 的所有时点都早于第一个事件（发生在 {first}）。请按 {column} 的单位选择更晚的时点。"
follow-up.thin: 只有 {count:,} 行随访到了 {time}，因此该时点的风险及其得分都很粗略。请在 `risk_at` 中选择更早的时点。
follow-up.default: 配置中没有 `risk_at`，因此给出的是到 {times} 为止的风险。请设置它，否则新数据可能改变这些时点。
follow-up.short: 这些行的随访时间不足以检验更晚的时点，因此只度量了到 {times} 为止的风险。
response-leak.status: 状态列 {status} 出现在 {names} 的右侧，等于用它预测自己。请将其删除。
response-leak.other-event: "{column} 似乎记录了同一随访中的另一个事件，而这在起点时并不知道。请把它从公式中去掉，因为带上它的所有得分都过于乐观。如果它事先已知，请将其列入 `known_in_advance`。"
response-leak.end: "{column} 等于另一列加上时间，就像随访的终点。请把它从公式中去掉，因为带上它的所有得分都过于乐观。如果它事先已知，请将其列入 `known_in_advance`。"
giveaway.other-event: 它似乎记录了同一随访中的另一个事件，而这在起点时并不知道
giveaway.end: 它等于另一列加上时间，就像随访的终点
too-few-rows.events: "{names} 失败：事件只有 {events:,} 个，不足以估计这么多参数。请减少项数，或使用惩罚。"
not-converged.times: "{names} 失败：拟合没有达到似然的最大值。请检查极端值，或是否有由时间算出的预测变量。"
changing-hazards: "{terms} 的效应随时间变化，因此比例风险假定不成立，其风险比只是整个随访期的平均值。请把因子放入 `strata()`，或加入 `family: lognormal` 的候选模型。"
held.risk: 在 {rows:,} 行上，现行模型预计到 {time} 为止的风险为 {expected:.1%}，而 Kaplan-Meier 估计为 {observed:.1%}。请检查状态的编码和时间的单位。
held.no-model: 在 {rows:,} 行上，现行模型的 Brier 得分为 {loss:.3g}，明显差于一条 Kaplan-Meier 曲线的 {plain:.3g}。请检查状态的编码和时间的单位。
held.risk-at: 现行模型给出的是到 {before} 为止的风险，而本次运行给出的是到 {now} 为止的风险，因此预测结果的列会改变。
