"""What a formula cannot take over from R's survival package, and what to write in its place."""

from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.tokens import Token, spell

VARYING_IN_TIME = (
    "Predictors that vary in time are not supported. Keep one row for each subject, with the values known at the start"
)
OTHER_SPECIALS = {
    "tt": f"tt() makes a predictor vary in time. {VARYING_IN_TIME}",
    "cluster": "cluster() is not a term. Declare the column as `data.group`, and it applies to all",
    "frailty": "frailty() is not supported. Declare the column as `data.group`, or write strata() for large groups",
    "pspline": "pspline() is not supported. Write a spline of fixed size, such as ns(x, df = 4)",
}


def refuse_surv(left: list[Token]) -> None:
    """Raises `SpecError` if the left-hand side is a call of Surv()."""
    starts = [at for at, token in enumerate(left[:-1]) if token.text == "Surv" and left[at + 1].text == "("]
    if not starts:
        return
    arguments, depth = [list[Token]()], 0
    for token in left[starts[0] + 2 : -1]:
        depth += (token.text == "(") - (token.text == ")")
        if token.text == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(token)
    named = {each[0].text: each[2:] for each in arguments if len(each) > 2 and each[1].text == "="}
    plain = [each for each in arguments if not (len(each) > 2 and each[1].text == "=")]
    kind = spell(named.pop("type", [])).strip("\"'")
    if kind == "mstate":
        raise SpecError("competing risks are not supported. Give `status` two values: the event, and censored.")
    if kind.startswith(("left", "interval")):
        raise SpecError(f"Surv() of type {kind} is not supported. A time can only be censored on the right.")
    if len(plain) + len(named) > 2:
        raise SpecError(
            f"Surv(start, stop, event) gives each subject several rows, or a late entry. {VARYING_IN_TIME}."
        )
    given = [*filter(None, [named.pop("time", None)]), *plain, *named.values()]
    time, status = (
        spell(each) if len(each) == 1 else usual
        for each, usual in zip([*given, [], []], ("time", "status"), strict=False)
    )
    raise SpecError(
        f"Surv() is not needed. Write `{time} ~ ...` with `family: cox`, and set `response: {time}` and "
        f"`status: {status}` in the spec. `event` says which value of the status is the event."
    )
