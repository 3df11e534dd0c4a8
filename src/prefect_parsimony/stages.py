"""The stages of a selection, as `select()` and the flow both call them.

table = read(spec, data)                                  Table; raises DataError
study = validate(spec, table, schema)                     Study; raises Refused or SpecError
lineup = line_up(study)                                   Lineup, after any stepwise search
fits = [score(study, b) for b in criteria_batches(study, lineup)]            these two lists
losses = [cross_validate(study, b) for b in cv_batches(study, lineup)]       are independent
while more := shortlist_batches(study, lineup, fits, losses):                empty unless a search is screened
    losses += [cross_validate(study, b) for b in more]
board = confirm(study, lineup, fits, losses)              Scoreboard; raises Refused
decision = decide(study, board)                           Decision; raises FastPathError
replays = [replay(study, plan) for plan in plan_replays(study, lineup)]      independent; none without `assess`
assessment = assess(study, decision, replays)             Assessment
record = build_record(study, decision, assessment)        Record
"""
