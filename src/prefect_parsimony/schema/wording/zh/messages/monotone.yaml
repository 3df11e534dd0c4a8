not-monotone: "{names} 不能入选：其拟合结果违背了 `monotone` 为 {column} 规定的方向，而这类模型不在该约束下拟合。请从中去掉 {column}，或改用广义线性模型、平滑项或树模型。"
not-monotone.unknown: "{names} 不能入选：无法证明它保持 `monotone` 为 {column} 规定的方向。请把 {column} 用作回归的固定项，或在数值或事件的树模型中直接使用该列。"
not-monotone.intricate: "{names} 不能入选：{column} 的交互项组合太多，无法检验其方向。请减少交互项。"
