"""Plots that check a fit: R's four diagnostic plots, and added-variable plots."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtri

import numeric
from numeric import generated
from numeric.arrays import Floats
from numeric.formula.design import INTERCEPT
from numeric.models.family import FamilyFit
from numeric.plots import canvas
from numeric.plots.canvas import GUIDE, GUIDE_LINE, MODEL, AxesGrid, NotPlottable
from numeric.plots.points import draw_points, name_extremes
from numeric.plots.smoothing import lowess

_MOST_PANELS = 36


class _Titles(NamedTuple):
    """Those of the axes."""

    predictor: str
    residual: str
    standardized: str  # of the deviance
    standardized_pearson: str


_LINEAR = _Titles("Fitted value", "Residual", "Standardised residual", "Standardised residual")
_WEIGHTED = _LINEAR._replace(residual="Weighted residual")
_GENERALIZED = _Titles("Linear predictor", "Pearson residual", "Std. deviance residual", "Std. Pearson residual")


def diagnostics(fit: FamilyFit, *, axes: AxesGrid | None = None) -> AxesGrid:
    """Draw R's four diagnostic plots in a 2 × 2 grid. Each names its three most extreme rows."""
    panels = _Panels(fit)
    grid = canvas.grid_for(axes, 4, 2, (3.45, 2.9))
    drawers = panels.residuals_fitted, panels.normal_qq, panels.scale_location, panels.residuals_leverage
    for draw, ax in zip(drawers, grid, strict=True):
        draw(ax)
    return grid.reshape(2, 2)


def residuals_fitted(fit: FamilyFit, *, ax: Axes | None = None) -> Axes:
    """Plot Pearson residuals against fitted values. A bend in the trend means that the model misses a curve."""
    return _Panels(fit).residuals_fitted(ax)


def normal_qq(fit: FamilyFit, *, ax: Axes | None = None) -> Axes:
    """Plot standardised residuals against normal quantiles. Normal errors follow the line through the quartiles."""
    return _Panels(fit).normal_qq(ax)


def scale_location(fit: FamilyFit, *, ax: Axes | None = None) -> Axes:
    """Plot the residuals' size against fitted values. A trend that is not level means unequal variances."""
    return _Panels(fit).scale_location(ax)


def residuals_leverage(fit: FamilyFit, *, ax: Axes | None = None) -> Axes:
    """Plot standardised Pearson residuals against leverage, with the curves where Cook's distance is 0.5 and 1."""
    return _Panels(fit).residuals_leverage(ax)


class _Panels:
    """The four plots, sharing one pass over the rows."""

    def __init__(self, fit: FamilyFit) -> None:
        if not canvas.checked(fit).dispersion > 0 or not fit.df_residual:
            raise NotPlottable("The fit is perfect, so it has no residuals to plot.")
        self.fit, self.rows = fit, fit.augment()
        self.predictor = np.asarray(fit.linear_predictor)
        self.standardized = self.rows["std_residual"].to_numpy()
        self.pearson = np.asarray(fit.residuals_of("pearson"))
        if not np.isfinite(self.standardized + self.predictor).any():
            raise NotPlottable("Every row is fitted perfectly, so there are no residuals to plot.")
        self.titles = (_WEIGHTED if fit.rows.weighted else _LINEAR) if fit.least_squares else _GENERALIZED

    def residuals_fitted(self, ax: Axes | None) -> Axes:
        ax = self._with_trend(ax, self.pearson)
        ax.axhline(0, **GUIDE_LINE)
        return canvas.label(ax, self.titles.predictor, self.titles.residual, "Residuals against fitted")

    def normal_qq(self, ax: Axes | None) -> Axes:
        known = np.flatnonzero(np.isfinite(self.standardized))
        order = known[np.argsort(self.standardized[known])]
        shift = 3 / 8 if len(order) <= 10 else 1 / 2  # R's plotting positions
        normal = np.full(len(self.standardized), np.nan)
        normal[order] = ndtri((np.arange(1, len(order) + 1) - shift) / (len(order) + 1 - 2 * shift))
        ax = self._cloud(ax, normal, self.standardized)
        first, third = zip(ndtri([0.25, 0.75]), np.quantile(self.standardized[order], [0.25, 0.75]), strict=True)
        ax.axline(first, third, **GUIDE_LINE)
        name_extremes(ax, normal, self.standardized, np.abs(self.standardized), self.rows.index)
        return canvas.label(ax, "Normal quantile", self.titles.standardized, "Normal Q–Q")

    def scale_location(self, ax: Axes | None) -> Axes:
        ax = self._with_trend(ax, np.sqrt(np.abs(self.standardized)), bottom=0)
        return canvas.label(ax, self.titles.predictor, f"√|{self.titles.standardized}|", "Scale and location")

    def residuals_leverage(self, ax: Axes | None) -> Axes:
        hat = self.rows["hat"].where(self.rows["hat"] < 1).to_numpy()
        residual = generated.standardized_residual(self.pearson, hat, self.fit.dispersion**0.5)
        ax = self._cloud(ax, hat, residual)
        ax.set_xlim(left=0)
        name_extremes(ax, hat, residual, self.rows["cooks_d"].to_numpy(), self.rows.index)
        ax.axhline(0, **GUIDE_LINE)
        if self.fit.rank:
            _draw_cooks_contours(ax, self.fit.rank)
        return canvas.label(ax, "Leverage", self.titles.standardized_pearson, "Residuals against leverage")

    def _cloud(self, ax: Axes | None, x: Floats, y: Floats) -> Axes:
        ax = canvas.axes_for(ax)
        draw_points(ax, x, y, scale=0.85)
        ax.margins(y=0.14)
        return ax

    def _with_trend(self, ax: Axes | None, y: Floats, bottom: float | None = None) -> Axes:
        ax = self._cloud(ax, self.predictor, y)
        # A rare outcome's residuals look like outliers, and a robust trend would ignore them all.
        ax.plot(*lowess(self.predictor, y, robust=self.fit.least_squares), color=MODEL, linewidth=1.8)
        ax.set_ylim(bottom=bottom)
        name_extremes(ax, self.predictor, y, np.abs(y), self.rows.index)
        return ax


