# Does therapy speed recovery? Each patient is scored weekly, so the rows of one patient are not independent.
name: repeated-measures
data:
  source: data.csv
  group: patient
response: score
candidates:
  - {name: pooled, formula: "score ~ week * arm"}
  - {name: own level, formula: "score ~ week * arm + (1 | patient)"}
  - {formula: "score ~ week * arm + age + (week | patient)", search: subsets, keep: week}
goal: explain
cv: {folds: 5, repeats: 1}
assess: false
report:
  title: Recovery by week and arm
