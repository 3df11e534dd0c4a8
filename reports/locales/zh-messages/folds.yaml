# Columns that give the answer away
giveaway.filled: "它只在一种结果下才有填写或才偏离常见值，像是事件发生之后才记录的"
giveaway.repeats: "它就是换了名字的结果"
giveaway.numbered: "它是行的编号，而编号是按结果分配的"
giveaway.follow-up: "它像是随访时间，而事件本身会使随访提前结束"
giveaway.computed: "它无一例外地随响应变量升降，像是由响应变量算出的"
giveaway.sum: "它与其他列相加恰好等于响应变量"
giveaway.ratio: "它是响应变量除以或乘以另一列的结果"
