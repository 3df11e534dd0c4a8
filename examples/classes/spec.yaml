# Who goes to work by bicycle, bus, car or train?
# A search among multinomial models. The data are simulated, and age and rain have no effect.
name: journeys
data:
  source: data.csv
response: way
candidates:
  - formula: way ~ log(distance) + income + area + age + rain
    family: multinomial
    search: both
cv: {folds: 5, repeats: 1}
report:
  title: The way to work
