family.beta: 贝塔分布
parameter.precision: 精度
scale.share: 估计值的尺度是比例“{name}”均值的对数几率。
