# 分离
separation.penalised: >-
  {names} 的似然没有最大值，因为预测变量的某种组合能完全确定某些行的结果。这类模型用 Firth 惩罚拟合，没有 AIC 和 BIC，通过交叉验证参与比较。
separation.chosen: >-
  在所选模型中，预测变量的某种组合能完全确定某些行的结果，例如某个标签只对应一种结果。该模型用 Firth 惩罚拟合，因此没有 AIC 和 BIC，这些效应的大小也取决于惩罚。请确认预测变量在结果发生之前就已知。
separation.criteria: 交叉验证选出的 {name} 存在分离。信息准则无法为它排名，因此不由信息准则决定。
separated-fold.note: 在某些折中，{names} 的训练行存在分离，因此这些折上的拟合不是最大似然估计。
lost.separated: 它存在分离，因此没有 AIC 和 BIC，而起决定作用的规则需要它们。
