# Who goes to work by bicycle, bus, car or train?
# A search among multinomial models, with a forest as a yardstick. The data are simulated.
name: journeys
data:
  source: data.csv
response: way
candidates:
  - formula: way ~ log(distance) + income + area + age + rain
    family: multinomial
    search: guided
  - name: forest
    formula: way ~ .
    trees: forest
    rounds: 30
    leaf_rows: 15
    role: benchmark
cv: {folds: 5, repeats: 1}
report:
  title: The way to work
