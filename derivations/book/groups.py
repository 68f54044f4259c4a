"""Analysis of variance.

Do the groups differ by more than their members differ among themselves?
"""

from collections.abc import Mapping
from functools import reduce
from operator import add

from derivations.kernel import (
    Errors,
    Independent,
    Index,
    Law,
    Named,
    Page,
    Relation,
    Term,
    Theorem,
    column,
    count,
    derivation,
    mean,
    named,
    symbol,
    total,
)
from derivations.kernel.lemmas import CHI_SQUARED, INDEPENDENCE, NORMAL, SNEDECOR
from derivations.kernel.terms import ONE, ZERO
from derivations.kernel.theorem import Statement

from .devices import exceeds
from .laws import LINEAR
from .sampling import random, sigma

a, b, r = count("a"), count("b"), count("r")

WITHIN_IS_APART = "this is made of means, and a mean is uncorrelated with the deviations from it"
RATIO = "σ² cancels from the ratio of two independent χ², each over its degrees of freedom"

# One factor: group i has nᵢ members.
GROUP = Index("i", a)
size = count("size", GROUP, latex="n_{#}", text="n#")
MEMBER = Index("j", size)
y, mu = column("y", GROUP, MEMBER), column("mu", GROUP)
N = named("N", total(size, GROUP))
group_mean = named("y_bar", mean(y, MEMBER))
grand_mean = named("y_bar", total(y, GROUP, MEMBER) / N)
effect = named("delta_hat", group_mean - grand_mean)
SST = named("SST", total((y - grand_mean) ** 2, GROUP, MEMBER))
SSR = named("SSR", total(size * (group_mean - grand_mean) ** 2, GROUP))
SSE = named("SSE", total((y - group_mean) ** 2, GROUP, MEMBER))
F = named("F", (SSR / (a - 1)) / (SSE / (N - a)))

# Its model: each group has a true mean, and each member an error.
epsilon = column("epsilon", GROUP, MEMBER)
ONE_WAY: dict[Term, Term] = {y: named("y", mu + epsilon)}
mu_bar = named("mu_bar", total(size * mu, GROUP) / N)
delta = named("delta", mu - mu_bar)

# Two factors, with a and b levels and r observations in every cell.
A, B, REPLICATE = GROUP, Index("j", b), Index("k", r)
z = column("y", A, B, REPLICATE)
cell = named("y_bar", mean(z, REPLICATE))


def split(cells: Term, accent: str = "") -> tuple[Named, Named, Named, Named]:
    """A table of means as a level μ, an effect α for each row, β for each column, and the interactions γ."""
    level = named(f"mu{accent}", total(cells, A, B) / (a * b))
    of_row, of_column = named(f"alpha{accent}", mean(cells, B) - level), named(f"beta{accent}", mean(cells, A) - level)
    return level, of_row, of_column, named(f"gamma{accent}", cells - level - of_row - of_column)


mu_hat, alpha_hat, beta_hat, gamma_hat = split(cell, "_hat")
SSA = named("SSA", b * r * total(alpha_hat**2, A))
SSB = named("SSB", a * r * total(beta_hat**2, B))
SSAB = named("SSAB", r * total(gamma_hat**2, A, B))
WITHIN_CELLS = named("SSE", total((z - cell) ** 2, A, B, REPLICATE))
MSE = named("MSE", WITHIN_CELLS / (a * b * (r - 1)))


@derivation("One factor: least squares gives the group means", references=["anova1-ols"])
def group_means(page: Page) -> Theorem:
    """There are a groups. Group i has nᵢ members, and the model gives it a mean μᵢ. Its member j has the value yᵢⱼ."""
    page.let(group_mean, "the mean of group i")
    page.let(SSE, "the squared error of the groups' own means")
    D = page.let("D", total((y - mu) ** 2, GROUP, MEMBER), "the squared error of any means μᵢ")
    page.then(total(((y - group_mean) + (group_mean - mu)) ** 2, GROUP, MEMBER), "add and subtract the group's mean")
    gap = total(size * (group_mean - mu) ** 2, GROUP)
    page.then(SSE + gap, "multiply out: deviations add to zero within each group")
    return page.conclude(
        D, SSE, page.at_least(D, SSE, gap=gap, why="the last sum is zero when each μᵢ is its group's mean")
    )


@derivation("One factor: total = between + within", references=["anova1-pss"])
def one_way_partition(page: Page) -> Theorem:
    """This is SST = SSR + SSE again, with each group's mean as the fitted value of its members."""
    page.let(N, "the number of observations")
    page.let(grand_mean, "their mean")
    page.let(SSR, "between groups: how their means vary")
    page.let(SSE, "within groups: how members vary about their group's mean")
    page.let(SST, "how all the observations vary")
    page.then(
        total(((group_mean - grand_mean) + (y - group_mean)) ** 2, GROUP, MEMBER), "add and subtract the group's mean"
    )
    page.then(SSR + 2 * total((group_mean - grand_mean) * total(y - group_mean, MEMBER), GROUP) + SSE, "multiply out")
    return page.conclude(page.then(SSR + SSE, "deviations add to zero within each group"))


