# How many claims does a motor policy make in a year? The log score tells the distributions apart.
name: claims
data:
  source: data.csv
response: claims
exposure: years
candidates:
  - {name: poisson, formula: "claims ~ zone + ns(age, df = 3)", family: poisson}
  - {name: negative binomial, formula: "claims ~ zone + ns(age, df = 3)", family: negative_binomial}
  - {name: with the car's age, formula: "claims ~ zone + ns(age, df = 3) + car_age", family: negative_binomial}
cv: {folds: 5, repeats: 1, loss: log_score}
report:
  title: Claims for each year insured
