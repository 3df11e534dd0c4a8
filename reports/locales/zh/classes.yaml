family:
  multinomial: 多项分布
  ordinal: 有序多分类
