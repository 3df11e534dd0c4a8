# Who expected to vote for Dole, and not Clinton, in 1996?
# Logistic models compete on every criterion. Boosted trees challenge them by cross-validation alone.
name: vote
data:
  source: data.csv
  checks:
    min_rows: 900
    columns:
      vote: {allowed: [Clinton, Dole], complete: true}
      age: {type: integer, min: 18, max: 110}
response: vote
event: Dole
candidates:
  - name: background
    formula: vote ~ age + education + income
  - name: party
    formula: vote ~ party
  - name: party and views
    formula: vote ~ party + own_view + clinton_view + dole_view
  - name: everything
    formula: vote ~ .
  - name: trees
    estimator: HistGradientBoostingClassifier
    formula: vote ~ .
    params: {max_depth: 2, max_iter: 30, learning_rate: 0.2}
cv: {repeats: 1}
report:
  title: Expected vote in 1996
