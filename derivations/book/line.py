"""The least-squares line.

Which straight line comes closest to n points?
"""

from derivations.kernel import (
    OTHER_ROW,
    ROW,
    Page,
    Term,
    Theorem,
    column,
    derivation,
    eq,
    mean,
    n,
    named,
    other,
    symbol,
    total,
)

from .devices import evaluated

x, y = column("x"), column("y")
beta0, beta1 = symbol("beta0"), symbol("beta1")
x_bar, y_bar = named("x_bar", mean(x)), named("y_bar", mean(y))
SS_XX = named("SS_XX", total((x - x_bar) ** 2))
SS_XY = named("SS_XY", total((x - x_bar) * (y - y_bar)))
SS_YY = named("SS_YY", total((y - y_bar) ** 2))
D = named("D", total((y - beta0 - beta1 * x) ** 2))
b1 = named("beta1_hat", SS_XY / SS_XX)
b0 = named("beta0_hat", y_bar - b1 * x_bar)
y_hat = named("y_hat", b0 + b1 * x)
e = named("e", y - y_hat)

# The same sums as they are computed. On paper Σdx = 0; in floating point it cancels the rounding of the mean.
dx, dy = named("dx", x - x_bar), named("dy", y - y_bar)
stable_xx = named("SS_XX", total(dx**2) - total(dx) ** 2 / n)
stable_yy = named("SS_YY", total(dy**2) - total(dy) ** 2 / n)
stable_xy = named("SS_XY", total(dx * dy) - total(dx) * (total(dy) / n))


@derivation("Deviations from the mean add to zero")
def deviations_add_to_zero(page: Page) -> Theorem:
    """The mean is the point at which the data balance."""
    page.let(x_bar, "the mean of x")
    page.equal(total(x - x_bar), total(x) - n * x_bar, "split the sum; adding the constant x̄ n times gives n·x̄")
    return page.conclude(page.then(0, "n·x̄ is Σx, by the definition of the mean"))


@derivation("Sums of squares and products")
def centred_sums(page: Page) -> Theorem:
    """Everything about a straight-line fit comes from the two means and these three sums.

    The shortcut forms suit algebra but not computers: they subtract two large and nearly equal numbers.
    """
    page.let(y_bar, "the mean of y")
    page.let(SS_XY, "how x and y vary together")
    page.then(total(x * y - x * y_bar - x_bar * y + x_bar * y_bar), "multiply out the brackets")
    page.then(total(x * y) - y_bar * total(x) - x_bar * total(y) + n * x_bar * y_bar, "sum term by term")
    products = page.then(total(x * y) - n * x_bar * y_bar, "Σx = n·x̄ and Σy = n·ȳ")
    page.let(SS_XX, "how much x varies")
    of_x = page.then(total(x**2) - n * x_bar**2, "the same steps, with x in place of y")
    page.let(SS_YY, "how much y varies")
    of_y = page.then(total(y**2) - n * y_bar**2, "and with y in place of x")
    page.function("ss_xx", "The sum of squared deviations of x from its mean.", {"x": x}, stable_xx, equals=SS_XX)
    page.function("ss_xy", "The sum of products of deviations.", {"x": x, "y": y}, stable_xy, equals=SS_XY)
    page.function("ss_yy", "The sum of squared deviations of y from its mean.", {"y": y}, stable_yy, equals=SS_YY)
    return page.conclude(products, of_x, of_y)


@derivation("Spread as distances between pairs")
def pairwise_spread(page: Page) -> Theorem:
    """SS_XX is zero only when every x is the same, so SS_XX > 0 asks only for two different values of x."""

    def over_pairs(term: Term) -> Term:
        return total(term, ROW, OTHER_ROW)

    pairs = over_pairs((x - other(x)) ** 2)
    page.equal(pairs, over_pairs(x**2 - 2 * x * other(x) + other(x) ** 2), "multiply out each square")
    page.then(2 * n * total(x**2) - 2 * total(x) ** 2, "sum over j, then over i")
    return page.conclude(page.then(2 * n * SS_XX, "the shortcut form of SS_XX"))


