# The directions that a model is held to, and the bands around its effects.

monotone.increasing: "无论取值如何，预测值都不会随 {names} 的增大而下降。"
monotone.decreasing: "无论取值如何，预测值都不会随 {names} 的增大而上升。"
monotone.free: 这是配置的要求，在交叉验证中没有代价。
monotone.cost: 这是配置的要求。若无此要求，入选模型的交叉验证{loss}为 {free}；该要求使其增加 {cost}（标准误 {se}）。
monotone.gain: 这是配置的要求。若无此要求，入选模型的交叉验证{loss}为 {free}；该要求使其降低 {cost}（标准误 {se}）。
effects.bands: 阴影是逐点的 {level} 区间带，来自在部分数据上的 {count} 次重新拟合。它考虑了估计的随机性，但没有考虑模型是挑选出来的。
