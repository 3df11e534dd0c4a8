not-converged.series: "{names} 失败：没有任何参数能使该序列的似然为有限值。请尝试更低的阶数、加法误差或 `auto`。"
not-converged.long-season: "{names} 失败：{season:,} 步的季节周期对它来说太长。请使用 `arima: auto`，或为不含季节阶数的 ARIMA 模型提供带 `fourier` 的公式。"
response-support.multiplicative: "{names} 失败：乘法误差要求响应变量大于零，而有 {count:,} 个值不满足。请使用加法误差或 `ets: auto`。"
holdout.series: 序列模型无法脱离历史而单独在留出行上拟合，因此其参数没有区间。
