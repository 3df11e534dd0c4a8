"""The bands around effect curves."""

import numpy as np
import pytest
import statsmodels.api as sm
from jobs import run, table


def effect_of(record, column):
    return next(each.effect for each in record.explanation.drivers.columns if each.column == column)


def test_the_band_of_a_line_is_about_its_confidence_interval():
    rows = table(300)
    record = run(rows, "y ~ x", assess=True)
    effect, fitted = effect_of(record, "x"), sm.OLS(rows.y, sm.add_constant(rows.x)).fit()
    low, high = fitted.get_prediction(sm.add_constant(effect.x)).conf_int().T
    assert np.subtract(effect.high[0], effect.low[0]) == pytest.approx(high - low, rel=0.4)
    assert (record.explanation.drivers.bands.level, record.explanation.drivers.bands.unit) == (0.95, "rows")


def test_that_of_a_probability_holds_the_curve_and_stays_within_its_bounds():
    effect = effect_of(run(table(), "hit ~ poly(x, 3)", assess=True), "x")
    assert (np.diff([np.zeros(len(effect.x)), *effect.low, *effect.means, *effect.high], axis=0) > 0).all()
    assert max(effect.high[0]) < 1
