"""Labels whose order is plain from their words."""

import re

_SCALES = (
    "none,very low,lowest,low,medium,med,mid,middle,moderate,high,very high,highest,critical",
    "none,absent,minimal,minor,mild,some,moderate,marked,major,severe,very severe,fatal",
    "terrible,very poor,very bad,poor,bad,fair,average,ok,good,very good,great,excellent",
    "strongly disagree,disagree,somewhat disagree,neutral,undecided,somewhat agree,agree,strongly agree",
    "very dissatisfied,very unsatisfied,dissatisfied,unsatisfied,neutral,satisfied,very satisfied",
    "very unlikely,unlikely,somewhat likely,likely,very likely",
    "never,rarely,seldom,occasionally,sometimes,often,frequently,usually,always",
    "very negative,negative,neutral,positive,very positive",
    "tiny,small,medium,large,very large,huge",
    "worse,same,better",
    "i,ii,iii,iv,v",
    "无,低,中,高",
    "无,轻度,中度,重度",
    "差,中,良,优",
)


def order_of(labels: list[str]) -> tuple[str, ...]:
    """From the lowest to the highest: by a usual scale, or by the different numbers that they all begin with."""
    words = {re.sub(r"[\s_.-]+", " ", label.casefold()): label for label in labels}
    for scale in (each.split(",") for each in _SCALES):
        if len(words) == len(labels) and set(words) <= set(scale):
            return tuple(words[word] for word in scale if word in words)
    numbers = {int(found[0]): label for label in labels if (found := re.match(r"[0-9]{1,9}", label))}
    return tuple(numbers[number] for number in sorted(numbers)) if len(numbers) == len(labels) else ()
