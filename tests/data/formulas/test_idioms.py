"""The functions that R users reach for: cut, pmin, pmax, ifelse, is.na, relevel, Boundary.knots and surfaces.

The expected k, log-likelihood and loss are R's, after the preamble in jobs.py:

    fit <- function(d) lm(y ~ RIGHT, d); logLik(fit(d)); cv(fit, function(te, m) (te$y - m)^2)
"""

import numpy as np
import pytest
from jobs import numbers, run, scored, spec_of, table
from pytest import approx

from prefect_parsimony import SpecError, fit, load_model
from prefect_parsimony.data.formulas.terms import expand


def with_gaps():
    """R: within(d, { x[t %% 7 == 0] <- NA; g[t %% 11 == 0] <- NA })"""
    return table().assign(x=lambda d: d.x.mask(d.t % 7 == 0), g=lambda d: d.g.mask(d.t % 11 == 0))


def coefficients(right):
    return fit(spec_of(f"y ~ {right}"), table()).document.coefficients


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("cut(x, c(-Inf, -1, 0.5, Inf))", (4, -204.43793, 1.8409002)),
        ("cut(size, c(1, 3, 6, 9), include.lowest = TRUE)", (4, -229.67975, 2.9493822)),
        ("cut(size, c(1, 3, 6, 9), right = FALSE, include.lowest = T)", (4, -230.21017, 2.9638355)),
        ('cut(size, breaks = c(10, 0, 4), labels = c("low", "high"))', (3, -230.37528, 2.9108716)),
        ('cut(size, c(0, 3, 6, 9), labels = c("end", "middle", "end"))', (3, -230.6793, 2.9480977)),
        ("cut(size, c(0, 3, 6, 9), labels = FALSE)", (3, -229.77765, 2.8553831)),
        ("cut(x, c(-Inf, seq(-1, 1, by = 0.5), Inf))", (7, -192.8832, 1.603094)),
        ("cut(x, seq(-2, 2, length.out = 4), ordered_result = TRUE) * z", (7, -198.76412, 1.8099438)),
        ("cut(size, 3)", (4, -229.67975, 2.9493822)),
        ("cut(x, c(-9, -5, 0, 9))", (3, -201.64496, 1.7514477)),
        ('I(cut(x, c(-2, 0, 1, 2)) == "(0,1]")', (3, -227.65171, 2.769543)),
        ("pmin(x, 1) + pmax(z, -0.5)", (4, -194.4341, 1.5647464)),
        ("pmax(x, z, v)", (3, -219.47674, 2.3327531)),
        ("pmin(1, pmax(-1, x))", (3, -199.25362, 1.6840974)),
        ("log(pmax(x, 0.1))", (3, -206.30636, 1.8646318)),
        ("pmin(x, Inf)", (3, -195.02826, 1.561689)),
        ("ifelse(x > 0, x, 0)", (3, -204.88087, 1.821777)),
        ("ifelse(x > 0, no = z, yes = 2)", (3, -202.46434, 1.7861088)),
        ('ifelse(g == "a", x, z)', (3, -217.55898, 2.2964341)),
        ('ifelse(x > 1, "high", ifelse(x > -1, "middle", "low"))', (4, -200.13463, 1.7082192)),
        ('ifelse(g == "c", "b", g)', (3, -230.60447, 2.8612774)),
        ("ifelse(x > 0, g, h):z", (7, -225.76655, 2.7372598)),
        ('ifelse(x > 0, "up", 0)', (3, -201.64496, 1.7514477)),
        ('0 + ifelse(x > 0, "up", "down") + g', (5, -201.13344, 1.785299)),
        ('ifelse(g %in% c("a", "b"), x > 0, z > 0)', (3, -216.72646, 2.2469618)),
        ("factor(ifelse(size > 3, 4, size))", (5, -229.0268, 3.053327)),
        ("ifelse(size - 1, x, 0)", (3, -202.95686, 1.7905705)),
        ("as.factor(size)", (10, -220.21845, 2.9786483)),
        ('relevel(factor(g), ref = "b") * x', (7, -193.51338, 1.5726654)),
        ('relevel(as.factor(size), "4")', (10, -220.21845, 2.9786483)),
        ("relevel(cut(x, c(-2, 0, 1, 2)), 2)", (4, -196.09569, 1.6109718)),
        ("ns(x, 4, Boundary.knots = c(-1.5, 1.5))", (6, -194.8072, 1.6074667)),
        ("ns(x, knots = c(-1, 0), Boundary.knots = c(-3, 1))", (5, -194.62585, 1.5992128)),
        ("bs(x, df = 5, Boundary.knots = c(-3, 3))", (7, -194.32146, 1.6228663)),
        ("bs(x, df = 5, Boundary.knots = c(-1.5, 1.5))", (7, -194.32779, 1.6143228)),
        ("bs(x, knots = 0, degree = 2, Boundary.knots = c(-1, 1))", (5, -194.82327, 1.5979441)),
        ("poly(x, z, degree = 2)", (7, -186.80477, 1.4688636)),
        ("poly(x, z)", (4, -188.45316, 1.4122534)),
        ("poly(x, z, degree = 3, raw = TRUE)", (11, -185.08497, 1.5525411)),
        ("poly(x, z, v, degree = 2)", (11, -186.18261, 1.6348787)),
        ("0 + poly(x, log(size), degree = 2)", (6, -417.34656, 64.787737)),
        ("poly(x, z, degree = 2):h", (12, -184.42775, 1.5939597)),
    ],
)
def test_each_function_matches_r(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("is.na(x)", (3, -230.56174, 2.8661989)),
        ("is.na(g)", (3, -230.72594, 2.8840959)),
        ("I(!is.na(x)):v", (4, -229.66154, 2.9552808)),
        ("ifelse(is.na(x), 0, x) + is.na(x)", (4, -196.34653, 1.6116913)),
        ('ifelse(is.na(g), "none", g)', (5, -229.71371, 2.9475291)),
        ("I(is.na(x) | x > 0)", (3, -205.64715, 1.8761352)),
        ("I(!is.na(x) & x > 0)", (3, -207.8865, 1.9447515)),
        ("pmax(x, v, na.rm = TRUE)", (3, -221.21313, 2.4440239)),
        ("ifelse(t %% 7 == 0, v, x)", (3, -203.68985, 1.7763147)),
        ("poly(ifelse(is.na(x), 0, x), 2)", (4, -196.34764, 1.5962953)),
    ],
)
def test_a_term_that_deals_with_its_gaps_keeps_every_row_and_predicts_for_it(right, expected):
    model = fit(spec_of(f"y ~ {right}", cv={"column": "fold"}), with_gaps())
    (found,) = model.record.candidates
    assert model.record.rows.used == 120
    assert (found.k, found.loglik, found.cv.mean) == approx(expected, rel=1e-6)
    assert model.predict(with_gaps()).notna().all()


