# The model in force, and the pages that cover several runs or segments.

# The section on production
production.title: 在用模型
production.action.first: “{serving}”投入使用。
production.action.keep: <b>“{serving}”继续使用。</b>
production.action.hold: <b>本次运行已暂扣，“{serving}”原样继续使用。</b>
production.action.replace: <b>“{serving}”取代“{previous}”投入使用。</b>
production.pending: <b>“{pending}”等待批准。</b>用 <code>parsimony approve</code> 将其投入使用，或用 <code>parsimony reject</code> 驳回。
production.test: 本次所选模型与在用模型的比较
production.gain: 改进
production.needed: 须超过
production.standard_errors: "{margin} 个标准误"
production.same_rows: 两个模型都在本次运行的行上拟合，并在本次的折上评分。
production.changes: 自上次运行以来的变化
production.previous: 上次运行
production.unchanged: 未变。
production.data_changed: 已变化。上次运行使用 {before} 行，本次使用 {now} 行。
production.gone: “{column}”的以下类别已消失：
production.keys_changed: 以下配置项有变：
production.choice_changed: 规则上次选出“{before}”，本次选出“{now}”。
production.new_rows: 原模型在新增行上的表现
production.basis.later: 数据中有 {count} 行晚于原在用模型见过的所有行。
production.basis.appended: 自原在用模型拟合以来，数据新增了 {count} 行。
production.basis.all: 无法区分新旧行，因此使用了全部 {count} 行，原在用模型可能见过其中一部分。
production.scored: 按保存时的原样，该模型在这些行上的损失为 {loss}。
production.expected: 上次运行给出的预期值为 {expected}。
production.drift: 漂移
production.drifted: 已漂移
production.some_drifted: 自上次运行以来，以下各列发生了漂移：
production.none_drifted: 自上次运行以来，没有任何列发生漂移。
production.history: 历次运行
production.run_utc: 运行（UTC）
production.run.first: “{serving}”投入使用
production.run.keep: 沿用“{serving}”
production.run.hold: 已暂扣，沿用“{serving}”
production.run.overruled: 选出“{chosen}”，沿用“{serving}”
production.run.replace: 改用“{serving}”
production.run.refused: 已拒绝
production.caption.drift: <b>各列的分布移动了多少；越短越稳定。</b>按惯例，指数低于 0.1 为小，高于 0.25 为大。
production.caption.history: <b>各次运行所选模型的损失，本次列在最后；越靠左越好。</b>每次运行的数据不同，因此变化既可能来自模型，也可能来自数据。
production.refit_pending: <b>它在本次数据上重新拟合的版本等待批准。</b>用 <code>parsimony approve</code> 将其投入使用，或用 <code>parsimony reject</code> 驳回。
production.outcome: 按保存时的原样，该模型{outcome}。
versions.serving: 在用版本
versions.pending: 等待批准的版本
versions.previous: 本次运行之前的版本
versions.override: 由于本次运行被暂扣，批准时须加上 <code>--override-hold</code>。
versions.none: <b>没有在用模型。</b>本次运行拟合的模型均未投入使用，签署本报告也不会启用任何模型。
versions.none_headline: 已暂扣：数据可疑，因此没有模型投入使用
versions.none_signed: 本人已阅读运行 {run} 的报告，该运行因数据可疑而被暂扣。<b>签署不会启用任何模型。</b>
held.in_force: <b>在用模型：本次运行之前拟合的“{serving}”。</b>本次运行拟合的模型均未投入使用，签署本报告也不会使其投入使用。
held.section: <b>本次运行已被暂扣。</b>本节描述的是在可疑数据上拟合的模型，而不是在用模型。
held.loss: 在这批数据的 {count} 行上，在用模型{outcome}。
held.scattered: 至多有 {count} 行是新增或改动过的。即使按最好的情况估计，在用模型{outcome}。
held.restated: 原有各行的值已改变。在 {count} 个非新增的行上，在用模型现在{outcome}。
held.check: 请检查响应变量的编码和各列的单位。
outcome.squared_error: 对“{name}”的误差为 {loss}（均方根），而预期误差为 {expected}
outcome.absolute_error: 对“{name}”的平均误差为 {loss}，而预期误差为 {expected}
outcome.other: 的误差得分（{measure}，越低越好）为 {loss}，而预期为 {expected}

