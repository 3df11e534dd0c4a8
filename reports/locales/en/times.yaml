check:
  closed-times: Rows at closed times
  outlier: Wildly wrong values
  incomplete-period: Completeness of the last period
worry:
  closed-times: Some rows were set aside.
  outlier: A value looks wrong.
  incomplete-period: The last period looks incomplete.
