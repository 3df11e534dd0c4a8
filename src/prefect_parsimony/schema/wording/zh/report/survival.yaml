family.cox: Cox
family.weibull: Weibull
family.loglogistic: 对数逻辑斯蒂
parameter.scale: 对数时间的误差尺度
role.status: 标明哪些行的时间以事件结束。
data.response.censored: 时间“{name}”：{status} 为“{event}”时以事件结束，其余为删失。
survival.response: "{name}，直到 {status} = {event}"
survival.events: 事件数：{events}。
survival.overall: 到 {time} 为止的 Kaplan-Meier 风险为 {risk}。
effects.unit.censored: 到 {name} {time} 为止的风险
effects.subject.censored: 到 {time} 为止的风险
scale.log_hazard: 估计值在对数风险率的尺度上；风险率是尚未发生事件者发生事件的速率。
scale.log_time: 估计值在事件发生时间的对数尺度上，因此数值越大，风险越低。
ratio.time.title: 时间比
ratio.time.range: 时间比的区间
ratio.time.is: 某项每增加一个单位，到事件发生的时间就乘以其时间比。
headline.concordance: 一致性指数
measure.concordance.name: 一致性指数
measure.concordance.is: 任取两行，先发生事件的那一行风险更高的比例。
quality.concordance: 任取两例，它有 {share} 的时候把更高的风险给了先发生事件的那一例
survival.quality: 即一致性指数为 {figure}，随机猜测为 0.50。到 {name} {time} 为止，它预计 {predicted} 的行发生事件，Kaplan-Meier 估计为 {observed}。
survival.by: 时点
survival.followed: 仍在风险集中
survival.brier_without: 不用预测变量
survival.caption.times: 观测风险是 Kaplan-Meier 估计。Brier 得分按每行仍在随访的概率的倒数加权，越低越好。
survival.time: 到 {time}
survival.group.lowest: 风险最低
survival.group.highest: 风险最高
survival.group.low: 较低
survival.group.middle: 中等
survival.group.high: 较高
survival.group.all: 所有行
survival.risk: 事件的风险
plot.risk_groups: <b>各风险组的曲线。</b>阶梯线是 Kaplan-Meier 估计，平滑的浅色线是模型的折外预测。每对曲线贴合、各组彼此分开为好。
plot.risk_calibration: <b>观测风险对预测风险，</b>按行分组。点越靠近对角线越好。
survival.hazards: 比例风险检验对所有项合计给出 p {p}，最小的是 {term}，p {lowest}。p 值小表示效应随时间变化。
survival.hazards_alone: 比例风险检验给出 p {p}。p 值小表示效应随时间变化。
worry.changing-hazards: 有一个效应随时间变化，而此模型没有考虑这一点。
worry.follow-up: 随访到最后一个时点的行很少。
