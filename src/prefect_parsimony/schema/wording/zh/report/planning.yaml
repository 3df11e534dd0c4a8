plan.total: "{name} 的合计"
plan.largest: 最大的序列
plan.key.last: 上次运行的预测
plan.ahead: 从 {first} 起 {count} 步的预测合计为 <b>{sum}</b>。
plan.needs_future: 预测需要预测变量的未来取值，请用 <code>parsimony forecast --future</code> 生成。
plan.missed: 上次运行的预测误差为实际值的 <b>{share}</b>。
plan.inside: "{count} 个取值中有 {inside} 个落在区间内。"
plan.missed.short: 上次误差 {share}
plan.no_last: 尚无到期的早先预测。
plan.left_out: 预测未包含 {count} 个没有模型的序列。
plan.method.mint: 各序列已用 MinT 与其合计协调，检验中的误差为 {mint}，简单求和为 {sum}。
plan.method.sum: 合计为简单求和，检验中的误差为 {sum}，用 MinT 协调为 {mint}。
plan.method.untested: 由于无法检验协调的效果，合计为简单求和。
by.tile.closed: 已关闭并停用
by.tile.new: 新序列，尚无模型
by.state.closed: 已关闭
by.state.new: 新序列
