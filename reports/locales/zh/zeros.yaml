family:
  tweedie: Tweedie 分布
  quasi_poisson: 拟泊松
  quasi_binomial: 拟二项
