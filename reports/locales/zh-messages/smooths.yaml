too-few-rows.smooths: "{names} 失败：计入平滑项后共有 {columns:,} 列，而数据只有 {rows:,} 行，模型可能穿过每一个点。请减小 k，例如 s(x, k = 5)，或减少平滑项。"
holdout.smooths: 平滑项是一条曲线而不是一个数，因此 {smooths} 没有区间。
holdout.smooths-and-terms: 平滑项是一条曲线而不是一个数，因此 {smooths} 没有区间。留出数据无法估计 {terms}，因此这些项也没有区间。
