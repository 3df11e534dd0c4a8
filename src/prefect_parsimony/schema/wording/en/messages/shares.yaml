response-support.open-share: >-
  {names} failed: the {family} family needs a share above 0 and below 1 (rows with another value: {count:,}; the first
  is data row {row:,}). Divide percentages by 100. With exact zeros or ones, use `family: quasi_binomial`.
