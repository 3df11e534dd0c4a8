# Separation
separation.penalised: >-
  The likelihood of {names} has no maximum, since some combination of the predictors tells the outcome of certain rows
  exactly. Such a model is fitted with Firth's penalty, has no AIC or BIC, and competes by cross-validation.
separation.chosen: >-
  In the chosen model some combination of the predictors tells the outcome of certain rows exactly, as when a label has
  only one outcome. It was fitted with Firth's penalty, so it has no AIC or BIC, and the size of those effects rests on
  the penalty. Make sure that the predictors are known before the outcome is.
separation.criteria: >-
  Cross-validation picks {name}, which is separated. The criteria cannot rank it, so they do not decide.
separated-fold.note: >-
  In some folds the training rows of {names} were separated, so the fits to those folds are not maximum likelihood
  estimates.
lost.separated: It is separated, so it has no AIC or BIC, and the deciding rule needs one.