# The index pages
index.kicker: 历史记录
index.all_specs: 全部配置
index.spec: 配置
index.in_force: 在用模型
index.no_model: 没有模型
index.segment_models: 按 {by} 分段的 {count} 个模型
index.version: 版本
index.its_report: 其所属运行的报告
index.rolled_back: 该模型经回滚恢复，因此下一个模型须等待批准。
index.colon: ：
index.latest: 最近一次运行：
index.latest_run: 最近一次运行（UTC）
index.state.selected: 已选出
index.state.waiting: 等待批准
index.state.partial: 部分失败
index.state.held: 已暂扣
index.state.refused: 已拒绝
index.state.rollback: 回滚
index.waiting: 等待答复
index.count_waiting: "{count} 个模型等待答复"
index.held: 已暂扣。
index.waits: “{model}”（版本 <code>{version}</code>）等待批准。
index.override: 只有确认数据的变化属实，才应批准。
index.all_but_held: （全部批准时，被暂扣的分段仍继续等待。）
index.read: 阅读报告。
index.answer_all: 一次答复全部 {count} 个等待中的分段：
index.over_time: 随时间的变化
index.error: 在用模型在新行上的表现
index.drift: 漂移
index.measure.rmse: 均方根误差
index.measure.ratio: 与基线之比的中位数
index.on_new_rows: "{measure}：预期与实际"
index.higher: 越高越好
index.lower: 越低越好
index.caption.error: 每次运行后的在用模型对“{name}”的预期表现，采用报告首页的指标，{better}。
index.caption.on_new_rows: 实线是对每次运行之前的在用模型的预期，虚线是它在该次运行新增行上的实际得分，越低越好。
index.caption.beyond: 三角形表示超出刻度的被暂扣或被撤销的运行：
index.caption.ratio: 在入选模型随该次运行投入使用的分段中，误差与其基线误差之比的中位数，越低越好。
index.caption.drift: 与上一次运行相比，各列群体稳定性指数的最大值，越低越稳定。
index.caption.drifted: 有列发生漂移的分段所占比例，越低越稳定。
index.caption.folder: 在用模型采用其报告首页的指标衡量；漂移是群体稳定性指数的最大值。使用 <code>by</code> 时，二者分别是各分段与基线之比的中位数和发生漂移的分段比例。折线最多显示 24 次运行，三角形表示超出刻度的被暂扣或被撤销的运行。
index.runs: 历次运行
index.time: 时间（UTC）
index.outcome: 结果
index.what: 经过
index.rows: 行数
index.report: 报告
index.action.none: 没有模型投入使用。
index.action.first: “{model}”投入使用。
index.action.keep: 重新拟合了“{model}”。
index.action.hold: “{model}”此前的拟合继续在用。
index.action.replace: 更换为“{model}”。
index.proposed: 提议改用“{model}”。
index.refit_proposed: 提议改用在本次数据上重新拟合的版本。
index.tally: "{total} 个分段中 {selected} 个有选择结果；更换 {replaced} 个，暂扣 {held} 个，失败 {failed} 个。"
index.drifted: 发生漂移：{columns}
index.approved: "{by} 已批准：{reason}"
index.rejected: "{by} 已驳回：{reason}"
index.for_segments: （{count} 个分段）
index.model_back: "{by} 恢复了“{model}”（版本 <code>{version}</code>）：{reason}"
index.segments_back: "{by} 恢复了 {count} 个分段较早的模型：{reason}"
index.earlier: 更早的报告
index.unreadable: 无法读取其历史记录。<code>parsimony history</code> 会给出原因。
index.footer: 每次运行、答复和回滚都会更新本页。<code>parsimony index</code> 可根据运行文件夹重新生成本页。

# The summary of a run under `by`
by.kicker: 分段模型选择
by.run: 运行
by.response: 响应变量
by.column: 分段列
by.data: 数据
by.rows: 行数
by.rows_used: 读入 {read}，使用 {used}
by.owner: 负责人
by.headline: "{total} 个分段中有 {count} 个选出了模型"
by.commonest: 最常选中的是 <b>{name}</b>，共 {count} 个分段。
by.median: 各分段误差与其基线误差之比的中位数为 {share}。
by.refused: 所有分段均告失败，因此本次运行被拒绝，不作任何更改。
by.held: "{count} 个分段已暂扣"
by.held_means: 这些分段的数据可疑，其在用模型保持不变：
by.tile.no_better: 不优于基线
by.tile.failed: 失败
by.tile.absent: 数据中已消失
by.tile.held: 已暂扣
by.tile.pending: 等待批准
by.tile.replaced: 更换了模型
by.choices: 各分段的选择
by.model: 选中的模型
by.segments: 分段数
by.median_ratio: 与基线之比的中位数
by.more_models: 其余分段还选中了另外 {count} 个模型。
by.spread: 误差与基线的比较
by.spread_caption: <b>按误差与基线误差之比统计的分段数；越靠左越好，达到 1.0 即表示模型没有帮助。</b>基线取常数、上一期值、上一季值中已评分且最好的一个。
by.flattered: 这些误差偏于乐观，因为选择模型时用的是同一批行。
by.findings: 发现
by.waiting: 已暂扣或等待批准
by.waiting_intro: 以下是运行结束时的状况。请先阅读该分段的报告，再启用或驳回其新模型。<code>--all</code> 可一次答复所有等待中的分段，但批准被暂扣的分段须加上 <code>--override-hold</code>。
by.in_force: 在用模型
by.waits: 等待中的模型
by.why: 原因
by.needs_approval: 配置要求人工批准，或在用模型是经回滚恢复的。
by.failed: 没有新模型的分段
by.failed_intro: 一个分段失败不影响其他分段；若已有模型，则继续沿用。行号在分段内计数。
by.absent: 数据中已没有该分段。
by.no_model: 没有模型
by.weak: 不优于基线的分段
by.weak_intro: 这些模型未能证明其预测优于基线，尽管有些误差略低。最差的排在最前。
by.error: 误差
by.baseline: 基线
by.ratio: 比值
by.drifted: "{count} 个分段的列发生了漂移："
by.warnings_intro: 以下检查在部分分段中发出了警告。详情见各分段的报告。
by.check: 检查
by.all: 全部分段
by.all_intro: 用下面的命令可生成单个分段的完整报告。Prefect 事件以标签下方的编号指代分段，<code>--segment</code> 也接受该编号。
by.loss: 误差为{loss}。
by.not_printed: HTML 报告和 decision.json 列出了这 {count} 个分段。
by.outcome: 结果
by.serving: 在用模型：{name}
by.more: 其余 {count} 个见 decision.json。
by.state.selected: 已选出
by.state.first: 首个模型
by.state.keep: 沿用模型
by.state.replace: 更换模型
by.state.held: 已暂扣
by.state.pending: 等待批准
by.state.refused: 失败
by.state.crashed: 崩溃
by.state.absent: 不在数据中
by.state.unchanged: 未变化
