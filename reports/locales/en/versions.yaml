versions:
  serving: Version in force
  pending: Version that waits
  previous: Version before this run
  override: Since the run is held, approving it takes <code>--override-hold</code>.
  none: <b>No model is in force.</b> Nothing fitted in this run is in use, and signing this report puts nothing into use.
  none_headline: "Held: the data are suspect, so no model comes into force"
  none_signed: I have read the report of run {run}, which is held because its data are suspect. <b>Signing puts no model into use.</b>
