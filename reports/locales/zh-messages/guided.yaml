# What a guided search proved, and what it only searched
guided.proved: 对于“{name}”，已证明在 {terms:,} 个项的所有允许子集中，没有哪个按信息准则优于所列模型。只有所列模型经过了交叉验证。
guided.searched.bound: 对于“{name}”，证明达到了工作量上限，因此这 {terms:,} 个项只是从多个起点进行了搜索。可能存在更好的子集。
guided.searched.too-many: 对于“{name}”，{terms:,} 个项过多，无法在这些行上完成证明，因此只是从多个起点进行了搜索。可能存在更好的子集。
guided.searched.not-least-squares: 对于“{name}”，这 {terms:,} 个项只经过了搜索，因为证明只适用于最小二乘。可能存在更好的子集。
guided.searched.stand-in: 对于“{name}”，这 {terms:,} 个项只经过了搜索，搜索时每个平滑项由较简单的曲线代替，随后对所列模型作了精确拟合。可能存在更好的子集。
guided.extended: 有 {terms:,} 个项而只有 {rows:,} 行，普通的信息准则会偏向拟合噪声的模型。搜索采用了扩展 BIC，它会按可选项的数量加罚。
guided.interactions: 在 {pairs:,} 个可能的交互项中，以下各项的证据超出了如此多次尝试下偶然所能给出的程度：{names}。含有它们的模型只经过了搜索。
guided.no-interactions: 在 {pairs:,} 个可能的交互项中，没有发现哪一个的证据超出如此多次尝试下偶然所能给出的程度。
