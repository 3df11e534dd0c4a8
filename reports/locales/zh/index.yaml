index:
  kicker: 历史记录
  all_specs: 全部配置
  spec: 配置
  in_force: 在用模型
  no_model: 没有模型
  segment_models: 按 {by} 分段的 {count} 个模型
  from_run: 来自运行
  rolled_back: 经回滚恢复，来自运行
  as_of: 除此后的批准与回滚外，均来自运行
  latest: 最近一次运行：
  latest_run: 最近一次运行（UTC）
  state: {selected: 已选出, partial: 部分失败, held: 已暂扣, refused: 已拒绝, rollback: 回滚}
  waiting: 等待答复
  count_waiting: "{count} 个模型等待答复"
  held: 已暂扣。
  waits: “{model}”等待批准。
  read: 阅读报告。
  answer_all: 一次答复全部 {count} 个等待中的分段：
  over_time: 随时间的变化
  error: 误差
  drift: 漂移
  caption:
    error: 历次运行的{loss}，越低越好。实线是每次运行给出的预期，虚线是此前的在用模型在该次运行新增行上的实际得分。
    ratio: 历次运行中，各分段误差与其基线误差之比的中位数，越低越好。
    drift: 与上一次运行相比，各列群体稳定性指数的最大值，越低越稳定。
    drifted: 有列发生漂移的分段所占比例，越低越稳定。
    folder: 误差是每次运行给出的预期，以各配置自己的损失衡量；漂移是群体稳定性指数的最大值。使用 <code>by</code> 时，二者分别是各分段与基线之比的中位数和发生漂移的分段比例。折线最多显示 24 次运行，越低越好。
  runs: 历次运行
  time: 时间（UTC）
  outcome: 结果
  what: 经过
  rows: 行数
  report: 报告
  action:
    first: “{model}”投入使用。
    keep: 沿用“{model}”。
    hold: “{model}”保持原样。
    replace: 更换为“{model}”。
  proposed: 提议改用“{model}”。
  tally: "{total} 个分段中 {selected} 个有选择结果；更换 {replaced} 个，暂扣 {held} 个，失败 {failed} 个。"
  drifted: 发生漂移：{columns}
  approved: "{by} 已批准：{reason}"
  rejected: "{by} 已驳回：{reason}"
  for_segments: （{count} 个分段）
  model_back: "{by} 恢复了运行 {run} 的“{model}”：{reason}"
  segments_back: "{by} 恢复了 {count} 个分段较早的模型：{reason}"
  earlier: 更早的报告
  unreadable: 无法读取其历史记录。<code>parsimony history</code> 会给出原因。
  footer: 每次运行、答复和回滚都会更新本页。<code>parsimony index</code> 可根据运行文件夹重新生成本页。
