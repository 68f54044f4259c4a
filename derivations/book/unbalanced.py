"""Two factors without balance.

Which results on two factors survive when the cells have different numbers of observations?
"""

from derivations.kernel import (
    Errors,
    Independent,
    Index,
    Named,
    Page,
    Term,
    Theorem,
    column,
    count,
    derivation,
    eq,
    mean,
    named,
    symbol,
    total,
)
from derivations.kernel.lemmas import INDEPENDENCE
from derivations.kernel.terms import ONE

from .groups import WITHIN_IS_APART, A, B, a, b, f_laws, true_cell
from .sampling import random, sigma

sizes = count("n", A, B)
MEMBER = Index("k", sizes)
y, epsilon = column("y", A, B, MEMBER), column("epsilon", A, B, MEMBER)
MODEL: dict[Term, Term] = {y: named("y", true_cell + epsilon)}
UNEVEN = {"a": 2, "b": 2, "n": [[2, 1], [1, 1]], "y": [[[0, 0], [0]], [[0], [1]]]}


def _of_a_row(letter: str, latex: str, body: Term) -> Named:
    return named(f"{letter}_row", body, latex=rf"{latex}_{{#\cdot}}", text=f"{letter}#·")


def _of_a_column(letter: str, latex: str, body: Term) -> Named:
    return named(f"{letter}_column", body, latex=rf"{latex}_{{\cdot #}}", text=f"{letter}·#")


N = named("N", total(sizes, A, B))
row_size, column_size = _of_a_row("n", "n", total(sizes, B)), _of_a_column("n", "n", total(sizes, A))
cell = named("y_bar", mean(y, MEMBER))
row = _of_a_row("ȳ", r"\bar{y}", total(y, B, MEMBER) / row_size)
col = _of_a_column("ȳ", r"\bar{y}", total(y, A, MEMBER) / column_size)
grand = named("y_bar", total(y, A, B, MEMBER) / N)
mu_hat, alpha_hat, beta_hat = named("mu_hat", grand), named("alpha_hat", row - grand), named("beta_hat", col - grand)
gamma_hat = named("gamma_hat", cell - row - col + grand)
SSA = named("SSA", total(row_size * (row - grand) ** 2, A))
SSB = named("SSB", total(column_size * (col - grand) ** 2, B))
SSAB = named("SSAB", total(sizes * gamma_hat.body**2, A, B))
SSE = named("SSE", total((y - cell) ** 2, A, B, MEMBER))
TESTABLE = [a > 1, b > 1, a * b < N]


@derivation(
    "Two factors, unbalanced: the estimates",
    partly={
        "anova2-ols": "The estimates minimise the squared error for cells of any size. That they also meet the "
        "source's constraints is true of equal cells, and false in general."
    },
)
def unbalanced_estimates(page: Page) -> Theorem:
    """Two factors have a and b levels, and cell (i, j) has nᵢⱼ observations. The model's mean is μ + αᵢ + βⱼ + γᵢⱼ.

    Differences of means still fit best. But they no longer add to zero down each column of the table.
    """
    page.let(N, "the number of observations")
    page.let(row_size, "those at level i of the first factor")
    page.let(column_size, "and at level j of the second")
    page.let(cell, "the mean of a cell")
    page.let(row, "of a level of the first factor")
    page.let(col, "of a level of the second")
    page.let(grand, "and of everything")
    page.let(mu_hat, "as with equal cells, take the mean of everything as the level")
    page.let(alpha_hat, "measure the first factor's means from it")
    page.let(beta_hat, "and the second's")
    page.let(gamma_hat, "the interaction is what those three miss")
    page.equal(mu_hat + alpha_hat + beta_hat + gamma_hat, cell, "all the other means cancel")
    page.let(SSE, "so this is their squared error")
    means = named("mu", symbol("mu") + column("alpha", A) + column("beta", B) + column("gamma", A, B))
    page.let(means, "any other values give these cell means")
    D = page.let("D", total((y - means) ** 2, A, B, MEMBER), "and this squared error")
    gap = total(sizes * (cell - means) ** 2, A, B)
    page.then(SSE + gap, "add and subtract the cell's mean: deviations add to zero within each cell")
    smallest = page.at_least(D, SSE, gap=gap, why="the last sum is not negative")
    constraint = page.refute(eq(total(sizes * gamma_hat, A), 0), "with equal cells this would hold", example=UNEVEN)
    return page.conclude(mu_hat, alpha_hat, beta_hat, gamma_hat, smallest, constraint)


