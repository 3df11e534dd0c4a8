# How often do people see a doctor in a year? The counts vary far more than a Poisson model allows.
name: visits
data:
  source: data.csv
response: visits
candidates:
  - name: poisson
    formula: visits ~ diseases + limitation + health + log_coinsurance + deductible
    family: poisson
  - name: health
    formula: visits ~ diseases + limitation + health
    family: negative_binomial
  - name: diseases and price
    formula: visits ~ diseases + log_coinsurance + deductible
    family: negative_binomial
  - name: health and price
    formula: visits ~ diseases + limitation + health + log_coinsurance + deductible
    family: negative_binomial
cv: {folds: 5, repeats: 1}
report:
  title: Visits to a doctor
