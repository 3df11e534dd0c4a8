# How many past months help to forecast next month's sea temperature off Peru?
# With `time` set, each fold is predicted from earlier months only.
name: sea-temperature
data:
  source: data.csv
  time: month
response: temperature
candidates:
  - name: season alone
    formula: temperature ~ season
  - name: season and $p lags
    formula: temperature ~ season + lags(temperature, $p)
    grid: {p: [1, 2, 3, 6, 12]}
report:
  title: Sea surface temperature
