"""A linear fit by hand: a line from its deviations, and any other model from its normal equations."""

from collections.abc import Iterator
from operator import add

import numpy as np

from derivations.book import line
from derivations.book import sums_of_squares as squares
from derivations.kernel import inverse, matrix, n, named, symbol, total, vector
from derivations.kernel.terms import Named
from derivations.worked.blocks import Block, Heading, Line, Table, number, numbers
from derivations.worked.meanings import coefficient_table, linear_meanings
from numeric import LinearFit, generated
from numeric.arrays import Floats
from numeric.rows.rows import Block as RowBlock

MOST_ROWS, MOST_MATRIX_COLUMNS = 20, 5
k = symbol("k")


def worked_least_squares(fit: LinearFit) -> Iterator[Block]:
    design = fit.rows.design
    plain = design.formula.intercept and not fit.rows.weighted and not design.formula.offsets
    if plain and len(design.columns) == fit.rank == 2 and fit.rows.in_memory:
        yield from _line(fit)
    else:
        yield from _normal_equations(fit)
    if fit.sigma > 0:
        yield from _variation(fit)
    yield Heading("What the numbers mean")
    yield from linear_meanings(fit)


def _line(fit: LinearFit) -> Iterator[Block]:
    _, x, y = fit.rows.collect(lambda block: block.matrix)
    b0, b1 = fit.coef
    values = {"x": x, "y": y, "n": len(x), "x_bar": x.mean(), "y_bar": y.mean(), "beta1_hat": b1, "beta0_hat": b0}
    values |= {"SS_XX": generated.ss_xx(x), "SS_XY": generated.ss_xy(x, y)}

    def worked(quantity: Named) -> Line:
        return Line(quantity, values[quantity.name], values)

    yield Heading("The line")
    names = {"x": fit.coef.index[1], "y": fit.rows.design.formula.response}
    roles = "".join(f" {letter} stands for {name}." for letter, name in names.items() if letter != name)
    yield f"There are n = {len(x):,} rows, and k = 2 coefficients.{roles}"
    yield from map(worked, (line.x_bar, line.y_bar))
    if len(x) <= MOST_ROWS:
        dx, dy, e = x - x.mean(), y - y.mean(), np.asarray(fit.residuals)
        columns = {"x": x, "y": y, "x − x̄": dx, "y − ȳ": dy, "(x − x̄)²": dx**2, "(x − x̄)(y − ȳ)": dx * dy, "y − ŷ": e}
        cells = [(name, numbers([*column, _sum(column)])) for name, column in columns.items()]
        yield Table([*map(str, fit.rows.labels()), "Sum"], cells)
    yield from map(worked, (line.SS_XX, line.SS_XY, line.b1, line.b0))


def _sum(column: Floats) -> float:
    """Deviations add to zero, but for rounding."""
    return float(column.sum()) * bool(abs(column.sum()) > 1e-12 * np.abs(column).sum())


def _normal_equations(fit: LinearFit) -> Iterator[Block]:
    names, kept = list(fit.coef.dropna().index), np.flatnonzero(~fit.aliased)
    yield Heading("The normal equations")
    yield f"X has n = {fit.nobs:,} rows and k = {fit.rank} columns: {', '.join(names)}."
    if fit.rows.weighted:
        yield "Each row of X and y is first multiplied by the root of its weight."
    if fit.rows.design.formula.offsets:
        yield "The offset is first taken from y."
    X, y = matrix("X", n, k), vector("y", n)
    cross, moments = named("A", X.T * X), named("c", X.T * y)
    if 0 < fit.rank <= MOST_MATRIX_COLUMNS:
        products = fit.rows.reduce(_products, add)
        yield Line(cross, products[np.ix_(kept, kept)])
        yield Line(moments, products[kept, -1])
        yield Line(named("beta_hat", inverse(cross) * moments), fit.coef.dropna().to_numpy())
    else:
        yield "The estimates solve X′X β̂ = X′y, which is too large to show."


def _products(block: RowBlock) -> Floats:
    block.matrix[-1] -= 0 if block.offset is None else block.offset
    return block.matrix * (1 if block.weights is None else block.weights) @ block.matrix.T


def _variation(fit: LinearFit) -> Iterator[Block]:
    intercept = fit.rows.design.formula.intercept
    sse, ssr = fit.deviance, fit.explained_ss
    values = {"SSE": sse, "SSR": ssr, "n": fit.nobs, "k": fit.rank, "MSE": fit.dispersion, "R2": fit.r_squared}
    values |= {"s": fit.sigma, "df_R": fit.df_model, "df_E": fit.df_residual}
    mean_square = named("MSE", squares.SSE / squares.df_residual)
    yield Heading("How well it fits")
    yield "ŷ is a row's fitted value. SSE is the variation that the model misses, and SSR that which it explains."
    if fit.rows.weighted or not intercept:
        yield f"These sums are {'weighted, ' if fit.rows.weighted else ''}about {'the mean' if intercept else '0'}."
    yield Line(squares.SSE, sse)
    yield Line(squares.SSR if intercept else named("SSR", total(line.y_hat**2)), ssr)
    yield Line(squares.share, fit.r_squared, values)
    yield Line(named("df_E", n - k), fit.df_residual, values)
    yield Line(mean_square, fit.dispersion, values)
    yield Line(named("s", squares.s.body), fit.sigma, values)
    if fit.df_model and not fit.sandwich:
        yield "F compares SSR with MSE, for each of the predictors' degrees of freedom."
        yield Line(named("df_R", k - 1 if intercept else k), fit.df_model, values)
        yield Line(named("F", squares.SSR / squares.df_model / mean_square), fit.f_statistic, values)
    yield Heading("How sure the estimates are")
    if fit.covariance.description:
        yield fit.covariance.description
    elif intercept and len(fit.coef) == fit.rank == 2 and not fit.rows.weighted:
        _, (slope, error, statistic, _) = fit.tidy().to_numpy()
        values |= {"SS_XX": (fit.sigma / error) ** 2, "beta1_hat": slope, squares.se_b1.name: error}
        yield Line(squares.se_b1, error, values)
        yield Line(squares.t, statistic, values)
    else:
        yield f"Each standard error is s = {number(fit.sigma)} times the root of a diagonal entry of (X′X)⁻¹."
    yield coefficient_table(fit)
