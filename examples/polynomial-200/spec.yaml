# The truth is y = 1.2 + 0.8x - 0.45x^2 + N(0, 1), with x uniform on (-2, 2). Which degree do 200 rows support?
name: polynomial-200
data:
  source: data.csv
response: y
candidates:
  - name: degree $d
    formula: y ~ poly(x, $d)
    grid: {d: [1, 2, 3, 4, 5, 6, 7, 8]}