def _draw_cooks_contours(ax: Axes, rank: int) -> None:
    right, (bottom, top) = min(ax.get_xlim()[1], 0.999), ax.get_ylim()
    ax.set_ylim(bottom, top)
    hat = np.linspace(0, right, 200)[1:]
    at_one = generated.cooks_distance(1 / generated.standardized_residual(1.0, hat, 1.0), hat, 1.0, rank)
    for distance in (0.5, 1):
        for residual in np.outer([1, -1], np.sqrt(distance / at_one)):
            if bottom < residual[-1] < top:
                ax.plot(hat, residual, color=MODEL, linewidth=1, linestyle=":" if distance < 1 else "--")
                ax.text(right, residual[-1], f" D = {distance}", va="center", size="x-small", color=GUIDE)


def added_variable(fit: FamilyFit, name: str, *, ax: Axes | None = None) -> Axes:
    """Plot the response against one coefficient's column, each less what the other columns explain.

    The line's slope is that coefficient, and the row that pulls on it most is named.
    """
    pair = numeric.added_variable(canvas.checked(fit), name)
    x, y, slope = pair["x"].to_numpy(), pair["y"].to_numpy(), fit.coef[name]
    ax = canvas.axes_for(ax)
    draw_points(ax, x, y, scale=0.85)
    ends = np.array([x.min(), x.max()])
    ax.plot(ends, slope * ends, color=MODEL, linewidth=1.8)
    ax.margins(y=0.1)
    name_extremes(ax, x, y, np.abs(x * (y - slope * x)), pair.index, count=1)
    return canvas.label(ax, f"{name} | others", f"{fit.design.formula.response} | others")


def added_variables(fit: FamilyFit, *, axes: AxesGrid | None = None) -> AxesGrid:
    """Draw `added_variable` for every finite coefficient but the intercept, up to 36 of them."""
    names = slopes(canvas.checked(fit))
    if not 0 < len(names) <= _MOST_PANELS:
        raise NotPlottable(
            f"The fit has {len(names)} finite slopes, and this plot shows from 1 to {_MOST_PANELS}. "
            "Draw one with added_variable(fit, name)."
        )
    columns = 2 if len(names) == 4 else min(len(names), 3)
    grid = canvas.grid_for(axes, len(names), columns, (min(6.9 / columns, 4.5), 2.1 if columns == 3 else 2.8))
    for panel, (name, ax) in enumerate(zip(names, grid, strict=True)):
        added_variable(fit, name, ax=ax).yaxis.label.set_visible(panel % columns == 0)
    return grid


def slopes(fit: FamilyFit) -> pd.Index:
    """The names of the finite coefficients, but for the intercept."""
    return fit.coef.index[np.isfinite(fit.coef)].drop(INTERCEPT, errors="ignore")
