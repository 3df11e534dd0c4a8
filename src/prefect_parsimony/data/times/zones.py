"""Time zones. A typed table holds times as the local clock showed them, and the zone's name says whose clock."""

import re
from datetime import timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags

OWN = "local"
"""In place of a zone: each time stays as it is written, whatever its offset."""

# One zone for each widespread rule of daylight saving.
_CHANGING = (
    *("Europe/Berlin", "Europe/London", "Europe/Athens", "America/New_York", "America/Chicago", "America/Denver"),
    *("America/Los_Angeles", "America/Halifax", "Australia/Sydney", "Australia/Adelaide", "Pacific/Auckland"),
)
_OFFSET = re.compile(r"UTC([-+])([0-9]{2}):([0-9]{2})")
_PROBES = 50


def on_one_clock(clock: pd.Series, offsets: pd.Series, zone: str) -> pd.Series:
    """Times, each written with its own offset or with none, as the zone's clock shows them."""
    if zone == OWN:
        return clock
    instants = clock - offsets
    stays = offsets.isna()
    if _OFFSET.fullmatch(zone):
        # A bare offset does not say whether the clocks change, so a time that shows such a change is local already.
        half_years = [instants + pd.Timedelta(days=days) for days in (91, 182, 273)]
        for name in _CHANGING:
            also = np.any([_offsets(each, name) == _named(zone).utcoffset(None) for each in half_years], axis=0)
            stays |= also & (_offsets(instants, name) == offsets) & (offsets != pd.Timedelta(0))
    return clock.where(stays, instants + _offsets(instants, zone))


def zone_of(clock: pd.Series, offsets: pd.Series, name: str | None = None) -> str:
    """The zone that times with these offsets are in. `name` is the one that their source states."""
    known = (clock - offsets).notna()
    clock, offsets = clock[known], offsets[known]
    instants = clock - offsets
    if offsets.nunique() == 1:
        return name or str(timezone(offsets.iloc[0].to_pytimedelta()))
    if _common_step(instants) > _common_step(clock):  # the series itself ignores the change of clocks
        return "UTC"
    if name:
        return name
    probes = slice(None, None, len(clock) // _PROBES + 1)
    for zone in (*_CHANGING, *sorted(each for each in available_timezones() if "/" in each)):
        if all((_offsets(instants.iloc[rows], zone) == offsets.iloc[rows]).all() for rows in (probes, slice(None))):
            return zone
    return zone_without_rule(clock)


def zone_without_rule(clock: pd.Series) -> str:
    """Local midnights stand for days, and any other times are compared as instants."""
    return OWN if clock.equals(clock.dt.normalize()) else "UTC"


def are_repeated(times: pd.DatetimeIndex, zone: str | None) -> Flags:
    """Whether the clock shows each time twice. Without a zone, whether it does so in any of the widespread ones."""
    names = _CHANGING if zone in (None, OWN) or _OFFSET.fullmatch(str(zone)) else (str(zone),)
    twice = [times.tz_localize(name, ambiguous="NaT", nonexistent="shift_forward").isna() for name in names]
    return np.asarray(np.any(twice, axis=0))


def are_skipped(times: pd.DatetimeIndex, zone: str | None) -> Flags:
    """Whether the clock never shows each time."""
    if zone is None or zone == OWN:
        return np.zeros(len(times), dtype=bool)
    return np.asarray(times.tz_localize(_named(zone), ambiguous=True, nonexistent="NaT").isna())


def in_zone(times: pd.Series, zone: str | None, *, second: bool = False) -> pd.Series:
    """With their zone. Of a time that the clock shows twice, the first or the `second`."""
    if zone is None or zone == OWN:
        return times
    return times.dt.tz_localize(_named(zone), ambiguous=not second, nonexistent="shift_forward")


def _named(zone: str) -> tzinfo:
    if offset := _OFFSET.fullmatch(zone):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3])))
    return ZoneInfo(zone)


def _offsets(instants: pd.Series, zone: str) -> pd.Series:
    return instants.dt.tz_localize("UTC").dt.tz_convert(_named(zone)).dt.tz_localize(None) - instants


def _common_step(times: pd.Series) -> int:
    """In seconds, and at least an hour, since no change of clocks disturbs a shorter step."""
    return max(int(np.gcd.reduce((times - times.min()).dt.total_seconds().to_numpy().astype(np.int64))), 3_600)
