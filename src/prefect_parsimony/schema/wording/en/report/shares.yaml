family.beta: beta
parameter.precision: precision
scale.share: Estimates are on the log odds of the mean of “{name}”, which is a share.
