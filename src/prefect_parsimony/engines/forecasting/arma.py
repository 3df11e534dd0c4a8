"""The exact likelihood of an ARIMA process, from the Cholesky factor of a band matrix (Ansley, 1979).

Polynomials are in the lag operator, and begin with 1. The innovations have a variance of one.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Floats, Ints

# The precision of a gap's interpolated value. It settles those that nothing else does, as when every Sunday is absent.
_VAGUE = 1e-6


class Whitened(NamedTuple):
    innovations: Floats
    """Of each series' differences, standardised."""
    sds: Floats
    log_determinant: float


class Process(NamedTuple):
    ar: Floats
    ma: Floats
    differences: Floats

    def whiten(self, series: Floats, gaps: Ints) -> Whitened:
        """`series` has one in each row. Everything is NaN if the process is too near a unit root to compute."""
        band = self._covariances(series.shape[1] - len(self.differences) + 1)
        if len(gaps):
            series, log_determinant = self._filled(series, gaps, np.full(len(gaps), _VAGUE), band)
        factor, failed = lapack.dpbtrf(band, lower=1, overwrite_ab=1)
        if failed:
            factor[:] = np.nan
        if not len(gaps):
            log_determinant = 2 * float(np.log(factor[0]).sum())
        return Whitened(lapack.dtbtrs(factor, self._filtered(series).T, uplo="L")[0].T, factor[0], log_determinant)

    def extended(self, values: Floats, gaps: Ints, steps: int) -> Floats:
        """The expected values of the next steps, which are only further gaps."""
        series, future = np.append(values, np.zeros(steps))[None], len(values) + np.arange(steps)
        band = self._covariances(series.shape[1] - len(self.differences) + 1)
        precisions = np.append(np.full(len(gaps), _VAGUE), np.zeros(steps))
        return np.asarray(self._filled(series, np.append(gaps, future), precisions, band)[0][0, future])

    def _filtered(self, series: Floats) -> Floats:
        """The first p differences as they are, and the later ones without their autoregression."""
        p, filtered = len(self.ar) - 1, np.empty((len(series), series.shape[1] - len(self.differences) + 1))
        for row, values in zip(filtered, series, strict=True):
            row[:] = np.convolve(values, self.differences, "valid")
            if 0 < p < len(row):
                row[p:] = np.convolve(row, self.ar, "valid")
        return filtered

    def _covariances(self, length: int) -> Floats:
        """Of the filtered series, as the lower band that LAPACK takes."""
        ar, ma = self.ar, self.ma
        p, q = len(ar) - 1, len(ma) - 1
        band = np.zeros((max(length, p), max(p, q + 1)))
        band[p:, : q + 1] = np.correlate(ma, ma, "full")[q:]
        if p:  # the autocovariances solve equation 3.3.8 of Brockwell and Davis (1991)
            crossed, padded = np.zeros(max(p, q) + 1), np.zeros(2 * p + 2)
            crossed[: q + 1] = np.correlate(ma, scipy.signal.lfilter([1.0], ar, ma), "full")[q:]
            padded[: p + 1] = ar
            before, after, is_early = _layout(p)
            *_, own, failed = lapack.dgesv(padded[before] + padded[after], crossed[: p + 1])
            band[:p] = np.nan if failed else crossed[: band.shape[1]]
            np.copyto(band[:p, :p], own[:p], where=is_early)
        return band[:length, :length].T

    def _filled(self, series: Floats, gaps: Ints, precisions: Floats, band: Floats) -> tuple[Floats, float]:
        """The series with each gap's expected value, and the log determinant of the observed values' covariance.

        Each gap is an additive outlier (Gómez, Maravall and Peña, 1999). With S the band and C the outliers' effects
        on the filtered series, [[S, C], [C', 0]] is again a band matrix once its rows stand in order of time.
        """
        length, p, lost = band.shape[1], len(self.ar) - 1, len(self.differences) - 1
        times = np.append(np.arange(length), gaps + (p - lost) / 2)
        places = np.argsort(np.argsort(times, kind="stable"))
        own, outliers = places[:length], places[length:]
        lag, column = np.nonzero((band != 0) & (np.add.outer(np.arange(len(band)), np.arange(length)) < length))
        touched = gaps[:, None] - lost + np.arange(p + lost + 1)
        effects = np.where(
            touched < p, np.append(self.differences, np.zeros(p)), np.convolve(self.ar, self.differences)
        )
        inside = (touched >= 0) & (touched < length) & (effects != 0)
        rows = np.concatenate([own[column + lag], own[touched[inside]], outliers])
        columns = np.concatenate([own[column], outliers[np.nonzero(inside)[0]], outliers])
        entries = np.concatenate([band[lag, column], effects[inside], -precisions])
        width = int(np.abs(rows - columns).max())
        system, right = np.zeros((3 * width + 1, len(times)), order="F"), np.zeros((len(times), len(series)))
        system[2 * width + rows - columns, columns] = system[2 * width + columns - rows, rows] = entries
        right[own] = self._filtered(series).T
        factor, _, solution, failed = lapack.dgbsv(width, width, system, right, overwrite_ab=1)
        filled = series.copy()
        filled[:, gaps] -= np.nan if failed else solution[outliers].T
        return filled, float(np.log(np.abs(factor[2 * width])).sum())


@cache
def _layout(p: int) -> tuple[Ints, Ints, np.ndarray]:
    """Where the autoregression's coefficients stand in those equations, and the band's cells among the first p rows."""
    row, column = np.indices((p + 1, p + 1))
    return np.where(row >= column, row - column, -1), np.where(column, row + column, -1), (row + column < p)[:p, :p]


def from_partials(partials: Floats) -> Floats:
    """For each row of partial autocorrelations, its polynomial, whose roots lie outside the unit circle."""
    polynomials = np.zeros((len(partials), partials.shape[1] + 1))
    polynomials[:, 0] = 1
    for order in range(1, partials.shape[1] + 1):
        polynomials[:, 1 : order + 1] -= partials[:, order - 1, None] * polynomials[:, order - 1 :: -1]
    return polynomials


def with_season(plain: Floats, seasonal: Floats, season: int) -> Floats:
    """Row by row, the product of a polynomial in B and one in B to the power of the season."""
    product = np.zeros((len(plain), plain.shape[1] + season * (seasonal.shape[1] - 1)))
    for power in range(seasonal.shape[1]):
        product[:, power * season : power * season + plain.shape[1]] += seasonal[:, power, None] * plain
    return product


def differencing(d: int, seasonal_d: int, season: int) -> Floats:
    plain, seasonal = (np.atleast_2d(np.poly(np.ones(order))) for order in (d, seasonal_d))
    return np.asarray(with_season(plain, seasonal, season)[0])
