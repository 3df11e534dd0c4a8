not-converged.penalised: "{names} 失败：惩罚拟合未达到最小值。请尝试更大的 `lambda`。"
cv-failed.penalised: "{names} 失败：在某一折的训练行上，惩罚拟合未达到最小值。请尝试更大的 `lambda`。"
holdout.penalised: 惩罚会把系数向零收缩，因此系数没有区间。如需区间，请把保留下来的项写成不带惩罚的公式。
