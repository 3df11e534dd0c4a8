# Copies, stricter folds, and predictors that give the answer away.

check:
  copied-rows: 重复的行
  optimistic-folds: 更严格的分折
worry:
  optimistic-folds: 通常的检验过于宽松。
verdict:
  easy_folds: 其领先只是在过于宽松的检验中得出的
  too_good: 好得不真实：某个预测变量似乎泄露了答案
plain:
  dependent-rows.copies: 其中许多是副本，只有 {rows:,} 行互不相同。每一行都与其副本一起接受检验。
  optimistic-folds.group: 它让模型从 {columns} 相同的其他行中学习。上面的误差是针对新对象的。若要为新对象选择模型，请把 `data.group` 设为 {setting} 后重新运行。
  optimistic-folds.together: "{columns} 都相同的行似乎来自同一对象，而它让模型从这些行中学习。上面的误差是针对新对象的。若要为新对象选择模型，请把 `cv.together` 设为 [{setting}] 后重新运行。"
  optimistic-folds.time: 它让模型从较晚的行中学习，而响应变量随 {columns} 漂移。上面的误差是针对未来的。若要为未来选择模型，请把 `data.time` 设为 {setting} 后重新运行。
stricter:
  basis:
    group: 在 {count} 行上测得，预测每一行时都未用到“{columns}”与之相同的行。
    together: 在 {count} 行上测得，预测每一行时都未用到“{columns}”都与之相同的行。
    time: 在 {count} 行上测得，每一行都只用“{columns}”更早的行来预测。
  folds:
    group: 入选模型还接受了另一项检验：“{columns}”相同的行都分在同一折。
    together: 入选模型还接受了另一项检验：“{columns}”都相同的行都分在同一折。
    time: 入选模型还接受了另一项检验：预测“{columns}”晚于拟合所用各行的行。
  loss: 这样检验时，其{loss}为 {value}，而按配置本身的分折为 {usual}。
  usual: 在较容易的检验中，标题中的数字为 {figure}。
  larger: 这明显更大。第一页给出的是这一误差；本报告的其他数字和模型的预测区间仍基于配置本身的分折。
  alike: 这并不明显更大。
