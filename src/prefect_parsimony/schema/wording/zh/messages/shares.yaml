response-support.open-share: "{names} 失败：{family} 分布族要求响应变量是严格介于 0 和 1 之间的比例（不符合的行数：{count:,}；第一处在数据第 {row:,} 行）。百分数请先除以 100；若有恰为 0 或 1 的值，请用 `family: quasi_binomial`。"