@derivation(
    "Two factors, unbalanced: the parts need not add up",
    partly={"anova2-pss": "It is stated for cells of any size. It is true of equal cells, and false in general."},
)
def unbalanced_partition(page: Page) -> Theorem:
    """With unequal cells the factors are correlated, and each can claim some of the same variation."""
    page.let(SSA, "the first factor")
    page.let(SSB, "the second factor")
    page.let(SSAB, "their interaction")
    page.let(SSE, "the variation within cells")
    whole = page.let("SST", total((y - grand) ** 2, A, B, MEMBER), "the total")
    parts = SSA + SSB + SSAB + SSE
    return page.conclude(page.refute(eq(whole, parts), "one extra observation is enough", example=UNEVEN))


@derivation("Two factors, unbalanced: the F statistics", assuming=[*TESTABLE, SSE > 0], references=["anova2-fols"])
def unbalanced_f(page: Page) -> Theorem:
    """Each ratio of mean squares can still be written with the estimates."""
    fitted = page.let("y_hat", mu_hat + alpha_hat + beta_hat + gamma_hat, "the fitted value")
    page.then(cell, "all the other means cancel")
    MSE = page.let("MSE", SSE / (N - a * b), "each of the ab cells uses one degree of freedom")
    formulas = [page.then(total((y - fitted) ** 2, A, B, MEMBER) / (N - a * b), "a cell's mean is its fitted value")]
    for name, of_means, of_estimates, divisor, why in (
        ("F_M", N * grand**2, N * mu_hat**2, MSE, "for the level"),
        ("F_A", SSA, total(row_size * alpha_hat**2, A), (a - 1) * MSE, "for the first factor"),
        ("F_B", SSB, total(column_size * beta_hat**2, B), (b - 1) * MSE, "for the second"),
        ("F_AB", SSAB, total(sizes * gamma_hat**2, A, B), (a - 1) * (b - 1) * MSE, "for their interaction"),
    ):
        page.let(name, of_means / divisor, why)
        formulas.append(page.then(of_estimates / divisor, "by the definition of the estimates"))
    return page.conclude(*formulas)


mu = named("mu", total(sizes * true_cell, A, B) / N)
alpha = named("alpha", total(sizes * true_cell, B) / row_size - mu)
beta = named("beta", total(sizes * true_cell, A) / column_size - mu)


@derivation(
    "Two factors, unbalanced: the tests of the level and the factors",
    assuming=[*TESTABLE, sigma > 0, random(SSE, MODEL) > 0],
    references=["anova2-fme", "anova2-fgm"],
)
def unbalanced_laws(page: Page) -> Theorem:
    """With independent normal errors these have F laws. If its true effects are zero, each is the last theorem's F.

    But each effect now weights the cells' true means μᵢⱼ by their sizes, so it can borrow from the other factor.
    """
    page.let(mu, "the true level")
    page.let(alpha, "the true effects of the first factor")
    page.let(beta, "and of the second")
    level, first, second = (random(each, MODEL) for each in (mu_hat, alpha_hat, beta_hat))
    page.equal(total(row_size * (first - alpha), A), 0, "the misses balance, as for one factor: a − 1 are free")
    page.equal(total(column_size * (second - beta), B), 0, "and b − 1 of these")
    parts = {
        page.let("Q0", N * (level - mu) ** 2, "the miss in the level: one square"): ONE,
        page.let("Q_A", total(row_size * (first - alpha) ** 2, A), "SSA, measured from the true effects"): a - 1,
        page.let("Q_B", total(column_size * (second - beta) ** 2, B), "SSB, likewise"): b - 1,
    }
    errors = Errors({epsilon: sigma**2}, normal=True)
    return page.conclude(*parts, *f_laws(page, parts, random(SSE, MODEL), N - a * b, errors))


@derivation(
    "Two factors, unbalanced: the interaction's F has the wrong law",
    assuming=[sigma > 0],
    partly={
        "anova2-cochran": "Four of its five laws hold for cells of any size. That of the interaction is true of equal "
        "cells, and false in general.",
        "anova2-fia": "It is stated for cells of any size. It is true of equal cells, and false in general.",
    },
)
def unbalanced_interaction(page: Page) -> Theorem:
    """Let every true mean be zero. A χ² has its degrees of freedom as its mean, so SSAB/σ² is not χ²((a − 1)(b − 1)).

    SSAB is still independent of SSE. So its F has the wrong mean too, and a test by it has the wrong level.
    """
    noise: dict[Term, Term] = {y: named("y", epsilon)}
    interaction, errors = random(SSAB, noise), Errors({epsilon: sigma**2}, normal=True)
    claim = eq(errors.mean(interaction), (a - 1) * (b - 1) * sigma**2)
    wrong = page.refute(claim, "with equal cells this would hold", example=UNEVEN)
    apart = Independent(interaction, random(SSE, noise))
    return page.conclude(wrong, page.cite(INDEPENDENCE, apart, errors=errors, why=WITHIN_IS_APART))
