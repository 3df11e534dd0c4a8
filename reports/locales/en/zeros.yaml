family:
  tweedie: Tweedie
  quasi_poisson: quasi-Poisson
  quasi_binomial: quasi-binomial
