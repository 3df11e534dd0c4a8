not-monotone: >-
  {names} cannot be chosen: its fit goes against the direction that `monotone` gives {column}, and this kind of model is
  not fitted under it. Leave {column} out of it, or use a GLM, smooths or trees.
not-monotone.unknown: >-
  {names} cannot be chosen: it cannot be shown to keep the direction that `monotone` gives {column}. Use {column} as a
  fixed term of a GLM or an ordinal model, or as a plain column of trees for a number or an event.
not-monotone.intricate: >-
  {names} cannot be chosen: the interactions of {column} have too many combinations to check its direction in. Use fewer.
