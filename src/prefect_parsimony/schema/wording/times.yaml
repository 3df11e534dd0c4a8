closed-times: >-
  Some rows of {column} lie at hours or on days when the series is otherwise closed, and were set aside (rows: {count:,}):
  {times}. To model such times too, state the step in `data.frequency`.
closed-times.repeated-hour: >-
  A change of clocks repeats an hour of {column}, and the second pass was set aside (rows: {count:,}): {times}.
closed-times.predict: "Some rows lie at hours or on days when the series is closed, and have no prediction (rows: {count:,})."
outlier: >-
  {column} is far from anything comparable at {times}, so the forecasts were made and tested without it there. Correct it
  if it is an error, or set `data.outliers: keep` if such values will come again.
outlier.rows: >-
  {column} is far from anything comparable at {times} (data rows {rows}), so the forecasts were made and tested without it
  there. Correct it if it is an error, or set `data.outliers: keep` if such values will come again.
incomplete-period: >-
  The last period, {times}, looks incomplete: {column} is far below what the series leads one to expect. The forecasts do
  not use it. If the fall is real, they are too high: set `data.outliers: keep`.
incomplete-period.rows: >-
  The last period, {times}, looks incomplete in data rows {rows}: {column} is far below what the series leads one to expect.
  The forecasts do not use it. If the fall is real, they are too high: set `data.outliers: keep`.