@derivation("One factor: the F statistic", assuming=[a > 1, a < N, SSE > 0], references=["anova1-fols"])
def one_way_f(page: Page) -> Theorem:
    """F sets what the groups' effects take off the least-squares error against the error that is left.

    Write each group's mean as a level μ plus an effect δᵢ, where the effects balance: Σnᵢδᵢ = 0.
    """
    m, shift = symbol("mu"), column("delta", GROUP)
    level = page.let("mu_hat", grand_mean, "the estimate of the level")
    page.let(effect, "and of the effect of group i")
    balance = page.equal(total(size * effect, GROUP), 0, "these effects balance, so only a − 1 of them are free")
    D = page.let("D", total((y - m - shift) ** 2, GROUP, MEMBER), "the squared error of any level and effects")
    gap = total(size * (level + effect - m - shift) ** 2, GROUP)
    left = total((y - level - effect) ** 2, GROUP, MEMBER)
    page.then(left + gap, "the two estimates add up to the group's mean, so split it as before")
    full = page.minimum(D, at={m: level, shift: effect}, gap=gap, why="so they are the least-squares estimates")
    flat = page.let("D0", total((y - m) ** 2, GROUP, MEMBER), "the squared error with no effects")
    page.then(SST + N * (level - m) ** 2, "deviations from the grand mean add to zero")
    reduced = page.at_least(flat, SST, gap=N * (level - m) ** 2, why="so the least that it can be is SST")
    page.let(F, "divide each sum of squares by its degrees of freedom")
    partial = page.then(((SST - left) / (a - 1)) / (left / (N - a)), "so it is the partial F of these two fits")
    by_effects = page.then((total(size * effect**2, GROUP) / (a - 1)) / (left / (N - a)), "in terms of the estimates")
    return page.conclude(effect, balance, full, reduced, F, partial, by_effects)


def _moments_of_an_effect(page: Page) -> Relation:
    errors, estimate = Errors({epsilon: sigma**2}), random(effect, ONE_WAY)
    page.equal(errors.mean(estimate), delta, "the errors have mean zero, so an estimated effect is unbiased")
    why = "the two means have variances σ²/nᵢ and σ²/N, and their nᵢ shared errors give them the covariance σ²/N"
    return page.equal(errors.variance(estimate), sigma**2 * (1 / size - 1 / N), why)


@derivation("One factor: what the mean squares estimate", assuming=[a > 1, a < N])
def one_way_mean_squares(page: Page) -> Theorem:
    """Let yᵢⱼ = μᵢ + εᵢⱼ. If the true means are equal, both mean squares estimate σ². If not, SSR grows."""
    expected = Errors({epsilon: sigma**2}).mean
    between, within = random(SSR, ONE_WAY), random(SSE, ONE_WAY)
    page.equal(expected(within), total((size - 1) * sigma**2, GROUP), "each group is a sample about its own mean")
    noise = page.equal(expected(within / (N - a)), sigma**2, "the sizes add to N")
    page.let(mu_bar, "the true grand mean")
    page.let(delta, "the true effect of group i")
    signal = total(size * delta**2, GROUP)
    _moments_of_an_effect(page)
    page.equal(
        expected(between),
        signal + total(size * (sigma**2 / size - sigma**2 / N), GROUP),
        "SSR is Σnᵢδ̂ᵢ², and a mean square is the squared mean plus the variance",
    )
    return page.conclude(
        noise, page.equal(expected(between / (a - 1)), sigma**2 + signal / (a - 1), "the last sum is (a − 1)σ²")
    )


