# The table: how it was read, its columns, its rows and its times.

# Reading
encoding-guessed: 文件不是 UTF-8 编码，已按 {encoding} 读取，得到的文本如“{example}”。如果看起来不对，请设置 `data.encoding`。
encoding-guessed.unused: 文件不是 UTF-8 编码，已按 {encoding} 读取；表头以及预测变量和响应变量的类别均不受影响。如果知道其编码，请设置 `data.encoding`。
rows-skipped.listed: 已按 `data.skip_rows` 的要求略去文件第 {rows} 行。
rows-skipped.header: 文件第 {rows} 行与表头重复，已略去。
rows-skipped.units: 文件第 {rows} 行被视为各列的单位或其他说明，已略去。
rows-skipped.footer: 文件第 {rows} 行被视为备注，已略去。
rows-skipped.title: 文件第 {rows} 行被视为标题，已略去。
rows-skipped.subtotal: 数据源第 {rows} 行是其他各行之和，已作为合计行略去。
rows-skipped.total: 文件第 {rows} 行被视为合计（“{word}”）或备注，已略去。
totals-row: 数据源第 {rows} 行的 {column} 等于其上各行之和，目前仍作为数据保留。如果它是合计行，请删除它或将其列入 `data.skip_rows`。
totals-row.inner: 文件第 {rows} 行可能是小计（“{word}”），目前仍作为数据保留。如果确是小计，请删除它或将其列入 `data.skip_rows`。
totals-row.predict: 文件第 {rows} 行可能是合计或备注。该行已保留；如果模型无法使用它，则不给出预测值。
ragged-rows: 文件中有 {count:,} 行的字段数不是通常的 {fields} 个（第 {lines} 行）。缺少的字段按行末的缺失值处理；请核对是否有值错位到其他列。
ragged-rows.names: 每一行都比表头多一个字段，因此按 R 的写法把第一个字段视为行名。如果其实是表头少了一个列名，请设置 `data.header_row`，并在 `data.columns` 中给出全部列名。
files-differ.dates: 文件 {files} 中 {column} 的日期看不出年、月、日的顺序，已按其他文件的顺序读取。请核对，并用 `data.date_format` 加以确认。
files-differ: 文件 {file} 缺少其他文件中有的 {columns}，因此它的各行在这些列上缺失。

# Columns
missing-column: 数据中没有 {names} 所需的列 {column}。请添加该列或更正配置。现有的列为 {headers}。如果这些不是表头，请设置 `data.header_row`、`data.separator` 或 `data.encoding`。
missing-column.no-header: 文件似乎没有表头，因为被当作表头的那一行看起来是数据。请在 `data.columns` 中按顺序给出各列的名称。
missing-column.misspelt: 数据中没有 {names} 所需的列 {column}。是否指 {nearest}？现有的列为 {headers}。
mixed-column: "{column} 含有数值或日期，但也含有 {examples} 之类的其他文本（共 {count:,} 个单元格，首次出现在第 {row:,} 行数据）。请更正这些单元格、把这些文本列入 `data.missing`，或把该列列入 `data.categorical`。"
mixed-column.unit: "{column} 的单位是 {unit}，而模型没有记录该列的单位。请核对拟合时所用的单位是否相同。"
mixed-column.predict: "{column} 必须是数值或日期，但含有 {examples} 之类的文本（共 {count:,} 个单元格，首次出现在第 {row:,} 行数据）。请更正这些单元格，或将其留空。"
label-looks-missing: 在 {column} 中，有 {count:,} 行的值为 {labels}，已作为类别保留。如果它表示缺失值，请将其列入 `data.missing`。
similar-labels: 在 {column} 中，类别 {labels} 仅在大小写、空格或末尾句点上有差别，仍被视为不同类别。如果含义相同，请统一写法。
similar-labels.rows: 在 {column} 中，数据第 {rows} 行的类别仅在大小写、空格或末尾句点上有差别，仍被视为不同类别。如果含义相同，请统一写法。
zero-padded: "{column} 被读取为数值，但含有 {examples} 这样的值。如果它们是代码，请将该列列入 `data.categorical`。"
date-serial: "{column} 中的时间（如 {example}）被读取为普通数值。如果它们是电子表格的日期序号，请将 `data.date_format` 设为 excel。"
id-as-predictor: "{column} 在 {rows:,} 行中有 {levels:,} 个不同的类别，因此它是标识列，不能用于预测。请把它声明为 `data.id`，或从公式中删除。"
id-as-predictor.declared: "{column} 把已声明的标识列用作预测变量，而标识对新的行不提供任何信息。请从公式中删除。"

