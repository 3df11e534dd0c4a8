# English wording of findings and statements, as str.format templates. The part of a key before the dot is the code.

# Reading
label-looks-missing: >-
  In {column}, {count:,} rows hold {labels}, which was kept as a label. If it means a missing value, list it under
  `data.missing`.
similar-labels: >-
  In {column}, the labels {labels} differ only in letter case, spacing or a final period, and were kept apart. If they
  mean the same, spell them alike.
zero-padded: >-
  {column} was read as numbers, though it has values such as {examples}. If these are codes, list the column under
  `data.categorical`.
date-serial: >-
  The times in {column}, such as {example}, were read as plain numbers. If they are a spreadsheet's day numbers, set
  `data.date_format` to excel.
encoding-guessed: >-
  The file is not UTF-8. It was read as {encoding}, which gives text such as "{example}". If that looks wrong, set
  `data.encoding`.
rows-skipped.header: Row {rows} of the file repeats the header and was left out.
rows-skipped.units: Row {rows} of the file ({text}) was taken for the columns' units and left out.
rows-skipped.footer: Row {rows} of the file ({text}) was taken for a total or a note and left out.
totals-row: >-
  In {columns}, the last row equals the sum of the rows above it. If it is a row of totals, remove it or list it under
  `data.skip_rows`.
ragged-rows: >-
  {count:,} lines of the file do not have the usual {fields} fields (line {lines}). Absent fields were taken as missing
  values at the end of the line; check that no value has slipped into another column.
files-differ: The file {file} lacks {columns}, which other files have, so its rows are missing there.

# The data contract
data-contract: >-
  {column} breaks the check {check} in {count:,} rows (for example {examples}). Correct the data, or change the check.
data-contract.rows: The table, of {rows:,} rows, breaks the check {check}. Correct the data, or change the check.
data-contract.table: The table breaks the check {check} ({detail}). Correct the data, or change the check.
