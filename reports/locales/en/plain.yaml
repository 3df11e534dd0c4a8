# Page one's words for findings whose own are technical, by the finding's key. They take its facts, and hold no HTML.

plain:
  no-better-than-constant: >-
    On rows that it had not seen, it was not clearly better than giving every row the same prediction.
  small-gain: >-
    The columns carry some information, but on unseen rows it was not clearly better than one prediction for all.
  no-better-than-last-value: On rows that it had not seen, it was not clearly better than repeating the last value.
  outside-confidence-set: The gap is more than chance would explain.
  benchmark-ahead: The error score of {name}, which was not allowed to win, is {share:.0%} lower.
  unstable-choice: Other data may well give a somewhat different model.
  unstable-choice.never: No repeat on half of the data chose it, so other data may well give another model.
  rules-disagree.bands: The scores of fit and the tests of prediction favour different models. The tests decided.
  dependent-rows.groups: They come in {groups:,} groups, so the choice rests on tested predictions alone.
  dependent-rows.serial: One miss tends to be followed by a like one, so some pattern over time is left unused.
  dependent-rows.means: Rows of one group tend to be missed in the same direction.
  overdispersion.poisson: >-
    They vary {ratio:.1f} times as much as {name} assumes, so the choice rests on tested predictions alone.
  overdispersion.binomial: >-
    They vary {ratio:.1f} times as much as {name} assumes, so the choice rests on tested predictions alone.
  overdispersion.chosen: >-
    They vary {ratio:.1f} times as much as the chosen model assumes. Its averages may be sound, but extremes are
    likelier than it says.
  residual-spread: >-
    Beyond what it allows for, its misses are {ratio:.1f} times as large for some sizes of prediction as for others.
  residual-shape: Do not judge the worst case from the average miss, and look for rows with wrong values.
  miscalibrated: >-
    Predictions of some sizes run too high, and others too low. The plot of observed against predicted shows which.
  influential-rows: "Check the data in these rows: {rows}."
  collinearity: Predictions hold, but the effects of {terms} cannot be told apart from the others.
  few-events: With so few, it probably overstates how much each column matters.
  misspecified: Trust its tested errors more than its scores of fit.
  singular-fit.random: >-
    Its predictions are sound, but it allows for more kinds of difference between the groups of {groups} than the data
    show.
  separation: >-
    That happens when a rare label has only one outcome, for example. It ruled out {names}.
  separation.chosen: >-
    That happens when a rare label has only one outcome, for example. The data cannot tell how large such an effect is.
    Make sure that every column is known before the outcome.
  assessment-incomplete: In {count} of {total} repeats no model could be chosen, so the figures above are less sure.
  assessment-incomplete.estimate: >-
    It could not be repeated without the tested rows, so the figures above may be too good.