@derivation(
    "One factor: the F test",
    assuming=[a > 1, a < N, sigma > 0, random(SSE, ONE_WAY) > 0],
    references=["anova1-f", "anova1-repara"],
)
def one_way_law(page: Page) -> Theorem:
    """With independent normal errors, this has the F law. If the true means are equal, each δᵢ is zero and it is F."""
    errors = Errors({epsilon: sigma**2}, normal=True)
    estimate, within = random(effect, ONE_WAY), random(SSE, ONE_WAY)
    page.let(mu_bar, "the true grand mean")
    page.let(delta, "the true effect of group i, so that μᵢ is μ̄ + δᵢ")
    balance = page.equal(total(size * delta, GROUP), 0, "the effects balance")
    spread = _moments_of_an_effect(page)
    normal = page.cite(NORMAL, Law(estimate, "N", (delta, spread.right)), errors=errors, why=LINEAR)
    between = page.let("Q", total(size * (estimate - delta) ** 2, GROUP), "SSR, measured from the true effects")
    level = N * (random(grand_mean, ONE_WAY) - mu_bar) ** 2
    page.equal(total(epsilon**2, GROUP, MEMBER), level + between + within, "the partition, for the errors alone")
    why = "means and deviations from them are projections, and Q takes a − 1 dimensions: the effects balance"
    above = page.cite(CHI_SQUARED, Law(between / sigma**2, "chi2", (a - 1,)), errors=errors, why=why)
    why = "the first part takes one of the N dimensions, which leaves N − a"
    page.cite(CHI_SQUARED, Law(within / sigma**2, "chi2", (N - a,)), errors=errors, why=why)
    page.cite(INDEPENDENCE, Independent(between, within), errors=errors, why=WITHIN_IS_APART)
    ratio = Law((between / (a - 1)) / (within / (N - a)), "F", (a - 1, N - a))
    return page.conclude(delta, balance, normal, between, above, page.cite(SNEDECOR, ratio, errors=errors, why=RATIO))


@derivation("Two factors, balanced: the estimates", references=["anova2-ols"])
def two_way_estimates(page: Page) -> Theorem:
    """The model gives cell (i, j) the mean μ + αᵢ + βⱼ + γᵢⱼ. Each kind of effect adds to zero over each factor.

    The factors have a and b levels.
    """
    page.let(cell, "the mean of a cell's r observations")
    page.let(mu_hat, "the mean of everything")
    page.let(alpha_hat, "how far level i of the first factor is above it")
    page.let(beta_hat, "and level j of the second")
    page.let(gamma_hat, "the interaction: what adding those two effects misses")
    balanced = [
        page.equal(total(alpha_hat, A), 0, "deviations add to zero"),
        page.equal(total(beta_hat, B), 0, "for both factors"),
        page.equal(total(gamma_hat, A), 0, "so the interactions add to zero down each column"),
        page.equal(total(gamma_hat, B), 0, "and along each row"),
    ]
    page.let(WITHIN_CELLS, "the squared error of the cells' own means")
    means = named("mu", symbol("mu") + column("alpha", A) + column("beta", B) + column("gamma", A, B))
    page.let(means, "any other values give these cell means")
    D = page.let("D", total((z - means) ** 2, A, B, REPLICATE), "and this squared error")
    gap = r * total((mu_hat + alpha_hat + beta_hat + gamma_hat - means) ** 2, A, B)
    page.then(WITHIN_CELLS + gap, "as for one factor, since the four estimates add up to the cell's mean")
    smallest = page.at_least(D, WITHIN_CELLS, gap=gap, why="the last sum is zero at the estimates")
    return page.conclude(mu_hat, alpha_hat, beta_hat, gamma_hat, *balanced, D, smallest)


@derivation("Two factors, balanced: the total has four parts", references=["anova2-pss"])
def two_way_partition(page: Page) -> Theorem:
    """Every cell must have the same number of observations, r."""
    page.let(SSA, "the first factor: each of its effects is in br observations")
    page.let(SSB, "the second factor")
    page.let(SSAB, "their interaction")
    page.let(WITHIN_CELLS, "the variation within cells")
    page.let("SST", total((z - mu_hat) ** 2, A, B, REPLICATE), "the total")
    page.then(total((alpha_hat + beta_hat + gamma_hat + (z - cell)) ** 2, A, B, REPLICATE), "put in the estimates")
    return page.conclude(
        page.then(
            SSA + SSB + SSAB + WITHIN_CELLS,
            "in each cross term, one part adds to zero over an index that the other lacks",
        )
    )


