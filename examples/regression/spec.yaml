# Which of ten baseline measurements predict the course of diabetes a year later?
# All 1,024 subsets compete. A fifth of the patients is set aside first, so the report can give honest intervals.
name: diabetes
data:
  source: data.csv
response: progression
holdout: 0.2
candidates:
  - formula: progression ~ age + sex + bmi + pressure + cholesterol + ldl + hdl + ratio + triglycerides + glucose
    search: subsets
report:
  title: Progression of diabetes
