# How long does a subscriber stay? Those who have not cancelled yet are censored.
# The data are simulated: the hazard has another shape in each channel, and age has no effect.
name: subscribers
data:
  source: data.csv
response: months
status: cancelled
risk_at: [6, 12, 36]
candidates:
  - {name: cox, formula: months ~ log(fee) + plan + age + strata(channel), family: cox, search: subsets}
  - {name: weibull, formula: months ~ log(fee) + plan + age + channel, family: weibull, search: both}
cv: {folds: 5, repeats: 1}
report:
  title: Who cancels, and when
