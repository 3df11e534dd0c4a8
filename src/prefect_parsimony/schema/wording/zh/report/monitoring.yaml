monitor.title: 选定之后
monitor.degraded: 它的表现已差于报告的承诺。
monitor.degraded_segments: "{count} 个分段的表现已差于承诺。"
monitor.degraded_short: 差于承诺
monitor.see: 查看实际结果。
monitor.looked: 最近一次检查于 {when} UTC。
monitor.drifted: 自训练以来发生漂移的有：
monitor.predictions: 预测值
monitor.steady: 未发现漂移。
monitor.no_scores: 尚未对任何行评分。
monitor.outcomes: 实际结果
monitor.of_scored: 共评分 {count} 行
monitor.loss: 损失
monitor.coverage: 覆盖率
monitor.calibration: 结果均值
monitor.worse: 变差
monitor.promised: 承诺 {value}
monitor.latest: 最近 {count} 行
monitor.predicted: 预测 {value}
monitor.loss_is: 损失：{loss}。
monitor.segment_ids: 分段以其编号表示，<code>parsimony monitor</code> 会列出其名称。
monitor.more: monitoring.json 中另有 {count} 项。
monitor.plot.loss: 损失与承诺之比
monitor.plot.calibration: 校准
monitor.plot.coverage: 区间的覆盖率
monitor.plot.drift: 自训练以来的漂移
monitor.caption.table: “变差”表示无论检查多少次，该差距都不能用偶然解释。没有此标记只表示未能证明变差，结果很少时这说明不了什么。
monitor.caption.loss: 各批次的损失是其版本所承诺损失的多少倍，按评分时间排列；越低越好。此处平方误差不开方。
monitor.caption.calibration: 实线是结果的均值，虚线是预测的均值；两者应当贴近。对于分类，它们是判对的比例及其预测概率。
monitor.caption.coverage: 落在区间之内的结果所占比例；应当接近灰线。
monitor.caption.drift: 实线是各输入列中最大的群体稳定性指数，虚线是预测值的该指数。高于灰线即为大幅变化。

monitor.review: 批准或驳回
monitor.roll_back: 回滚到此版本
monitor.shadow: 对 {when} UTC 评分的 {rows} 行做影子评分：
monitor.shadow.means: 预测均值将从 {before} 变为 {after}，每行平均变动 {change}。
monitor.shadow.classes: "{share} 的行将得到另一个类别。"
monitor.shadow.lost: "{count} 行将失去预测值。"
monitor.shadow.fault: 它无法对最近一批数据做影子评分。<code>parsimony score</code> 会说明原因。