@derivation("The least-squares line", assuming=[SS_XX > 0], references=["slr-ols"])
def least_squares_line(page: Page) -> Theorem:
    """Of all straight lines, this one makes the sum of squared vertical distances to the points smallest."""
    miss = y - beta0 - beta1 * x
    page.let(D, "the squared error of the line with intercept β₀ and slope β₁")
    page.equal(D.diff(beta0), total(2 * miss * -1), "differentiate term by term: the chain rule brings out −1")
    page.then(-2 * total(miss), "take the constants outside the sum")
    page.equal(D.diff(beta1), total(2 * miss * -x), "by β₁, the chain rule brings out −x")
    page.then(-2 * total(x * miss), "take the constants outside the sum")

    with page.supposing(eq(D.diff(beta0), 0), eq(D.diff(beta1), 0), why="at a minimum, both derivatives are zero"):
        page.equal(total(y), n * beta0 + beta1 * total(x), "the first normal equation: divide by −2 and split the sum")
        page.equal(total(x * y), beta0 * total(x) + beta1 * total(x**2), "the second normal equation, likewise")
        page.equal(beta0, y_bar - beta1 * x_bar, "divide the first by n, and solve it for β₀")
        page.equal(
            total(x * y),
            (y_bar - beta1 * x_bar) * n * x_bar + beta1 * total(x**2),
            "put that into the second, with Σx = n·x̄",
        )
        page.equal(total(x * y) - n * x_bar * y_bar, beta1 * (total(x**2) - n * x_bar**2), "gather the terms in β₁")
        page.equal(SS_XY, beta1 * SS_XX, "these are the shortcut forms of SS_XY and SS_XX")
    page.solves(
        [D.diff(beta0), D.diff(beta1)],
        {beta1: SS_XY / SS_XX, beta0: y_bar - SS_XY / SS_XX * x_bar},
        "divide by SS_XX, which is not zero: the equations have this one solution",
    )
    page.let(b1, "call the slope β̂₁")
    page.let(b0, "and the intercept β̂₀")

    line = {beta0: b0, beta1: b1}
    level, tilt = n * (y_bar - beta0 - beta1 * x_bar) ** 2, SS_XX * (beta1 - b1) ** 2
    page.equal(
        D,
        total(((y - y_bar) - beta1 * (x - x_bar) + (y_bar - beta0 - beta1 * x_bar)) ** 2),
        "zero derivatives do not yet show a minimum, so measure each point from the means",
    )
    page.then(SS_YY - 2 * beta1 * SS_XY + beta1**2 * SS_XX + level, "multiply out: deviations add to zero")
    page.then(SS_YY - SS_XY**2 / SS_XX + tilt + level, "complete the square in β₁")
    page.then(D.subs(line) + tilt + level, "both squares are zero at the fitted line, so the rest is its error")
    smallest = page.minimum(D, at=line, gap=tilt + level, why="any other line adds a positive square")

    slope = named("slope", stable_xy / stable_xx)
    page.function(
        "beta_estimate",
        "The slope and the intercept of the least-squares line.",
        {"x": x, "y": y},
        (slope, named("intercept", y_bar - slope * x_bar)),
        equals=(b1, b0),
        varying=[x],
    )
    return page.conclude(b1, b0, smallest)


@derivation("The line passes through the means", assuming=[SS_XX > 0], references=["slr-comp"])
def line_through_means(page: Page) -> Theorem:
    """At the average x, the line predicts the average y."""
    page.equal(b0 + b1 * x_bar, y_bar - b1 * x_bar + b1 * x_bar, "put in the intercept")
    through = page.then(y_bar, "the slope's terms cancel")
    page.let(y_hat, "the fitted value")
    return page.conclude(through, page.then(y_bar + b1 * (x - x_bar), "so the line can be written from the means"))


@derivation(
    "Residuals add to zero, and are uncorrelated with x", assuming=[SS_XX > 0], references=["slr-ressum", "slr-rescorr"]
)
def residuals_of_a_line(page: Page) -> Theorem:
    """These are the normal equations again: what the line leaves over has no level and no trend."""
    page.let(e, "the residual")
    page.then((y - y_bar) - b1 * (x - x_bar), "write the line from the means")
    page.equal(total(e), total(y - y_bar) - b1 * total(x - x_bar), "add over the rows")
    level = page.then(0, "deviations add to zero")
    page.equal(total((x - x_bar) * e), SS_XY - b1 * SS_XX, "multiply by the deviation of x, and add")
    trend = page.then(0, "β̂₁ is SS_XY/SS_XX")
    page.equal(total(y_hat * e), y_bar * total(e) + b1 * total((x - x_bar) * e), "ŷ is ȳ + β̂₁(x − x̄)")
    return page.conclude(level, trend, page.then(0, "both sums are zero"))


@derivation("Centring moves the intercept and leaves the slope", assuming=[SS_XX > 0], references=["slr-meancent"])
def centring(page: Page) -> Theorem:
    """Measuring x from c and y from d changes only the intercept. With c = x̄ it becomes ȳ − d; with d = ȳ too, zero."""
    c, d = symbol("c"), symbol("d")
    moved: dict[Term, Term] = {x: x - c, y: y - d}
    page.equal(x - c - mean(x - c), x - x_bar, "the mean moves with the data, so deviations do not change")
    slope = page.equal(evaluated(b1, moved), b1, "the slope is made of deviations alone")
    page.equal(evaluated(b0, moved), (y_bar - d) - b1 * (x_bar - c), "the intercept, from the new means")
    return page.conclude(slope, page.then(b0 - d + b1 * c, "gather the old intercept"))


@derivation("The nearest point on a line", references=["slr-proj"])
def nearest_point(page: Page) -> Theorem:
    """Least squares measures misses vertically. The shortest way from a point (u, v) to the line ends here instead."""
    u, v, t = symbol("u"), symbol("v"), symbol("t")
    distance = page.let(
        "Q", (u - t) ** 2 + (v - beta0 - beta1 * t) ** 2, "the squared distance to the line's point at t"
    )
    page.equal(distance.diff(t), -2 * (u - t) - 2 * beta1 * (v - beta0 - beta1 * t), "the chain rule")
    foot = named("t_hat", (u + beta1 * (v - beta0)) / (1 + beta1**2))
    page.solves([distance.diff(t)], {t: foot.body}, "set it to zero")
    page.let(foot, "call the solution t̂")
    gap = (1 + beta1**2) * (t - foot) ** 2
    page.equal(distance, distance.subs({t: foot}) + gap, "complete the square")
    return page.conclude(foot, page.minimum(distance, at={t: foot}, gap=gap, why="any other point adds a square"))
