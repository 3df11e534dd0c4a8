# The directions that a model is held to, and the bands around its effects.

monotone.increasing: "The prediction never falls with {names}, at any value."
monotone.decreasing: "The prediction never rises with {names}, at any value."
monotone.free: The spec demands this, and it cost nothing in cross-validation.
monotone.cost: >-
  The spec demands this. Without it the choice would have had a cross-validated {loss} of {free}, and the demand adds
  {cost} to that (standard error {se}).
monotone.gain: >-
  The spec demands this. Without it the choice would have had a cross-validated {loss} of {free}, and the demand lowers
  that by {cost} (standard error {se}).
effects.bands: >-
  The shading is a pointwise {level} band from {count} refits to parts of the data. It allows for chance in the
  estimates, and not for the choice of the model.
