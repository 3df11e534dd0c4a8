# Reading
label-looks-missing: 在 {column} 中，有 {count:,} 行的值为 {labels}，已作为类别保留。如果它表示缺失值，请将其列入 `data.missing`。
similar-labels: 在 {column} 中，类别 {labels} 仅在大小写、空格或末尾句点上有差别，仍被视为不同类别。如果含义相同，请统一写法。
zero-padded: "{column} 被读取为数值，但含有 {examples} 这样的值。如果它们是代码，请将该列列入 `data.categorical`。"
date-serial: "{column} 中的时间（如 {example}）被读取为普通数值。如果它们是电子表格的日期序号，请将 `data.date_format` 设为 excel。"
encoding-guessed: 文件不是 UTF-8 编码，已按 {encoding} 读取，得到的文本如“{example}”。如果看起来不对，请设置 `data.encoding`。
encoding-guessed.unused: 文件不是 UTF-8 编码，已按 {encoding} 读取；表头以及预测变量和响应变量的类别均不受影响。如果知道其编码，请设置 `data.encoding`。
rows-skipped.header: 文件第 {rows} 行与表头重复，已略去。
rows-skipped.units: 文件第 {rows} 行被视为各列的单位或其他说明，已略去。
rows-skipped.footer: 文件第 {rows} 行被视为备注，已略去。
rows-skipped.title: 文件第 {rows} 行被视为标题，已略去。
rows-skipped.subtotal: 数据源第 {rows} 行是其他各行之和，已作为合计行略去。
rows-skipped.total: 文件第 {rows} 行被视为合计（“{word}”）或备注，已略去。
rows-skipped.listed: 已按 `data.skip_rows` 的要求略去文件第 {rows} 行。
totals-row: 数据源第 {rows} 行的 {column} 等于其上各行之和，目前仍作为数据保留。如果它是合计行，请删除它或将其列入 `data.skip_rows`。
totals-row.inner: 文件第 {rows} 行可能是小计（“{word}”），目前仍作为数据保留。如果确是小计，请删除它或将其列入 `data.skip_rows`。
totals-row.predict: 文件第 {rows} 行可能是合计或备注。该行已保留；如果模型无法使用它，则不给出预测值。
ragged-rows: 文件中有 {count:,} 行的字段数不是通常的 {fields} 个（第 {lines} 行）。缺少的字段按行末的缺失值处理；请核对是否有值错位到其他列。
ragged-rows.names: 每一行都比表头多一个字段，因此按 R 的写法把第一个字段视为行名。如果其实是表头少了一个列名，请设置 `data.header_row`，并在 `data.columns` 中给出全部列名。
files-differ.dates: 文件 {files} 中 {column} 的日期看不出年、月、日的顺序，已按其他文件的顺序读取。请核对，并用 `data.date_format` 加以确认。
files-differ: 文件 {file} 缺少其他文件中有的 {columns}，因此它的各行在这些列上缺失。

# The data contract
data-contract: "{column} 有 {count:,} 行违反检查 {check}（例如 {examples}）。请更正数据或修改该检查。"
data-contract.rows: 数据表共 {rows:,} 行，违反检查 {check}。请更正数据或修改该检查。
data-contract.table: 数据表违反检查 {check}（{detail}）。请更正数据或修改该检查。

# Columns
missing-column: 数据中没有 {names} 所需的列 {column}。请添加该列或更正配置。现有的列为 {headers}。如果这些不是表头，请设置 `data.header_row`、`data.separator` 或 `data.encoding`。
missing-column.no-header: 文件似乎没有表头，因为被当作表头的那一行看起来是数据。请在 `data.columns` 中按顺序给出各列的名称。
missing-column.misspelt: 数据中没有 {names} 所需的列 {column}。是否指 {nearest}？现有的列为 {headers}。
mixed-column: "{column} 含有数值或日期，但也含有 {examples} 之类的其他文本（共 {count:,} 个单元格，首次出现在第 {row:,} 行数据）。请更正这些单元格、把这些文本列入 `data.missing`，或把该列列入 `data.categorical`。"
mixed-column.unit: "{column} 的单位是 {unit}，而模型没有记录该列的单位。请核对拟合时所用的单位是否相同。"
mixed-column.predict: "{column} 必须是数值或日期，但含有 {examples} 之类的文本（共 {count:,} 个单元格，首次出现在第 {row:,} 行数据）。请更正这些单元格，或将其留空。"
similar-labels.rows: 在 {column} 中，数据第 {rows} 行的类别仅在大小写、空格或末尾句点上有差别，仍被视为不同类别。如果含义相同，请统一写法。
