# Copies, stricter folds, and predictors that give the answer away.

check:
  copied-rows: Copied rows
  optimistic-folds: Stricter folds
worry:
  optimistic-folds: The usual test was too easy.
verdict:
  easy_folds: A lead, but in a test that was too easy
  too_good: "Too good to be true: a predictor seems to give the answer away"
plain:
  dependent-rows.copies: Many are copies, and only {rows:,} differ. Each row was tested together with its copies.
  optimistic-folds.group: >-
    It let the model learn from other rows of the same {columns}. The error above is for a new one. To choose a model for
    new ones, set `data.group` to {setting} and run again.
  optimistic-folds.together: >-
    Rows that agree in {columns} seem to come from one source, and it let the model learn from them. The error above is
    for a new source. To choose a model for new ones, set `cv.together` to [{setting}] and run again.
  optimistic-folds.time: >-
    It let the model learn from later rows, and the response drifts along {columns}. The error above is for the future.
    To choose a model for that, set `data.time` to {setting} and run again.
stricter:
  basis:
    group: Measured on {count:row|rows}, each predicted without any row of the same “{columns}”.
    together: Measured on {count:row|rows}, each predicted without any row that agrees with it in “{columns}”.
    time: Measured on {count:row|rows}, each predicted from rows with an earlier “{columns}”.
  folds:
    group: The chosen model was also tested with all rows of one “{columns}” in one fold.
    together: The chosen model was also tested with all rows that agree in “{columns}” in one fold.
    time: The chosen model was also tested on later values of “{columns}” than it was fitted on.
  loss: So tested, its {loss} is {value}, where the spec’s own folds give {usual}.
  usual: The easier test gives {figure} for the headline’s figure.
  larger: That is clearly larger. Page one gives this error. The other figures of this report, and the model’s prediction intervals, rest on the spec’s own folds.
  alike: That is not clearly larger.
