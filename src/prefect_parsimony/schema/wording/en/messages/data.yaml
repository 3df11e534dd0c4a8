# The table: how it was read, its columns, its rows and its times.

# Reading
encoding-guessed: >-
  The file is not UTF-8. It was read as {encoding}, which gives text such as "{example}". If that looks wrong, set
  `data.encoding`.
encoding-guessed.unused: >-
  The file is not UTF-8. It was read as {encoding}, which changes no header and no label of a predictor or the response.
  If you know the encoding, set `data.encoding`.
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
  The dates in {column} of {files} do not show their order of day, month and year, and were read like those of the other
  files. Check that this is right, and confirm it with `data.date_format`.
files-differ: The file {file} lacks {columns}, which other files have, so its rows are missing there.

# Columns
missing-column: >-
  The data have no column {column}, which is needed by {names}. Add it, or correct the spec. The columns are {headers}.
  If those are not the headers, set `data.header_row`, `data.separator` or `data.encoding`.
missing-column.no-header: >-
  The file seems to have no header, since the row that was taken for one reads like data. Name its columns, in order, in
  `data.columns`.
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
label-looks-missing: >-
  In {column}, {count:,} rows hold {labels}, which was kept as a label. If it means a missing value, list it under
  `data.missing`.
similar-labels: >-
  In {column}, the labels {labels} differ only in letter case, spacing or a final period, and were kept apart. If they
  mean the same, spell them alike.
similar-labels.rows: >-
  In {column}, the labels in data rows {rows} differ only in letter case, spacing or a final period, and were kept
  apart. If they mean the same, spell them alike.
zero-padded: >-
  {column} was read as numbers, though it has values such as {examples}. If these are codes, list the column under
  `data.categorical`.
date-serial: >-
  The times in {column}, such as {example}, were read as plain numbers. If they are a spreadsheet's day numbers, set
  `data.date_format` to excel.
id-as-predictor: >-
  {column} has {levels:,} different labels in {rows:,} rows, so it is an id and can predict nothing. Declare it as
  `data.id`, or take it out of the formula.
id-as-predictor.declared: >-
  {column} uses the declared id as a predictor, and an id says nothing about new rows. Take it out of the formula.

# Rows
data-contract: >-
  {column} breaks the check {check} in {count:,} rows (for example {examples}). Correct the data, or change the check.
data-contract.rows: The table, of {rows:,} rows, breaks the check {check}. Correct the data, or change the check.
data-contract.table: The table breaks the check {check} ({detail}). Correct the data, or change the check.
unusable-data: An unattended run could not use its data. {cause}
duplicate-id: >-
  The id column {column} repeats {examples} (repeated rows: {count:,}; the first is data row {row:,}). Remove the
  copies; if rows rightly share the value, declare the column as `data.group`.
negative-size: >-
  {column} is negative (rows: {count:,}; the first is data row {row:,}), which a weight, an exposure or a number of
  trials cannot be. Correct those rows, or leave the cells blank.
copied-rows: >-
  {count:,} of the {rows:,} rows are copies of others, as a join leaves them. Each was kept in the fold of its original.
same-rows: >-
  {count:,} of {read:,} rows ({share:.1%}) are missing or not finite for some candidate, so they were left out for all.
  Rows lost by column: {columns}.
same-rows.awaited: >-
  {count:,} of {read:,} rows are among the latest and have no {column} yet, so they were left out. If some outcomes
  come sooner than others, leave out the whole period that is still open.
same-rows.by-design: >-
  {count:,} of {read:,} rows were left out for all candidates, because they start a series and have no lag, or have zero
  weight, exposure or trials. Rows by column: {columns}.
same-rows.too-many: >-
  {count:,} of {read:,} rows ({share:.1%}) are missing or not finite for some candidate, above the {most:.1%} allowed.
  Rows lost by column: {columns}. Set `data.incomplete: fill` for gaps in predictors, drop the candidates that need
  them, or raise `data.max_dropped`.
same-rows.gaps: >-
  {count:,} of {read:,} rows ({share:.1%}) lack a value or the earlier time that a lag needs, above the {most:.1%}
  allowed. Rows lost by column: {columns}. If times are absent by design, as weekends are, set `data.frequency:
  observed`; otherwise fill the gaps or raise `data.max_dropped`.
same-rows.fitted: >-
  The fits of {names} used other rows than the rest, so their scores cannot be compared. Fit all on one set of rows.
same-rows.counts: >-
  {name} was fitted on {rows:,} rows and {first} on {expected:,}, so their likelihoods cannot be compared. Drop the
  incomplete rows once, and refit all on what is left.
