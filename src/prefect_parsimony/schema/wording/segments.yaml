verdict.by_segment: "A model was chosen for {count:,} of the {total:,} segments of {column}."
segment-failed: >-
  Segments of {column} that failed: {labels} ({count:,} in all; causes: {codes}). Each keeps any earlier model in force.
segment-failed.all: "Every segment of {column} failed ({count:,} in all; causes: {codes})."
segment-failed.absent: >-
  Segments of {column} that have a model and are no longer in the data: {labels} ({count:,} in all). Their earlier
  models stay in force.
segment-failed.unusable: "The spec cannot be used on this segment. {cause}"
segment-failed.crash: "The work on this segment crashed, which may be a bug. {cause}"
no-better-than-constant.segments: >-
  Segments of {column} whose model was not shown to predict better than their baseline: {labels} ({count:,} in all).
same-rows.no-segment: "{count:,} of {read:,} rows have no value of {column}, so they belong to no segment."
same-rows.too-many-without-segment: >-
  {count:,} of {read:,} rows have no value of {column}, so they belong to no segment. Fill in the values, or raise
  `data.max_dropped`.
segment-failed.no-model: >-
  There is no model for {column} {labels}, so their rows have no prediction ({count:,} in all: data rows {where}).
segment-failed.no-label: "Rows without a value of {column} have no prediction ({count:,} in all: data rows {where})."
segment-failed.no-forecast: "There is no model, and so no forecast, for {column} {labels}."
segment-failed.earlier-model: >-
  The latest run gave no new model for {column} {labels}, so their forecasts start where an earlier run's data ended.
segment-failed.ended: >-
  The models for {column} {labels} have no data as late as the others', which reach {time}. Their forecasts up to that
  time are left out, since it is past.
segment-failed.behind: >-
  The models for {column} {labels} have no data as late as the others', which reach {time}. Their forecasts begin at or
  before that time.
segment-failed.remark: "For {column} {labels}: {remark}"
segment-failed.more-remarks: "There are further warnings for {column} {labels}. Predict for fewer segments to see them."
