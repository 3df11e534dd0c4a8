# Censored times.
follow-up.labels: The response {column} holds labels, and with `status` it must be a time. Name the column of numbers.
follow-up.negative: >-
  The time {column} is negative (rows: {count:,}; the first is data row {row:,}). Correct those rows, or list a code for
  a gap under `data.missing`.
follow-up.competing: >-
  The status {column} has {count:,} values ({labels}), and competing risks are not supported. Give it two: the event,
  and censored. Counting another outcome as censored overstates the risk, so consider one event for all outcomes. List a
  value that means unknown under `data.missing`.
follow-up.intervals: >-
  The rows look like intervals from {start} to {column}, several for each subject, and predictors that vary in time are
  not supported. Keep one row for each subject, with its whole follow-up and the values known at the start.
follow-up.no-events: >-
  No usable row has the event, since {column} is never {event}. Check `event`, or wait for a longer follow-up.
follow-up.one-event: >-
  Only one usable row has the event, which is {event} in {column}. Check `event`, or wait for a longer follow-up.
follow-up.beyond: >-
  `risk_at` has {times}, beyond the follow-up, which ends at {last}. Choose earlier times, in the units of {column}.
follow-up.early: >-
  Every time of `risk_at` lies before the first event, which is at {first}. Choose later times, in the units of
  {column}.
follow-up.thin: >-
  The number of rows that were followed until {time} is only {count:,}, so the risks by then and their scores are rough.
  Choose an earlier time in `risk_at`.
follow-up.default: The spec has no `risk_at`, so the risks are those by {times}. Set it, or new data may move these times.
follow-up.short: The follow-up of these rows is too short for the later times, so only the risks by {times} were measured.
response-leak.status: >-
  The status {status} stands on the right-hand side of {names}, where it would predict itself. Remove it.
response-leak.other-event: >-
  {column} seems to record another event of the same follow-up, which is not known at its start. Take it out of the
  formulas, since every score with it is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.end: >-
  {column} is another column plus the time, as the end of the follow-up is. Take it out of the formulas, since every
  score with it is too good. If it is known beforehand, list it under `known_in_advance`.
giveaway.other-event: it seems to record another event of the same follow-up, which is not known at its start
giveaway.end: it is another column plus the time, as the end of the follow-up is
too-few-rows.events: >-
  {names} failed: the number of events is {events:,}, too few for so many parameters. Use fewer terms, or a penalty.
not-converged.times: >-
  {names} failed: the fit did not reach a maximum of the likelihood. Look for extreme values, or for a predictor that was
  computed from the time.
changing-hazards: >-
  The effect of {terms} changes with time, so the hazards are not proportional, and its hazard ratio is an average over
  the follow-up. Put a factor in `strata()`, or add a candidate with `family: lognormal`.
held.risk: >-
  On {rows:,} rows the model in force expects a risk of {expected:.1%} by {time}, and the Kaplan-Meier estimate is
  {observed:.1%}. Check the coding of the status, and the unit of the time.
held.no-model: >-
  On {rows:,} rows the Brier score of the model in force is {loss:.3g}, clearly worse than the {plain:.3g} of one
  Kaplan-Meier curve. Check the coding of the status, and the unit of the time.
held.risk-at: >-
  The model in force gives the risk by {before}, and this run gives it by {now}, so the columns of a prediction would
  change.
