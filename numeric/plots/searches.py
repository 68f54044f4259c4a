"""Plots of a search for a model: its path, its best subsets, and how often it chooses each term."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from numeric.plots import canvas
from numeric.plots.canvas import DATA, GUIDE, MODEL, NotPlottable
from numeric.printing.numbers import format_numbers, format_p_value, round_to_largest
from numeric.selection.stability import Stability
from numeric.selection.stepwise import Stepwise
from numeric.selection.subsets import Subsets

_CRITERIA = {"aic": "AIC", "bic": "BIC", "cp": "Mallows's Cp", "adj_r_squared": "Adjusted R²"}
_MOST_MODELS = 30


def selection_path(search: Stepwise, *, ax: Axes | None = None) -> Axes:
    """Plot the criterion after each move of `step`, from the top down. A search by tests shows the deviance."""
    path = canvas.expect(search, Stepwise, "step").path
    by_tests = search.criterion == "f"
    values = path["deviance" if by_tests else search.criterion].to_numpy()
    ax = canvas.axes_with_rows(
        ax, ["Start", *("−" + move[1:] if move[0] == "-" else move for move in path["move"][1:])]
    )
    ax.plot(values, range(len(values)), "o-", color=DATA, markersize=5.5, linewidth=1.4)
    (last,) = ax.plot(values[-1], len(values) - 1, "D", color=MODEL, markersize=7.5)
    canvas.legend(ax, [(last, "Selected model")])
    if by_tests:
        canvas.annotate_rows(ax, ["", *map(format_p_value, path["p_value"][1:])])
    else:
        canvas.annotate_rows(ax, [f"{value:.2f}".replace("-", "−") for value in values])
    return canvas.label(ax, "Deviance" if by_tests else _CRITERIA[search.criterion])


def subsets(search: Subsets, criterion: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot which terms are in each model that `best_subsets` found, the best at the top, for at most 30 models.

    Args:
        search: What `best_subsets` returned.
        criterion: `"aic"`, `"bic"`, `"cp"` or `"adj_r_squared"`; by default the search's own.
        ax: The axes to draw in.
    """
    models = canvas.expect(search, Subsets, "best_subsets").to_frame()
    criterion = criterion or search.criterion
    known = [name for name in _CRITERIA if name in models and models[name].notna().any()]
    if criterion not in known:
        raise NotPlottable(f"These models have no criterion {criterion!r}. Choose from {', '.join(known)}.")
    models = models.sort_values(criterion, ascending=criterion != "adj_r_squared", kind="stable")[:_MOST_MODELS]
    terms = list(search.terms)
    member = np.array([[term in chosen for term in terms] for chosen in models["terms"]])
    scores = format_numbers(round_to_largest(models[criterion].tolist(), 5), 5)
    ax = canvas.axes_with_rows(ax, scores, terms)
    row, column = np.mgrid[: len(models), : len(terms)]
    ax.plot(column[~member], row[~member], ".", color=GUIDE, markersize=2.5, alpha=0.6)
    ax.plot(column[member & (row > 0)], row[member & (row > 0)], "o", color=DATA, markersize=8)
    (best,) = ax.plot(column[0, member[0]], row[0, member[0]], "D", color=MODEL, markersize=7.5)
    ax.axhspan(-0.5, 0.5, color=MODEL, alpha=0.12, linewidth=0)
    ax.set_xlim(-0.6, len(terms) - 0.4)
    ax.grid(False)
    canvas.legend(ax, [(best, "Best model")])
    canvas.label_columns(ax, terms)
    return canvas.label(ax, y=_CRITERIA[criterion])


def stability(result: Stability, *, ax: Axes | None = None) -> Axes:
    """Plot the share of samples in which each term was chosen. Terms chosen on all the rows have solid bars."""
    shares = canvas.expect(result, Stability, "stability").terms.sort_values(ascending=False, kind="stable")
    chosen = shares.index.isin(result.selected)
    ax = canvas.axes_with_rows(ax, list(shares.index))
    key = []
    for rows, fill, name in ((chosen, DATA, "Chosen on all rows"), (~chosen, "none", "Left out")):
        if rows.any():
            bars = ax.barh(np.flatnonzero(rows), shares[rows], 0.62, facecolor=fill, edgecolor=DATA, linewidth=1)
            key.append((bars[0], name))
    ax.set_xlim(0, 1.005)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    canvas.annotate_rows(ax, [f"{share:.0%}" for share in shares])
    canvas.legend(ax, key)
    return canvas.label(ax, f"Share of {result.repeats:,} samples that chose the term")