# Rows
data-contract: "{column} 有 {count:,} 行违反检查 {check}（例如 {examples}）。请更正数据或修改该检查。"
data-contract.rows: 数据表共 {rows:,} 行，违反检查 {check}。请更正数据或修改该检查。
data-contract.table: 数据表违反检查 {check}（{detail}）。请更正数据或修改该检查。
unusable-data: 一次无人值守的运行无法使用其数据。{cause}
duplicate-id: 标识列 {column} 中 {examples} 重复出现（共 {count:,} 行重复，首次在第 {row:,} 行数据）。请删除重复的行；如果多行本应共用该值，请把该列声明为 `data.group`。
negative-size: "{column} 有负值（共 {count:,} 行，首次在第 {row:,} 行数据），而权重、暴露量和试验次数都不能为负。请更正这些行，或将单元格留空。"
copied-rows: "{rows:,} 行中有 {count:,} 行是其他行的副本，表连接常会留下这样的行。每个副本都与其原始行分在同一折。"
same-rows: "{read:,} 行中有 {count:,} 行（{share:.1%}）对某个候选模型而言缺失或不是有限数值，因此所有候选模型都不使用这些行。各列丢失的行数：{columns}。"
same-rows.awaited: "{read:,} 行中有 {count:,} 行属于最近的行且尚无 {column} 的值，因此未被使用。如果某些结果比其他结果来得早，请排除尚未结束的整个时期。"
same-rows.by-design: "{read:,} 行中有 {count:,} 行因位于序列开头而没有滞后值，或因权重、暴露量或试验次数为零，所有候选模型都不使用。各列涉及的行数：{columns}。"
same-rows.too-many: "{read:,} 行中有 {count:,} 行（{share:.1%}）对某个候选模型而言缺失或不是有限数值，超过了允许的 {most:.1%}。各列丢失的行数：{columns}。请设置 `data.incomplete: fill` 以填补预测变量的缺失值、去掉需要它们的候选模型，或调高 `data.max_dropped`。"
same-rows.gaps: "{read:,} 行中有 {count:,} 行（{share:.1%}）缺少取值或缺少滞后项所需的更早时间，超过了允许的 {most:.1%}。各列丢失的行数：{columns}。如果某些时间本来就不存在（如周末），请设置 `data.frequency: observed`；否则请补齐空缺或调高 `data.max_dropped`。"
same-rows.fitted: "{names} 拟合时所用的行与其余模型不同，因此得分无法比较。请在同一批行上拟合所有模型。"
same-rows.counts: "{name} 在 {rows:,} 行上拟合，而 {first} 在 {expected:,} 行上拟合，因此两者的似然无法比较。请先统一删除不完整的行，再用剩余的行重新拟合所有模型。"
same-rows.no-segment: "{read:,} 行中有 {count:,} 行缺少 {column} 的值，因此不属于任何分段。"
same-rows.too-many-without-segment: "{read:,} 行中有 {count:,} 行缺少 {column} 的值，因此不属于任何分段。请补全这些值，或调高 `data.max_dropped`。"
lost-rows-differ: "被排除的 {count:,} 行与保留的行不同：{response} 在这些行中的均值为 {lost:,.3g}，而保留的行为 {kept:,.3g}。模型及其误差只适用于与保留的行相似的行，其余的行可能得不到预测。设置 `data.incomplete: fill` 可保留缺少预测变量的行。"
lost-rows-differ.unfillable: 被排除的 {count:,} 行与保留的行不同：{response} 在这些行中的均值为 {lost:,.3g}，而保留的行为 {kept:,.3g}。模型及其误差只适用于与保留的行相似的行。请更正 {columns} 中的值，或修改没有取值的项。
filled: 缺失值已填补，且每次拟合只依据其自身的训练行：数值取训练行的中位数并附加一个缺失标志，缺失的类别自成一类。各列的缺失数：{columns}。
filled.pooled: 训练行少于 {fewest:,} 行的类别合并为 (other) 一类，新出现的类别也归入其中。各项中此类类别的个数：{columns}。
filled.separated: 在 {columns} 中，缺失值或稀有类别（单独或连同其他列的缺失值）划分出了一批结果全部相同的行，因此按最大似然拟合的模型无法估计其效应。在这类模型中，数值只取中位数而不加标志，类别并入最常见的一类。如果这样的行很多，请检查缺失本身是否泄露了响应变量。
filled.new-gaps: 模型没有学到某些列缺失时的效应，因此这些缺失值按典型值评分。各列的缺失数：{columns}。
filled.new-label: 模型从未见过 {column} 中的 {labels}，已按稀有类别评分（共 {count:,} 行）。
filled.new-label-alone: 模型从未见过 {column} 中的 {labels}，已按已知类别的平均水平评分（共 {count:,} 行）。
filled.not-finite: "{column} 在某些行上没有有限值，这些行按该项在训练行上的均值评分（共 {count:,} 行）。"
small-sample: 数据只有 {rows:,} 行，换一个样本很可能得到不同的选择。请把结论视为暂定。

