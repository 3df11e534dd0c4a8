versions:
  serving: 在用版本
  pending: 等待批准的版本
  previous: 本次运行之前的版本
  override: 由于本次运行被暂扣，批准时须加上 <code>--override-hold</code>。
  none: <b>没有在用模型。</b>本次运行拟合的模型均未投入使用，签署本报告也不会启用任何模型。
  none_headline: 已暂扣：数据可疑，因此没有模型投入使用
  none_signed: 本人已阅读运行 {run} 的报告，该运行因数据可疑而被暂扣。<b>签署不会启用任何模型。</b>
