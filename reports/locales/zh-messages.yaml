# Findings and reasons in Simplified Chinese: the same keys and placeholders as record/messages.yaml.

# Reading
label-looks-missing: 在 {column} 中，有 {count:,} 行的值为 {labels}，已作为类别保留。如果它表示缺失值，请将其列入 `data.missing`。
similar-labels: 在 {column} 中，类别 {labels} 仅在大小写、空格或末尾句点上有差别，仍被视为不同类别。如果含义相同，请统一写法。
zero-padded: "{column} 被读取为数值，但含有 {examples} 这样的值。如果它们是代码，请将该列列入 `data.categorical`。"
date-serial: "{column} 中的时间（如 {example}）被读取为普通数值。如果它们是电子表格的日期序号，请将 `data.date_format` 设为 excel。"
encoding-guessed: 文件不是 UTF-8 编码，已按 {encoding} 读取，其中一行为“{example}”。如果看起来不对，请设置 `data.encoding`。
rows-skipped.header: 文件第 {rows} 行与表头重复，已略去。
rows-skipped.units: 文件第 {rows} 行（{text}）被视为各列的单位，已略去。
rows-skipped.footer: 文件第 {rows} 行（{text}）被视为合计或备注，已略去。
totals-row: 在 {columns} 中，最后一行等于其上各行之和。如果它是合计行，请删除它或将其列入 `data.skip_rows`。
ragged-rows: 文件中有 {count:,} 行的字段数不是通常的 {fields} 个（第 {lines} 行）。缺少的字段按行末的缺失值处理；请核对是否有值错位到其他列。
files-differ: 文件 {file} 缺少其他文件中有的 {columns}，因此它的各行在这些列上缺失。

# The data contract
data-contract: "{column} 有 {count:,} 行违反检查 {check}（例如 {examples}）。请更正数据或修改该检查。"
data-contract.rows: 数据表共 {rows:,} 行，违反检查 {check}。请更正数据或修改该检查。
data-contract.table: 数据表违反检查 {check}（{detail}）。请更正数据或修改该检查。