@pytest.mark.parametrize(
    ("right", "cause", "count"),
    [
        ("ifelse(t > 60, x, 0)", "missing", 9),
        ("ifelse(x > 0, 1, z)", "missing", 17),
        ("pmax(x, 0)", "missing", 17),
        ("is.na(x) + x", "missing", 17),
        ("cut(t, c(10, 50, 120))", "not_finite", 10),
        ("ifelse(t > 115, NA, z)", "not_finite", 5),
    ],
)
def test_a_row_on_which_r_has_no_value_is_lost_and_gets_no_prediction(right, cause, count):
    model = fit(spec_of(f"y ~ {right}", data={"max_dropped": 0.2}), with_gaps())
    assert [(lost.cause, lost.count) for lost in model.record.rows.lost] == [(cause, count)]
    assert model.predict(with_gaps()).isna().sum() == count


def test_true_and_false_beside_a_number_are_numbers():
    frame = table().assign(b=lambda d: (d.x > 0).astype("boolean").mask(d.t % 7 == 0))
    assert scored(frame, "y ~ ifelse(is.na(b), 0, b)").loglik == approx(-207.8865)  # as I(!is.na(x) & x > 0) above


def test_coefficients_are_r_s_and_have_its_order_and_names():
    # R: coef(lm(y ~ RIGHT, d))
    surface = coefficients("poly(x, z, degree = 2)")
    assert [name[-4:-1] for name in surface][1:] == ["1.0", "2.0", "0.1", "1.1", "0.2"]
    assert list(surface.values()) == approx([7.7951379, 12.1374462, -0.6533891, 4.3626687, -3.3091008, -2.0795293])
    for right in ('relevel(factor(g), ref = "b")', "relevel(g, 2)"):
        assert coefficients(right) == approx(
            {"(Intercept)": 7.6678005, f"{right}[a]": 0.0358034, f"{right}[c]": 0.4244923}, abs=1e-6
        )
    right = "cut(1000 * size, c(1000, 2500, 2501, 5000, Inf), include.lowest = TRUE)"
    assert coefficients(right) == approx(
        {"(Intercept)": 7.5314082, f"{right}[(2501,5000]]": 0.274662, f"{right}[(5000,Inf]]": 0.4049988}, abs=1e-6
    )
    assert list(coefficients("0 + cut(size, 3)")) == [
        f"cut(size, 3)[{each}]" for each in ("(0.992,3.67]", "(3.67,6.33]", "(6.33,9.01]")
    ]


