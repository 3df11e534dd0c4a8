# Columns that give the answer away
giveaway.filled: "it is filled in, or leaves its usual value, for one outcome only, as if written down after the event"
giveaway.repeats: "it is the outcome under another name"
giveaway.numbered: "it numbers the rows, and the numbers were handed out by outcome"
giveaway.follow-up: "it looks like the time of follow-up, which the event itself cuts short"
giveaway.computed: "it rises or falls with the response without one exception, as if computed from it"
giveaway.sum: "it and other columns add up to the response exactly"
giveaway.ratio: "it is the response divided or multiplied by another column"
response-leak.filled: >-
  {column} is filled in, or leaves its usual value, for one outcome only, as if written down after the event. Take it
  out of the formulas, since every score with it is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.repeats: >-
  {column} is the outcome under another name. Take it out of the formulas, since every score with it is too good. If it
  is known beforehand, list it under `known_in_advance`.
response-leak.numbered: >-
  {column} numbers the rows, and the numbers were handed out by outcome. Take it out of the formulas, since every score
  with it is too good. If new rows are numbered alike beforehand, list it under `known_in_advance`.
response-leak.follow-up: >-
  {column} looks like the time of follow-up, which the event itself cuts short. Take it out of the formulas, since every
  score with it is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.computed: >-
  {column} rises or falls with the response without one exception, as if computed from it. Take it out of the formulas,
  since every score with it is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.sum: >-
  {column} and other predictors add up to the response exactly. Take it out of the formulas, since every score with it
  is too good. If it is known beforehand, list it under `known_in_advance`.
response-leak.ratio: >-
  {column} is the response divided or multiplied by another predictor. Take it out of the formulas, since every score
  with it is too good. If it is known beforehand, list it under `known_in_advance`.
verdict.too_good: "{name} was chosen, but its scores cannot be trusted, because {column} seems to give the answer away."
verdict.easy_folds: "{name} was chosen and leads under the spec's folds, but these are too easy."
held.giveaway: >-
  {column} seems to give the answer away. Take it out of the formulas or, if it is known beforehand, list it under
  `known_in_advance`.

# Folds
copied-rows: >-
  {count:,} of the {rows:,} rows are copies of others, as a join leaves them. Each was kept in the fold of its original.
dependent-rows.copies: >-
  Many rows are copies, so only {rows:,} differ, and criteria count all as independent. They are shown but do not bind;
  cross-validation decides, with each row's copies in one fold.
optimistic-folds.group: >-
  Rows with the same {columns} resemble each other, and the folds part them. For a new {columns} the loss ({measure}) is
  {loss:,.4g}, not {usual:,.4g}. If the model is for new ones, set `data.group` to {setting}.
optimistic-folds.together: >-
  Rows that agree in {columns} seem to come from one source, and the folds part them. For a new source the loss
  ({measure}) is {loss:,.4g}, not {usual:,.4g}. If the model is for new ones, set `cv.together` to [{setting}].
optimistic-folds.time: >-
  The response drifts along {columns}, and the folds mix earlier and later rows. On later rows the loss ({measure}) is
  {loss:,.4g}, not {usual:,.4g}. If the model is for the future, set `data.time` to {setting}.