same-rows.no-segment: "{count:,} of {read:,} rows have no value of {column}, so they belong to no segment."
same-rows.too-many-without-segment: >-
  {count:,} of {read:,} rows have no value of {column}, so they belong to no segment. Fill in the values, or raise
  `data.max_dropped`.
lost-rows-differ: >-
  The {count:,} rows that were left out differ from those that were kept: {response} averages {lost:,.3g} in them,
  against {kept:,.3g}. The model and its error hold only for rows like the kept ones, and rows like the others may get
  no prediction. Set `data.incomplete: fill` to keep rows that lack a predictor.
lost-rows-differ.unfillable: >-
  The {count:,} rows that were left out differ from those that were kept: {response} averages {lost:,.3g} in them,
  against {kept:,.3g}. The model and its error hold only for rows like the kept ones. Correct the values, or change the
  terms that have none, in {columns}.
filled: >-
  Gaps were filled, from the training rows of each fit alone: a number takes their median and gets a flag, and a missing
  label is a level. Gaps by column: {columns}.
filled.pooled: >-
  Labels with fewer than {fewest:,} training rows share the level (other), which a new label joins too. Such labels by
  term: {columns}.
filled.separated: >-
  In {columns}, the gaps or the rare labels set apart rows that all have the same outcome, alone or beside the gaps of
  other columns, so a model fitted by maximum likelihood cannot estimate their effect. In such a model a number takes
  the median without a flag, and a label joins the commonest one. If these rows are many, check whether the gap gives
  the response away.
filled.new-gaps: >-
  The model has learned no effect of a gap in some columns, so their gaps were scored as typical values. Gaps by column:
  {columns}.
filled.new-label: "The model never saw {labels} in {column}, and scored them as it does rare labels (rows: {count:,})."
filled.new-label-alone: >-
  The model never saw {labels} in {column}, and scored them as the average of the labels that it knows (rows:
  {count:,}).
filled.not-finite: >-
  {column} has no finite value in some rows, which were scored at its training mean (rows: {count:,}).
small-sample: With only {rows:,} rows, another sample could well give another choice. Read it as provisional.

# Times
duplicate-time: >-
  {column} repeats {examples} within a series (repeated rows: {count:,}; the first is data row {row:,}), so the series
  has no single order. Remove the copies, or declare the column that tells the series apart as `data.group`.
series-gaps: >-
  {count:,} steps inside the series ({share:.1%}) have no usable row. They are treated as unknown, and not as zero. If
  the response was zero then, add those rows.
series-gaps.carried: >-
  Some predictions need the response at a time that has no row, or lacks a predictor, so the value before it stood in
  (rows: {count:,}). Give a complete row for every time after the last response.
series-gaps.unused: >-
  The latest responses were not used, since their rows lack a predictor (steps: {count:,}). The forecasts start from
  before them. Complete those rows, or set `data.incomplete: fill`, and run the spec again.
short-series: >-
  The series allows only {origins} test blocks, so the choice, the errors and the intervals are rough. A shorter
  `horizon` allows more.
short-series.horizon: >-
  The series is too short to test forecasts {horizon:,} steps ahead. They were tested up to {tested:,} steps, and the
  errors beyond that are likely to be larger.
known-in-advance: >-
  The tested forecasts were given the actual future values of {columns}. If those must themselves be forecast, the real
  error will be larger: use them with a lag of {horizon:,} instead.
closed-times: >-
  Some rows of {column} lie at hours or on days when the series is otherwise closed, and were set aside (rows:
  {count:,}): {times}. To model such times too, state the step in `data.frequency`.
closed-times.repeated-hour: >-
  A change of clocks repeats an hour of {column}, and the second pass was set aside (rows: {count:,}): {times}.
closed-times.predict: >-
  Some rows lie at hours or on days when the series is closed, and have no prediction (rows: {count:,}).
outlier: >-
  {column} is far from anything comparable at {times}, so the forecasts were made and tested without it there. Correct
  it if it is an error, or set `data.outliers: keep` if such values will come again.
outlier.rows: >-
  {column} is far from anything comparable at {times} (data rows {rows}), so the forecasts were made and tested without
  it there. Correct it if it is an error, or set `data.outliers: keep` if such values will come again.
incomplete-period: >-
  The last period, {times}, looks incomplete: {column} is far below what the series leads one to expect. The forecasts
  do not use it. If the fall is real, they are too high: set `data.outliers: keep`.
incomplete-period.rows: >-
  The last period, {times}, looks incomplete in data rows {rows}: {column} is far below what the series leads one to
  expect. The forecasts do not use it. If the fall is real, they are too high: set `data.outliers: keep`.
