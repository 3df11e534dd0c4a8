# Stored models: which is in force, why a run is held, and what a prediction has to remark.

# The model in force
incumbent.first: 这是第一次决策，因此没有可比较的在用模型。
incumbent.same: 规则再次选中了在用模型。
incumbent.holds: "{chosen} 未以规定的幅度胜过 {previous}。"
incumbent.beaten: "{chosen} 以规定的幅度胜过 {previous}。"
incumbent.failed: "{previous} 在这些行上失败（{code}），因此应由 {chosen} 取代。"
incumbent.left: 配置中已不再有 {previous}，因此应由 {chosen} 取代。
incumbent.job: 响应变量、事件、暴露量或试验次数已改变，因此将由 {chosen} 取代 {previous}。
incumbent.unstorable: "{chosen} 无法保存。"
incumbent.held: 数据可疑，因此用这些数据拟合的模型未经批准不会投入使用。
incumbent.first-held: 数据可疑，因此本次运行被暂扣；在有模型获得批准之前没有在用模型。
incumbent.restored: "{previous} 是经回滚恢复的，因此在新模型获得批准之前保持原样。请确认导致回滚的问题已从数据中消除。"
stand-in.keeps-rows: 部署的是 {serving}，而不是 {chosen}；后者依靠训练行的副本进行预测，因此不予保存。部署模型的交叉验证损失为 {loss:,.4g}，入选模型为 {own:,.4g}。
stand-in.unstorable: 部署的是 {serving}，而不是 {chosen}；后者无法写成可安全加载的文件。部署模型的交叉验证损失为 {loss:,.4g}，入选模型为 {own:,.4g}。
stand-in.incumbent: 在用模型是 {serving}，而不是本次运行选中的 {chosen}。
stand-in.restored: 在用模型是经回滚恢复的 {serving}，版本 {version}。本次运行拟合的模型在获得批准之前不会投入使用。
stand-in.none: "{chosen} 无法从运行文件夹进行预测：它保留了训练行的副本，或无法写成可安全加载的文件。请在配置中加入其他候选模型。"
stand-in.unloadable: 在用模型 {chosen} 无法在已安装的软件包下加载。在批准新模型之前，它无法预测。
new-rows.unloadable: 原模型无法在已安装的软件包下加载，因此未能评分。
new-rows.none: 没有新增的行。
new-rows.unusable: 由于列或类别发生了变化，原模型无法在新增的行上评分。
new-rows.skipped: 有 {count:,} 行含有原模型从未见过的类别，已略去。

# Holds
held.giveaway: "{column} 似乎泄露了答案。请将它从公式中删除；如果它事先可知，请把它列入 `known_in_advance`。"
held.gaps: "{column} 在 {rows:,} 行中有 {share:.0%} 缺失，而拟合在用模型时为 {before:.0%}。填补这么多缺失值会掩盖数据源的故障。"
held.rows: 数据表有 {rows:,} 个可用行，而在用模型是用 {before:,} 行拟合的。文件可能被截断，或只含最新的行。
held.loss: 在 {rows:,} 个新增行上，在用模型的损失为 {loss:,.3g}，而预期为 {expected:,.3g}。请检查响应变量的编码和各列的单位。
held.scattered: 至多有 {rows:,} 行是新增或改动过的。在用模型在这些行上的损失至少为 {loss:,.3g}，而预期为 {expected:,.3g}。请检查响应变量的编码和各列的单位。
held.restated: 在 {rows:,} 个非新增的行上，在用模型现在的损失为 {loss:,.3g}，而预期为 {expected:,.3g}。这些行的值已改变：请检查响应变量的编码和各列的单位。
held.levels: "{column} 缺少了 {count:,} 个类别，它们曾占训练行的 {share:.0%}。现在拟合的模型将无法为它们预测。"
held.constant: "{column} 在所有行中只有一个值，而拟合在用模型时它是有变化的。"
held.kind: 自拟合在用模型以来，{column} 在数值与类别之间发生了变化。
held.scale: "{column} 的离散程度变化了 {factor:,.1f} 倍，单位可能已经不同。"
held.classes: "{column} 的类别变了：现行模型有 {before} 个，而这批数据有 {now} 个。"

# Predictions
capped: "部分预测值超出了训练数据中响应变量的范围，已被截断（共 {count:,} 行）。请检查这些行的预测变量；如果模型应当外推，请设置 `cap_predictions: false`。"
no-intervals: 该模型保存时没有预测区间。请重新运行其规格文件以获得区间。
no-intervals.weights: 有 {count:,} 行没有大于零的 {column}，因此它们的区间只在训练权重的平均意义上成立：对权重小的行过窄，对权重大的行过宽。请提供 {column}，以得到适合每一行的区间。
new-groups: "{rows:,} 行中有 {count:,} 行属于模型未见过的组，按平均水平的组进行预测。"
beyond-horizon: 有些行位于最后一个响应值之后 {steps:,} 步，而模型只检验过向前 {horizon:,} 步。
no-forecast.ended: 有 {count:,} 个序列结束得远早于其他序列，因此没有预测。
no-forecast: 有 {count:,} 个时间点没有预测值，因为缺少模型所需的较早取值。

# Segments
segment-failed: "{column} 的以下分段失败：{labels}（共 {count:,} 个；原因：{codes}）。各分段若已有模型，则继续沿用。"
segment-failed.all: "{column} 的所有分段均告失败（共 {count:,} 个；原因：{codes}）。"
segment-failed.absent: "{column} 的以下分段已有模型，但数据中已不再出现：{labels}（共 {count:,} 个）。其原有模型继续沿用。"
segment-failed.unusable: 该配置无法用于此分段。{cause}
segment-failed.crash: 处理此分段时程序崩溃，可能是程序缺陷。{cause}
segment-failed.no-model: "{column} 为 {labels} 的分段没有模型，因此相应的行没有预测值（共 {count:,} 行：数据第 {where} 行）。"
segment-failed.no-label: 缺少 {column} 值的行没有预测值（共 {count:,} 行：数据第 {where} 行）。
segment-failed.no-forecast: "{column} 为 {labels} 的分段没有模型，因此没有预测。"
segment-failed.earlier-model: 最近一次运行未能为 {column} 为 {labels} 的分段给出新模型，因此其预测基于较早一次运行的数据。
segment-failed.ended: "{column} 为 {labels} 的分段，其模型的数据早于其他分段结束（其他分段已到 {time}）。截至该时间的预测已成过去，因此略去。"
segment-failed.behind: "{column} 为 {labels} 的分段，其模型的数据早于其他分段结束（其他分段已到 {time}）。它们的预测从该时间或更早开始。"
segment-failed.remark: "{column} 为 {labels} 的分段：{remark}"
segment-failed.more-remarks: "{column} 为 {labels} 的分段还有其他警告。减少一次预测的分段数即可查看。"
