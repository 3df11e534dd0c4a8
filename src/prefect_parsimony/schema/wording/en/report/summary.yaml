# Page one.

# The masthead and the headings
front.response: Response
front.data: Data
front.no_data.fits: Models fitted beforehand
front.no_data.spec: Not read
front.rows: Rows
front.rows_selected: "{used} used of {read}"
front.held_out: "{count} held out"
front.spare: "{count} more in the final fit"
front.rows_refused: "{read} read"
front.owner: Owner
front.run: Run
front.chosen: "Chosen: <b>{name}</b>"
front.it_is: It is {kind}.
front.why: Why this one
front.leaders: Leading candidates
front.caption.lead: <b>Fewest parameters (k) first; further left is better.</b>
front.caption.delta: "{criterion} weighs fit against size, and its band ends {cutoff} above the best."
front.caption.not_binding: "{criterion} is shown, but does not decide here."
front.caption.cv: The {loss} is from rows left out of the fit; its lines and its band span one standard error.
front.caption.optimism: A search flatters what it finds, so such models’ losses have been raised.
front.caption.drivers: >-
  Bars show each column’s share of the importance. Figures are averages with the other columns unchanged, and need not
  show causes.
front.caption.directions: The spec holds {count:column|columns} to one direction.
front.caption.other_drivers: The model uses {count:more column|more columns}.
front.more_findings: See “Findings” for {count} more.
front.to_put_right: What to put right
front.refusal: >-
  A comparison made in spite of this would look sound and be wrong, so none is reported. Correct the data or the spec
  and run it again.
front.skipped: "{count:other row|other rows} skipped"
front.drivers: What drives the prediction
front.worries: What to worry about
front.no_driver: No column makes a measurable difference to the error.
front.more_warnings: See “Findings”.
front.groups: It learns how each of the {count} groups of <b>{group}</b> differs from the rest.
front.group_sd: A group’s baseline typically lies {sd} from the average.
front.chosen_held: "Fitted anew on the suspect data, and not in use: <b>{name}</b>"
front.also: "Also:"
front.group_slopes: The groups also differ in the effect of
front.forecast: The forecast
front.own_past: "It forecasts from the series’ own past: its recent level and any trend or season."
front.also_uses: "It also uses:"

# The verdict
verdict.clear_lead: A clear lead
verdict.clear_lead_unsteady: A clear lead on these data, but not a steady one
verdict.not_separable: Not separable, so the simplest was chosen
verdict.not_separable_tie: Not separable from a rival of the same size, so the better scorer was chosen
verdict.not_separable_by_bic: Not separable, so the best supported was chosen
verdict.not_separable_from_rivals: Not separable from its closest rivals
verdict.only_candidate: One candidate, so there was no contest
verdict.only_path: One penalised model, so only its penalty was chosen
verdict.not_shown_better: Not shown to be better than a constant
verdict.held: "Held: the data are suspect, so the model in force is unchanged"
verdict.no_better_than_constant: No better than a constant
verdict.refused: Refused
verdict.outscored: Chosen by the rules, although it is not the best predictor
verdict.easy_folds: A lead, but in a test that was too easy
verdict.too_good: "Too good to be true: a predictor seems to give the answer away"

# How good the model is
quality.number: Its predictions of “{name}” miss by {miss} on average
quality.forecast: Its forecasts of “{name}” miss by {miss} on average
quality.events: It ranks a “{label}” case above another case {auc} of the time
quality.successes: It misses the share of successes by {miss} percentage points on average
quality.classes: It names the right “{name}” for {right} of rows
quality.commonest: Always naming the commonest class would be right for {right}.
quality.auc: That is an AUC of {auc}, where guessing scores 0.50.
quality.wrong: >-
  As a yes-or-no call it is wrong for {wrong} of rows, against {constant} for always giving the commoner answer.
quality.relative: The tested rows average {mean}, and half of the misses are under {relative} of the actual value.
quality.mean: The tested rows average {mean}.
quality.constant: Without a model the miss would be {miss}.
quality.constant_points: Without a model the miss would be {miss} points.
quality.r2: It explains {r2} of the variation.
quality.last_value: Repeating the last value misses by {last}.
quality.last_season: Repeating the last value misses by {last}, and repeating the last season by {season}.
quality.lift: >-
  The {share} of rows that it rates highest had {top} times the average rate, and the lowest {low_share} had {bottom}
  times.
quality.rare: The {share} of rows that it rates highest have {top} times the average rate of “{name}”
quality.total: In all it expected {expected}, and there were {actual}.
quality.coverage: >-
  Its {level} prediction intervals are typically {width} wide, and contained the actual value {share} of the time.
quality.forecast_coverage: >-
  In tests from {count:starting point|starting points}, its {level} intervals contained the actual value {share} of the
  time.
quality.basis.nested: Measured on {count:row|rows}, each predicted by a model that was chosen and fitted without it.
quality.basis.own: >-
  Measured on {count:row|rows}, each left out of the fit. The same rows chose the model, so this flatters it.
