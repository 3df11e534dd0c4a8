lost:
  future: “{column}”最后一个取值之后的时间点，留作预测之用
