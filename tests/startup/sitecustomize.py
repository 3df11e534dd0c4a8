"""For the tests and every process that they start: imports make many objects and no garbage, so look for it seldom."""

import gc

gc.set_threshold(100_000)
