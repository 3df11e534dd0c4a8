check:
  closed-times: 不营业时间的行
  outlier: 明显错误的值
  incomplete-period: 最后一期是否完整
worry:
  closed-times: 有些行已被搁置。
  outlier: 有取值看起来有误。
  incomplete-period: 最后一期似乎不完整。
