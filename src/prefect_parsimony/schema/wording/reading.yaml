# Reading
label-looks-missing: >-
  In {column}, {count:,} rows hold {labels}, which was kept as a label. If it means a missing value, list it under
  `data.missing`.
similar-labels: >-
  In {column}, the labels {labels} differ only in letter case, spacing or a final period, and were kept apart. If they
  mean the same, spell them alike.
similar-labels.rows: >-
  In {column}, the labels in data rows {rows} differ only in letter case, spacing or a final period, and were kept apart.
  If they mean the same, spell them alike.
zero-padded: >-
  {column} was read as numbers, though it has values such as {examples}. If these are codes, list the column under
  `data.categorical`.
date-serial: >-
  The times in {column}, such as {example}, were read as plain numbers. If they are a spreadsheet's day numbers, set
  `data.date_format` to excel.
encoding-guessed: >-
  The file is not UTF-8. It was read as {encoding}, which gives text such as "{example}". If that looks wrong, set
  `data.encoding`.
encoding-guessed.unused: >-
  The file is not UTF-8. It was read as {encoding}, which changes no header and no label of a predictor or the
  response. If you know the encoding, set `data.encoding`.
rows-skipped.listed: Row {rows} of the file was left out, as `data.skip_rows` asks.
rows-skipped.header: Row {rows} of the file repeats the header and was left out.
rows-skipped.units: Row {rows} of the file was taken for the columns' units or other facts about them, and left out.
rows-skipped.footer: Row {rows} of the file was taken for a note and left out.
rows-skipped.title: Row {rows} of the file was taken for a title and left out.
rows-skipped.subtotal: Row {rows} of the source holds the sums of other rows, and was left out as a total.
rows-skipped.total: Row {rows} of the file was taken for a total ("{word}") or a note, and left out.
totals-row: >-
  In row {rows} of the source, {column} equals the sum of the rows above. The row was kept as data. If it is a total,
  remove it or list it under `data.skip_rows`.
totals-row.inner: >-
  Row {rows} of the file may be a subtotal ("{word}"), and was kept as data. If it is one, remove it or list it under
  `data.skip_rows`.
totals-row.predict: >-
  Row {rows} of the file may be a total or a note. It was kept, without a prediction if the model cannot use it.
ragged-rows: >-
  {count:,} lines of the file do not have the usual {fields} fields (line {lines}). Absent fields were taken as missing
  values at the end of the line; check that no value has slipped into another column.
ragged-rows.names: >-
  Every line has one field more than the header, so the first was taken for a row name, as R writes it. If the header
  lacks a name instead, set `data.header_row` and give all the names in `data.columns`.
files-differ.dates: >-
  The dates in {column} of {files} do not show their order of day, month and year, and were read like those of the
  other files. Check that this is right, and confirm it with `data.date_format`.
files-differ: The file {file} lacks {columns}, which other files have, so its rows are missing there.

# The data contract
data-contract: >-
  {column} breaks the check {check} in {count:,} rows (for example {examples}). Correct the data, or change the check.
data-contract.rows: The table, of {rows:,} rows, breaks the check {check}. Correct the data, or change the check.
data-contract.table: The table breaks the check {check} ({detail}). Correct the data, or change the check.

# Columns
missing-column: >-
  The data have no column {column}, which is needed by {names}. Add it, or correct the spec. The columns are {headers}.
  If those are not the headers, set `data.header_row`, `data.separator` or `data.encoding`.
missing-column.no-header: >-
  The file seems to have no header, since the row that was taken for one reads like data. Name its columns, in order,
  in `data.columns`.
missing-column.misspelt: >-
  The data have no column {column}, which is needed by {names}. Did you mean {nearest}? The columns are {headers}.
mixed-column: >-
  {column} holds numbers or dates, but also other text such as {examples} (cells: {count:,}; the first is in data row
  {row:,}). Correct those cells, list the text under `data.missing`, or list the column under `data.categorical`.
mixed-column.unit: >-
  {column} is in {unit}, and the model has no unit on record for it. Check that it was fitted on the same unit.
mixed-column.predict: >-
  {column} must hold numbers or dates, but has text such as {examples} (cells: {count:,}; the first is in data row
  {row:,}). Correct those cells, or leave them blank.
