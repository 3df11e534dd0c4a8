# The model in service
incumbent.first: 这是第一次决策，因此没有可比较的在用模型。
incumbent.same: 规则再次选中了在用模型。
incumbent.holds: "{chosen} 未以规定的幅度胜过 {previous}，因此 {previous} 继续使用。"
incumbent.beaten: "{chosen} 以规定的幅度胜过 {previous}。"
incumbent.failed: "{previous} 在这些行上失败（{code}），因此应由 {chosen} 取代。"
incumbent.left: 配置中已不再有 {previous}，因此应由 {chosen} 取代。
incumbent.job: 响应变量、事件、暴露量或试验次数已改变，因此将由 {chosen} 取代 {previous}。
incumbent.unstorable: "{chosen} 无法保存，因此 {previous} 继续使用。"
new-rows.none: 没有新增的行。
new-rows.unusable: 由于列或类别发生了变化，原模型无法在新增的行上评分。
new-rows.skipped: 有 {count:,} 行含有原模型从未见过的类别，已略去。
