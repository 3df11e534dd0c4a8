"""Exit statuses. Python itself gives 1 for a bug."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    UNUSABLE = 2
    REFUSED = 3
    DIFFERS = 4
    HELD = 5
    PARTIAL = 6
    DEGRADED = 7
    INTERRUPTED = 130
    BROKEN_PIPE = 141
