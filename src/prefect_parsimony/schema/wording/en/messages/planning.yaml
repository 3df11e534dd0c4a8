summed: "The {read:,} rows of the log were added up to {sums:,} sums, of which {zeros:,} are zero."
summed.unusable: "Rows that lack {time} or {response} are in no sum ({count:,} in all)."
summed.partial: The log covers only a part of the step that begins at {times}, so that sum was left out.
series-changed.closed: >-
  Series of {column} that have closed: {labels} ({count:,} in all). Their data end well before {time}, so they are
  retired and get no forecast.
series-changed.new: >-
  Series of {column} that are new: {labels} ({count:,} in all). They are too short for a model, so each is forecast to
  keep its share of the others. That allows for no growth after an opening.
series-changed.late: >-
  The models for {column} {labels} have no data as late as the others', which reach {time}. Their forecasts start with
  the others', and so look further ahead than was tested.
series-changed.left-out: The totals leave out {column} {labels}, for which there is no forecast.
series-changed.no-totals: Totals and new series need the forecasts of all series, and `future` lacks {column} {labels}.
series-changed.summed: >-
  Some models in force are no longer those of the run that reconciled the forecasts, so the totals are plain sums.
