from worlds import listed, world

from prefect_parsimony import fit


def test_a_number_in_bands_is_drawn_along_its_range_and_its_ratios_name_it_plainly():
    frame = world().assign(y=lambda rows: (rows.y > 0) * 1)
    model = fit(listed('y ~ relevel(cut(a, c(-9, 0, 9), labels = c("low", "high")), "high")'), frame)
    effect = model.record.explanation.drivers.columns[0].effect
    assert (effect.levels, effect.x[0], effect.x[-1]) == ([], frame.a.min(), frame.a.max())
    assert list(model.tables()["ratios"].term) == ["(Intercept)", "cut(a)", "cut(a)"]
