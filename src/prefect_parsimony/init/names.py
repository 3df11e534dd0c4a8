"""What a column's name suggests. It only says which question to put to the values, or what to point out."""

import re

_NUMBER = r"(_?(id|no|nr|num|number|code|key))?"
_SUBJECT = re.compile(
    r"^(id|subject|subj|patient|participant|respondent|person|individual|student|customer|client|user|member|account"
    rf"|household|family|animal|rat|mouse|chick|客户|患者|受试者){_NUMBER}$"
)
_CODE = re.compile(
    r"(^|_)(no|nr|code|key|uuid|serial|rownames)$|[a-z]_(num|number)$|编号$|序号$|代码$"
    r"|(?<!pa|ac|gr|lu|qu)(?<!lip|val|hum|sol)(?<![^a-z][ab])(?<!^[ab])id$"  # not paid, acid, lipid or bid
    rf"|^(zip|postcode|fips|site|store|shop|school|firm|company|cluster|hospital|clinic|cent(er|re)|门店){_NUMBER}$"
)
_CALENDAR = re.compile(r"^(year|quarter|month|week|period|time|day|t)$|(^|_)(date|timestamp)$|日期|年份|月份|时间")
_SPAN = r"(years?|yrs|months?|weeks?|days?|hours?|time)"
_OCCASION = re.compile(rf"^({_SPAN}|age|visit|wave|occasion|session|trial|dose){_NUMBER}$")
_EXPOSURE = re.compile(
    r"(^|_)(exposure|expo|holders|policyholders|pyears|at_risk|pop|population|duration|service|area|effort)(_|$)|暴露"
    rf"|^((person|patient|policy|car|vehicle)_?)?{_SPAN}$|{_SPAN}_(insured|observed|exposed|covered|of_cover)$"
)
_CLASS = re.compile(r"(^|_)(class|category|type|kind|species|label|origin|cluster|segment|stage|status)(_|$)|类别|类型")
_DURATION = re.compile(
    rf"(^|_)({_SPAN}|duration|tenure|lifetime|fu|rfs|pfs|dfs|os)(_|$)|time$|follow_?up|surv|时间|天数|月数"
)
_ENDING = r"event|dea(d|th)|died|deceased|fail|churn|cancel|relaps|recur|default|arrest|left|quit|死亡|流失|复发|违约"
_STATUS = re.compile(rf"stat(us)?$|cens|^delta$|^observed$|^alive$|{_ENDING}|状态|结局|删失")
_GOING_ON = re.compile(r"^(false|no?|none|open|current|ongoing)$|^(no|not|non)_|cens|alive|living|^active|存活|删失|在")


def _says(pattern: re.Pattern[str], name: str) -> bool:
    return bool(pattern.search(re.sub(r"(?<=[a-z])(?=[A-Z])|[\s.-]+", "_", name).lower()))


def is_subject(name: str) -> bool:
    return _says(_SUBJECT, name)


def is_code(name: str) -> bool:
    return (is_subject(name) or _says(_CODE, name)) and not is_occasion(name)


def is_calendar(name: str) -> bool:
    return _says(_CALENDAR, name)


def is_occasion(name: str) -> bool:
    """What tells one subject's measurements apart."""
    return is_calendar(name) or _says(_OCCASION, name)


def is_exposure(name: str) -> bool:
    return _says(_EXPOSURE, name)


def is_duration(name: str) -> bool:
    return _says(_DURATION, name)


def is_status(name: str) -> bool:
    return _says(_STATUS, name)


def is_ending(label: str) -> bool:
    """Of a value of a status, as is the next."""
    return _says(re.compile(rf"^(true|y(es)?)$|{_ENDING}"), label)


def is_going_on(label: str) -> bool:
    return _says(_GOING_ON, label)


def is_class(name: str) -> bool:
    return _says(_CLASS, name)
