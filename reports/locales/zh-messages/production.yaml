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
incumbent.held: 数据可疑，因此本次运行被暂扣，{previous} 原样继续在用。
held.rows: 数据表有 {rows:,} 个可用行，而在用模型是用 {before:,} 行拟合的。文件可能被截断，或只含最新的行。
held.loss: 在 {rows:,} 个新增行上，在用模型的损失为 {loss:,.3g}，而预期为 {expected:,.3g}。请检查响应变量的编码和各列的单位。
held.scattered: 至多有 {rows:,} 行是新增或改动过的。在用模型在这些行上的损失至少为 {loss:,.3g}，而预期为 {expected:,.3g}。请检查响应变量的编码和各列的单位。
held.restated: 在 {rows:,} 个非新增的行上，在用模型现在的损失为 {loss:,.3g}，而预期为 {expected:,.3g}。这些行的值已改变：请检查响应变量的编码和各列的单位。
held.levels: "{column} 缺少了 {count:,} 个类别，它们曾占训练行的 {share:.0%}。现在拟合的模型将无法为它们预测。"
held.constant: "{column} 在所有行中只有一个值，而拟合在用模型时它是有变化的。"
held.kind: 自拟合在用模型以来，{column} 在数值与类别之间发生了变化。
held.scale: "{column} 的离散程度变化了 {factor:,.1f} 倍，单位可能已经不同。"
stand-in.keeps-rows: 部署的是 {serving}，而不是 {chosen}；后者依靠训练行的副本进行预测，因此不予保存。部署模型的交叉验证损失为 {loss:,.4g}，入选模型为 {own:,.4g}。
stand-in.unstorable: 部署的是 {serving}，而不是 {chosen}；后者无法写成可安全加载的文件。部署模型的交叉验证损失为 {loss:,.4g}，入选模型为 {own:,.4g}。
stand-in.incumbent: 在用模型是 {serving}，而不是本次运行选中的 {chosen}。
stand-in.none: "{chosen} 无法从运行文件夹进行预测：它保留了训练行的副本，或无法写成可安全加载的文件。请在配置中加入其他候选模型。"
stand-in.unloadable: 在用模型 {chosen} 无法在已安装的软件包下加载。在批准新模型之前，它无法预测。
new-rows.unloadable: 原模型无法在已安装的软件包下加载，因此未能评分。
capped: "部分预测值超出了训练数据中响应变量的范围，已被截断（共 {count:,} 行）。请检查这些行的预测变量；如果模型应当外推，请设置 `cap_predictions: false`。"
no-intervals: 该模型保存时没有预测区间。请重新运行其规格文件以获得区间。
held.classes: "{column} 的类别变了：现行模型有 {before} 个，而这批数据有 {now} 个。"
incumbent.first-held: 数据可疑，因此本次运行被暂扣；在有模型获得批准之前没有在用模型。
incumbent.restored: "{previous} 是经回滚恢复的，因此在新模型获得批准之前保持原样。请确认导致回滚的问题已从数据中消除。"
stand-in.restored: 在用模型是经回滚恢复的 {serving}，版本 {version}。本次运行拟合的模型在获得批准之前不会投入使用。