@derivation("Two factors, balanced: the F statistics", assuming=[a > 1, b > 1, r > 1, MSE > 0])
def two_way_f(page: Page) -> Theorem:
    """Each sum of squares is what one kind of effect takes off the error, whichever factor enters the model first."""
    m, alpha, beta = symbol("mu"), column("alpha", A), column("beta", B)
    D = page.let("D", total((z - m - alpha - beta) ** 2, A, B, REPLICATE), "the squared error with no interaction")

    def error(first: Term, second: Term) -> Term:
        return D.subs({m: mu_hat, alpha: first, beta: second})

    gap = r * total((mu_hat + alpha_hat + beta_hat - m - alpha - beta) ** 2, A, B)
    how = "add and subtract μ̂ + α̂ᵢ + β̂ⱼ: what that leaves adds to zero in each row and column, so no cross term stays"
    smallest = exceeds(page, D, error(alpha_hat, beta_hat), gap, how, "so the same estimates make it smallest")
    first = page.equal(
        error(ZERO, ZERO) - error(alpha_hat, ZERO),
        SSA,
        "by the partition, leaving out an effect adds its sum of squares",
    )
    page.equal(
        error(ZERO, beta_hat) - error(alpha_hat, beta_hat), SSA, "whether or not the other factor is in the model"
    )
    second = page.equal(error(alpha_hat, ZERO) - error(alpha_hat, beta_hat), SSB, "likewise for the second factor")
    both = page.equal(error(alpha_hat, beta_hat) - WITHIN_CELLS, SSAB, "and for the interaction")
    gained = page.equal(
        total(z**2, A, B, REPLICATE) - error(ZERO, ZERO),
        a * b * r * mu_hat**2,
        "and, by the shortcut form, for the level",
    )
    fitted = page.let("y_hat", mu_hat + alpha_hat + beta_hat + gamma_hat, "the fitted value")
    page.then(cell, "it is the cell's mean")
    page.let(MSE, "each of the ab cells leaves r − 1 degrees of freedom")
    within = page.then(total((z - fitted) ** 2, A, B, REPLICATE) / (a * b * (r - 1)), "in terms of the estimates")
    statistics: list[Named | Relation] = []
    for name, gain, df, why in (
        ("F_M", gained, ONE, "each F sets a gain against MSE; the level is one number"),
        ("F_A", first, a - 1, "the a effects add to zero, so a − 1 are free"),
        ("F_B", second, b - 1, "likewise for the second factor"),
        ("F_AB", both, (a - 1) * (b - 1), "the other interactions settle the last row and the last column"),
    ):
        divisor = MSE if df == ONE else df * MSE
        statistics.append(page.let(name, gain.left / divisor, why))
        statistics.append(page.then(getattr(gain.right, "body", gain.right) / divisor, "in terms of the estimates"))
    return page.conclude(smallest, within, *statistics)


true_cell, cell_error = column("mu", A, B), column("epsilon", A, B, REPLICATE)
TWO_WAY: dict[Term, Term] = {z: named("y", true_cell + cell_error)}


@derivation(
    "Two factors, balanced: the F tests",
    assuming=[a > 1, b > 1, r > 1, sigma > 0, random(MSE, TWO_WAY) > 0],
    references=["anova2-cochran", "anova2-fia"],
)
def two_way_laws(page: Page) -> Theorem:
    """With independent normal errors, each of these has an F law. If its true effects are zero, it is the table's F."""
    truths = split(true_cell)
    reasons = (
        "the true level, from the cells' true means",
        "the true effects",
        "of both factors",
        "and of their interaction",
    )
    for truth, why in zip(truths, reasons, strict=True):
        page.let(truth, why)
    estimates = (random(each, TWO_WAY) for each in (mu_hat, alpha_hat, beta_hat, gamma_hat))
    level, first, second, both = (found - true for found, true in zip(estimates, truths, strict=True))
    parts = {
        page.let("Q0", a * b * r * level**2, "the miss in the level: one square"): ONE,
        page.let("Q_A", b * r * total(first**2, A), "SSA, measured from the true effects"): a - 1,
        page.let("Q_B", a * r * total(second**2, B), "SSB, likewise"): b - 1,
        page.let("Q_AB", r * total(both**2, A, B), "and SSAB"): (a - 1) * (b - 1),
    }
    errors = Errors({cell_error: sigma**2}, normal=True)
    within, df = random(WITHIN_CELLS, TWO_WAY), a * b * (r - 1)
    page.equal(total(cell_error**2, A, B, REPLICATE), reduce(add, parts) + within, "the partition, for the errors")
    return page.conclude(*parts, *f_laws(page, parts, within, df, errors))


def f_laws(page: Page, parts: Mapping[Named, Term], within: Term, df: Term, errors: Errors) -> list[Statement]:
    """Cite the χ² laws of some sums of squared effects and of the error within cells, and the F laws of the ratios."""

    def chi_squared(squares: Term, rank: Term, why: str) -> Statement:
        return page.cite(CHI_SQUARED, Law(squares / sigma**2, "chi2", (rank,)), errors=errors, why=why)

    why = "it is a projection of the errors, with a dimension for each of its effects that is free"
    laws = [chi_squared(part, rank, why) for part, rank in parts.items()]
    laws.append(chi_squared(within, df, "each cell has one dimension fewer than it has observations"))
    for part, rank in parts.items():
        page.cite(INDEPENDENCE, Independent(part, within), errors=errors, why=WITHIN_IS_APART)
        ratio = Law((part if rank == ONE else part / rank) / (within / df), "F", (rank, df))
        laws.append(page.cite(SNEDECOR, ratio, errors=errors, why=RATIO))
    return laws