def test_a_stored_model_keeps_infinite_breaks_and_its_identity(tmp_path):
    right = 'cut(x, c(-Inf, 0, Inf), labels = c("lo", "hi")) + ns(z, 2, Boundary.knots = c(-1, 1))'
    right += " + poly(v, t) + cut(size, 2)"
    model = fit(spec_of(f"y ~ {right} + relevel(g, 'c') + ifelse(t > 500, NA, pmin(t, 50, Inf))"), table())
    model.save(tmp_path)
    loaded, far = load_model(tmp_path), table().assign(size=lambda d: np.where(d["size"] > 5, 9.5, 0.5))
    assert loaded.document.model().identity == model.identity
    assert loaded.predict(far).tolist() == approx(model.predict(table()).tolist())


def test_two_spellings_of_one_term_are_one_term():
    rights = ["as.factor(g)", "factor(g)", "cut(x, c(1, 0, 2), right = TRUE)", "cut(x, breaks = seq(0, 2))"]
    assert len(expand(f"y ~ {' + '.join(rights)}").terms) == 2


def test_a_surface_contains_its_margins_and_lower_degrees():
    high, low, curve, other = expand("~ poly(x, z, degree = 3) + poly(z, x, degree = 2) + poly(x, 3) + v").terms
    assert [high.contains(each) for each in (low, curve, other)] == [True, True, False]
    assert not low.contains(high) and not curve.contains(low)


@pytest.mark.parametrize(
    ("right", "words"),
    [
        ("cut(x)", "needs breaks"),
        ("cut(x, 1)", "from 2 to 100"),
        ("cut(x, c(0, 0, 1))", "must all differ"),
        ("cut(x, c(0, 1, 2), labels = 'a')", "as many labels"),
        ("cut(x, quantile(x))", "plain values"),
        ("cut(x, seq(0, 1e9))", "within 100 steps"),
        ("cut(x, seq(0, 1, 0))", "within 100 steps"),
        ("cut(g, 3)", "g holds labels"),
        ("log(cut(x, 3))", "holds labels"),
        ("ifelse(x > 0, 1)", "test, yes and no"),
        ("ifelse(g, 1, 0)", "g holds labels"),
        ("pmin(x, 'a')", "the text 'a'"),
        ("is.na('a'):x", "holds no column"),
        ("relevel(g)", "needs the reference"),
        ("relevel(g, 'd')", "no label 'd'"),
        ("relevel(factor(size), 12)", "quotation marks"),
        ("relevel(poly(x, 2), 1)", "outermost"),
        ("factor(poly(x, 2))", "outermost"),
        ("ns(x, 3, Boundary.knots = 1)", "two different numbers"),
        ("ns(x, 3, Boundary.knots = c(0, Inf))", "plain value"),
        ("poly(x, z, v, degree = 9)", "limit is 100 columns"),
        ("poly(2, x)", "needs a column"),
    ],
)
def test_a_misuse_is_an_error_that_names_its_cause(right, words):
    with pytest.raises(SpecError, match=words):
        run(table(), f"y ~ {right}")


@pytest.mark.parametrize("name", ["Inf", "NA"])
def test_a_column_is_never_taken_for_the_value_of_its_name(name):
    frame = table().assign(**{name: lambda d: d.z})
    assert scored(frame, f"y ~ I(`{name}` * x)").loglik == approx(-230.40267)  # R: logLik(lm(y ~ I(z * x), d))
    with pytest.raises(SpecError, match="the value or the column"):
        scored(frame, f"y ~ pmin({name}, x)")
