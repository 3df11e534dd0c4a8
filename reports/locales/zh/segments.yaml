by:
  kicker: 分段模型选择
  run: 运行
  response: 响应变量
  column: 分段列
  data: 数据
  rows: 行数
  rows_used: 读入 {read}，使用 {used}
  owner: 负责人
  headline: "{total} 个分段中有 {count} 个选出了模型"
  commonest: 最常选中的是 <b>{name}</b>，共 {count} 个分段。
  median: 各分段误差与其基线误差之比的中位数为 {share}。
  refused: 所有分段均告失败，因此本次运行被拒绝，不作任何更改。
  held: "{count} 个分段已暂扣"
  held_means: 这些分段的数据可疑，其在用模型保持不变：
  tile:
    no_better: 不优于基线
    failed: 失败
    absent: 数据中已消失
    held: 已暂扣
    pending: 等待批准
    replaced: 更换了模型
  choices: 各分段的选择
  model: 选中的模型
  segments: 分段数
  median_ratio: 与基线之比的中位数
  more_models: 其余分段还选中了另外 {count} 个模型。
  spread: 误差与基线的比较
  spread_caption: <b>按误差与基线误差之比统计的分段数；越靠左越好，达到 1.0 即表示模型没有帮助。</b>基线取常数、上一期值、上一季值中已评分且最好的一个。
  flattered: 这些误差偏于乐观，因为选择模型时用的是同一批行。
  findings: 发现
  waiting: 已暂扣或等待批准
  waiting_intro: 以下是运行结束时的状况。请先阅读该分段的报告，再启用或驳回其新模型。<code>--all</code> 可一次答复所有等待中的分段，但批准被暂扣的分段须加上 <code>--override-hold</code>。
  in_force: 在用模型
  waits: 等待中的模型
  why: 原因
  needs_approval: 配置要求人工批准，或在用模型是经回滚恢复的。
  failed: 没有新模型的分段
  failed_intro: 一个分段失败不影响其他分段；若已有模型，则继续沿用。行号在分段内计数。
  absent: 数据中已没有该分段。
  no_model: 没有模型
  weak: 不优于基线的分段
  weak_intro: 这些模型未能证明其预测优于基线，尽管有些误差略低。最差的排在最前。
  error: 误差
  baseline: 基线
  ratio: 比值
  drifted: "{count} 个分段的列发生了漂移："
  warnings_intro: 以下检查在部分分段中发出了警告。详情见各分段的报告。
  check: 检查
  all: 全部分段
  all_intro: 用下面的命令可生成单个分段的完整报告。Prefect 事件以标签下方的编号指代分段，<code>--segment</code> 也接受该编号。
  loss: 误差为{loss}。
  not_printed: HTML 报告和 decision.json 列出了这 {count} 个分段。
  outcome: 结果
  serving: 在用模型：{name}
  more: 其余 {count} 个见 decision.json。
  state:
    selected: 已选出
    first: 首个模型
    keep: 沿用模型
    replace: 更换模型
    held: 已暂扣
    pending: 等待批准
    refused: 失败
    crashed: 崩溃
    absent: 不在数据中
    unchanged: 未变化
