index:
  kicker: 历史记录
  all_specs: 全部配置
  spec: 配置
  in_force: 在用模型
  no_model: 没有模型
  segment_models: 按 {by} 分段的 {count} 个模型
  version: 版本
  its_report: 其所属运行的报告
  rolled_back: 该模型经回滚恢复，因此下一个模型须等待批准。
  colon: ：
  latest: 最近一次运行：
  latest_run: 最近一次运行（UTC）
  state: {selected: 已选出, partial: 部分失败, held: 已暂扣, refused: 已拒绝, rollback: 回滚}
  waiting: 等待答复
  count_waiting: "{count} 个模型等待答复"
  held: 已暂扣。
  waits: “{model}”（版本 <code>{version}</code>）等待批准。
  override: 只有确认数据的变化属实，才应批准。
  all_but_held: （全部批准时，被暂扣的分段仍继续等待。）
  read: 阅读报告。
  answer_all: 一次答复全部 {count} 个等待中的分段：
  over_time: 随时间的变化
  error: 在用模型在新行上的表现
  drift: 漂移
  measure: {rmse: 均方根误差, ratio: 与基线之比的中位数}
  on_new_rows: "{measure}：预期与实际"
  higher: 越高越好
  lower: 越低越好
  caption:
    error: 每次运行后的在用模型对“{name}”的预期表现，采用报告首页的指标，{better}。
    on_new_rows: 实线是对每次运行之前的在用模型的预期，虚线是它在该次运行新增行上的实际得分，越低越好。
    beyond: 三角形表示超出刻度的被暂扣或被撤销的运行：
    ratio: 在入选模型随该次运行投入使用的分段中，误差与其基线误差之比的中位数，越低越好。
    drift: 与上一次运行相比，各列群体稳定性指数的最大值，越低越稳定。
    drifted: 有列发生漂移的分段所占比例，越低越稳定。
    folder: 在用模型采用其报告首页的指标衡量；漂移是群体稳定性指数的最大值。使用 <code>by</code> 时，二者分别是各分段与基线之比的中位数和发生漂移的分段比例。折线最多显示 24 次运行，三角形表示超出刻度的被暂扣或被撤销的运行。
  runs: 历次运行
  time: 时间（UTC）
  outcome: 结果
  what: 经过
  rows: 行数
  report: 报告
  action:
    none: 没有模型投入使用。
    first: “{model}”投入使用。
    keep: 重新拟合了“{model}”。
    hold: “{model}”此前的拟合继续在用。
    replace: 更换为“{model}”。
  proposed: 提议改用“{model}”。
  refit_proposed: 提议改用在本次数据上重新拟合的版本。
  tally: "{total} 个分段中 {selected} 个有选择结果；更换 {replaced} 个，暂扣 {held} 个，失败 {failed} 个。"
  drifted: 发生漂移：{columns}
  approved: "{by} 已批准：{reason}"
  rejected: "{by} 已驳回：{reason}"
  for_segments: （{count} 个分段）
  model_back: "{by} 恢复了“{model}”（版本 <code>{version}</code>）：{reason}"
  segments_back: "{by} 恢复了 {count} 个分段较早的模型：{reason}"
  earlier: 更早的报告
  unreadable: 无法读取其历史记录。<code>parsimony history</code> 会给出原因。
  footer: 每次运行、答复和回滚都会更新本页。<code>parsimony index</code> 可根据运行文件夹重新生成本页。
