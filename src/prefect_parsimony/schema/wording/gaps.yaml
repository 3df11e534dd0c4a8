# Gaps and rare labels
filled: >-
  Gaps were filled, from the training rows of each fit alone: a number takes their median and gets a flag, and a missing
  label is a level. Gaps by column: {columns}.
filled.pooled: >-
  Labels with fewer than {fewest:,} training rows share the level (other), which a new label joins too. Such labels by
  term: {columns}.
filled.separated: >-
  In {columns}, the gaps or the rare labels set apart rows that all have the same outcome, alone or beside the gaps of
  other columns, so a model of events or counts cannot estimate their effect. There a number takes the median without a
  flag, and a label joins the commonest one. If these rows are many, check whether the gap gives the response away.
filled.new-gaps: >-
  The model has learned no effect of a gap in some columns, so their gaps were scored as typical values. Gaps by column:
  {columns}.
filled.new-label: "The model never saw {labels} in {column}, and scored them as it does rare labels (rows: {count:,})."
filled.new-label-alone: >-
  The model never saw {labels} in {column}, and scored them as the average of the labels that it knows (rows: {count:,}).
filled.not-finite: "{column} has no finite value in some rows, which were scored at its training mean (rows: {count:,})."
lost-rows-differ: >-
  The {count:,} rows that were left out differ from those that were kept: {response} averages {lost:,.3g} in them,
  against {kept:,.3g}. The model and its error hold only for rows like the kept ones, and rows like the others may get no
  prediction. Set `data.incomplete: fill` to keep rows that lack a predictor.
lost-rows-differ.unfillable: >-
  The {count:,} rows that were left out differ from those that were kept: {response} averages {lost:,.3g} in them,
  against {kept:,.3g}. The model and its error hold only for rows like the kept ones. Correct the values, or change the
  terms that have none, in {columns}.
held.gaps: >-
  {column} is missing in {share:.0%} of {rows:,} rows, against {before:.0%} when the model in force was fitted. Filling
  so many gaps would hide a fault in the source.