# Times
duplicate-time: "{column} 在同一序列中重复出现 {examples}（共 {count:,} 行重复，首次在第 {row:,} 行数据），因此序列没有唯一的顺序。请删除重复的行，或把区分各序列的列声明为 `data.group`。"
series-gaps: 序列内部有 {count:,} 个时间步（{share:.1%}）没有可用的行。它们按未知处理，而不是按零处理。若当时响应值为零，请补上这些行。
series-gaps.carried: 有 {count:,} 行的预测需要某个没有数据行或缺少预测变量的时间点的响应值，已用此前的值代替。请为最后一个响应值之后的每个时间点提供完整的一行。
series-gaps.unused: "最近 {count:,} 步的响应值因所在行缺少预测变量而未被使用，预测从它们之前开始。请补全这些行，或设置 `data.incomplete: fill`，然后重新运行。"
short-series: 该序列只够划出 {origins} 个测试区段，因此模型的选择、误差和区间都很粗略。缩短 `horizon` 可以得到更多区段。
short-series.horizon: 序列太短，无法检验向前 {horizon:,} 步的预测。实际只检验到 {tested:,} 步，更远处的误差很可能更大。
known-in-advance: 检验预测时使用了 {columns} 的实际未来值。若这些值本身也需要预测，真实误差会更大：请改用其滞后 {horizon:,} 步的值。
closed-times: "{column} 有 {count:,} 行落在序列通常不营业的钟点或日子，已被搁置：{times}。若这些时间也要建模，请在 `data.frequency` 中写明步长。"
closed-times.repeated-hour: 调整时钟使 {column} 的一个小时重复出现，第二次出现的 {count:,} 行已被搁置：{times}。
closed-times.predict: 有 {count:,} 行落在序列不营业的钟点或日子，因此没有预测值。
outlier: "{column} 在 {times} 的取值远离所有可比的值，预测及其检验都没有使用它。若是错误，请更正；若这类取值还会出现，请设置 `data.outliers: keep`。"
outlier.rows: "{column} 在 {times}（数据第 {rows} 行）的取值远离所有可比的值，预测及其检验都没有使用它。若是错误，请更正；若这类取值还会出现，请设置 `data.outliers: keep`。"
incomplete-period: "最后一期（{times}）似乎不完整：{column} 远低于按序列应有的水平，预测没有使用它。若下降属实，预测就会偏高，请设置 `data.outliers: keep`。"
incomplete-period.rows: "数据第 {rows} 行的最后一期（{times}）似乎不完整：{column} 远低于按序列应有的水平，预测没有使用它。若下降属实，预测就会偏高，请设置 `data.outliers: keep`。"