quality.basis.alone: Measured on {count:row|rows}, each left out of the fit.
quality.rate: That is {rate} for each unit of “{exposure}”.
quality.lowest: The {low_share} that it rates lowest have {bottom} times the average.
quality.auc_of_exposure: Its AUC is {auc}, where ranking by “{exposure}” alone scores {constant}.
quality.auc_with_exposure: Part of that comes from “{exposure}” alone.
expect.ahead: Its error is for {count:step|steps} ahead, with the earlier values known.
expect.nested: On rows that took no part in the choice, the {loss} is {value}.
expect.constant: A constant scores {constant}.
expect.last_value: Repeating the last value scores {last}.
expect.held: On {count:held-out row|held-out rows} the {loss} is {value}.
expect.held_figure: On {count:held-out row|held-out rows} the headline’s figure is {figure}.
expect.held_cutoff: The cut-off’s figures come from those rows.
expect.none: There is no estimate from rows that took no part in the choice. The scores below flatter the winner.
expect.groups.new: >-
  The error is for new groups, which the model has not seen. For known groups it is likely to be smaller.
expect.groups.known: The error is for further rows of known groups. For a new group it is likely to be larger.
expect.horizon: The error is over forecasts of up to {count:step|steps} ahead.
stricter.basis.group: Measured on {count:row|rows}, each predicted without any row of the same “{columns}”.
stricter.basis.together: >-
  Measured on {count:row|rows}, each predicted without any row that agrees with it in “{columns}”.
stricter.basis.time: Measured on {count:row|rows}, each predicted from rows with an earlier “{columns}”.
stricter.folds.group: The chosen model was also tested with all rows of one “{columns}” in one fold.
stricter.folds.together: The chosen model was also tested with all rows that agree in “{columns}” in one fold.
stricter.folds.time: The chosen model was also tested on later values of “{columns}” than it was fitted on.
stricter.loss: So tested, its {loss} is {value}, where the spec’s own folds give {usual}.
stricter.usual: The easier test gives {figure} for the headline’s figure.
stricter.larger: >-
  That is clearly larger. Page one gives this error. The other figures of this report, and the model’s prediction
  intervals, rest on the spec’s own folds.
stricter.alike: That is not clearly larger.

# What to worry about
caution.held: >-
  <b>The data are suspect.</b> Put them right and run again, or confirm that the change is real. What this page says of
  drivers and of the choice rests on them.
caution.rivals: A close rival could be better. That the data cannot separate them does not make them equal.
caution.worse_on_holdout: >-
  <b>It did worse on the holdout.</b> The headline’s figure is {figure} there, and probably between {low} and {high}.
  Check whether those rows differ from the rest.
caution.unexplained: <b>It explains only {r2} of the variation,</b> so it says more about averages than about one row.
caution.explains_none: <b>On the tested rows it explains none of the variation,</b> so do not rely on it for one row.
caution.weak_ranking: >-
  <b>It tells events from the rest only weakly,</b> so it says more about averages than about one row.
caution.segments: <b>Its errors differ by “{column}”.</b>
caution.too_low: It predicts too low for
caution.too_high: It predicts too high for
caution.weakest_class: <b>It mostly misses the class “{label}”,</b> naming it rightly for only {right} of its rows.
caution.new_groups: <b>It will do worse for a new “{group}”.</b> The error above is for groups that it has seen.
caution.new_group_ratio: For a new one, expect misses roughly {ratio} times as large.
caution.short_coverage: >-
  <b>Its intervals may be too narrow.</b> Those meant to hold {level} of the values held {share}, in too few tests to be
  sure.
caution.unlisted_rivals: Rivals include models that the search passed over, which are not listed.

# Why this one
goal.predict: to predict
goal.explain: to explain
rule.only: It is the only candidate that could be scored.
rule.only_allowed: The others are benchmarks, which are scored and never chosen.
rule.tie: Among those as simple, it scores best.
rule.estimator: >-
  No formula model comes within a standard error of the best, and it comes first among the estimators that do.
rule.both_bands: It is the simplest candidate that stays close to the best on both {criterion} and cross-validation.
rule.delta: It is the simplest candidate that stays close to the best {criterion}.
rule.one_se: It is the simplest candidate within one standard error of the best in cross-validation.
rule.paired_se: >-
  It is the simplest candidate that cross-validation, compared fold by fold, cannot separate from the best.
rule.bic: It has the highest BIC weight, so of these candidates it is the one that the data support most.
rule.only_estimator: No formula model comes within a standard error of it.
because.goal: The goal is {goal}.
because.decide_by: The spec names the rule that decides.
because.bands_apart: No candidate lies inside both bands, so cross-validation decides.
because.clearly_behind: >-
  The simplest candidate inside both bands clearly trails a model that has no AIC, so cross-validation decides.
because.criteria_do_not_bind: The assumptions behind AIC and BIC do not hold here, so cross-validation decides.
because.no_criteria: No candidate that may be chosen has a likelihood, so cross-validation decides.
because.no_cv: Without cross-validation, the criteria decide.
distance.level: Its cross-validated {loss} is level with that of the best scorer, “{leader}”.
distance.behind: Its cross-validated {loss} is {gap} above that of the best scorer, “{leader}”.
distance.flattered: That score flatters it, because the same rows chose it.
distance.criterion_best: It has the lowest {criterion}; its predictions were not tested.
distance.criterion_behind: >-
  Its {criterion} is {delta} above that of the best scorer, “{best}”; its predictions were not tested.
distance.lowest: Its cross-validated {loss} is the lowest of all.
sure.dissent: "{count:other rule|other rules} would choose differently."
sure.tried: "{count:candidate was|candidates were} compared."
sure.no_rival: Others in the shaded band of the loss trail it on a sharper test, or only add terms to it.
