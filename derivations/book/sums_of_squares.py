"""Sums of squares, R², t and F.

How much of the variation in y does the line explain, and is that more than chance would give?
"""

from derivations.kernel import Page, Theorem, count, derivation, n, named, sqrt, symbol, total

from .line import SS_XX, SS_XY, SS_YY, b1, e, stable_xx, stable_xy, stable_yy, x, x_bar, y, y_bar, y_hat

SST = named("SST", total((y - y_bar) ** 2))
SSR = named("SSR", total((y_hat - y_bar) ** 2))
SSE = named("SSE", total((y - y_hat) ** 2))
R2 = named("R2", SSR / SST, latex="R^{2}", text="R²")
r = named("r", SS_XY / sqrt(SS_XX * SS_YY))
MSE = named("MSE", SSE / (n - 2))
s = named("s", sqrt(MSE))
se_b1 = named("se_slope", s / sqrt(SS_XX), latex=r"\operatorname{se}(\hat{\beta}_{1})", text="se(β̂₁)")
t = named("t", b1 / se_b1)
F = named("F", SSR / MSE)

# Any model's table: its two sums of squares, and their degrees of freedom.
explained, unexplained = symbol("SSR"), symbol("SSE")
df_model, df_residual = count("df_R"), count("df_E")
TABLE = {"ssr": explained, "sse": unexplained, "df_model": df_model, "df_residual": df_residual}
share = named("R2", explained / (explained + unexplained), latex="R^{2}", text="R²")


@derivation("SST = SSR + SSE", assuming=[SS_XX > 0], references=["slr-pss"])
def partition_for_a_line(page: Page) -> Theorem:
    """The variation of y splits into the part that the line follows and the part that it misses."""
    page.let(SSR, "the regression sum of squares: how much the fitted values vary")
    page.let(SSE, "the error sum of squares: how much is left over")
    page.let(SST, "the total sum of squares: how much y varies")
    page.then(total(((y_hat - y_bar) + (y - y_hat)) ** 2), "add and subtract the fitted value")
    page.then(SSR + 2 * total((y_hat - y_bar) * e) + SSE, "multiply out the square; y − ŷ is the residual e")
    page.then(SSR + 2 * b1 * total((x - x_bar) * e) + SSE, "ŷ − ȳ is β̂₁(x − x̄)")
    return page.conclude(page.then(SSR + SSE, "the residuals are uncorrelated with x"))


@derivation("The sums of squares in closed form", assuming=[SS_XX > 0], references=["slr-sss"])
def closed_forms(page: Page) -> Theorem:
    """The whole table of a straight-line fit comes from SS_XX, SS_XY and SS_YY."""
    whole = page.equal(SST, SS_YY, "the two have the same definition")
    page.equal(SSR, total((b1 * (x - x_bar)) ** 2), "ŷ − ȳ is β̂₁(x − x̄)")
    page.then(b1**2 * SS_XX, "take the slope outside the sum")
    followed = page.then(SS_XY**2 / SS_XX, "β̂₁ is SS_XY/SS_XX")
    page.equal(SSE, SST - SSR, "the partition")
    return page.conclude(whole, followed, page.then(SS_YY - SS_XY**2 / SS_XX, "put in the two closed forms"))


@derivation("The slope is a rescaled correlation", assuming=[SS_XX > 0, SS_YY > 0], references=["slr-corr"])
def slope_and_correlation(page: Page) -> Theorem:
    """Measure x and y in standard deviations, and the slope becomes the correlation."""
    page.let(r, "the correlation of x and y")
    page.equal(b1, SS_XY / (sqrt(SS_XX) * sqrt(SS_XX)), "write SS_XX as the square of its root")
    page.then(SS_XY / sqrt(SS_XX * SS_YY) * (sqrt(SS_YY) / sqrt(SS_XX)), "multiply above and below by √SS_YY")
    rescaled = page.then(r * sqrt(SS_YY / SS_XX), "the last factor is the ratio of the standard deviations")
    standardised = page.equal(b1 * sqrt(SS_XX / SS_YY), r, "so the standardised slope is r")
    page.function(
        "correlation",
        "Pearson's correlation of x and y.",
        {"x": x, "y": y},
        stable_xy / (sqrt(stable_xx) * sqrt(stable_yy)),
        equals=r,
        varying=[x, y],
    )
    page.function(
        "correlation_from_sums",
        "Pearson's correlation, from the centred sums.",
        {"ss_xy": SS_XY, "ss_xx": SS_XX, "ss_yy": SS_YY},
        SS_XY / (sqrt(SS_XX) * sqrt(SS_YY)),
        equals=r,
    )
    page.function(
        "standardized_coefficient",
        "A slope in standard deviations of y for each standard deviation of x.",
        {"b": b1, "ss_xx": SS_XX, "ss_yy": SS_YY},
        b1 * (sqrt(SS_XX) / sqrt(SS_YY)),
        equals=standardised.left,
    )
    return page.conclude(r, rescaled)


@derivation(
    "R² is the squared correlation", assuming=[n > 1, SS_XX > 0, SS_YY > 0], references=["slr-rsq", "slr-resvar"]
)
def r_squared_of_a_line(page: Page) -> Theorem:
    """R² is the share of the variation that the line explains. The residuals keep the rest, 1 − r²."""
    page.let(R2, "the share explained")
    page.then(SS_XY**2 / (SS_XX * SS_YY), "put in the closed forms of SSR and SST")
    squared = page.then(r**2, "this is the square of the correlation")
    rest = page.equal(R2, 1 - SSE / SST, "SSR is SST − SSE")
    bounded = page.at_least(1, R2, gap=SSE / SST, why="SSE is a sum of squares, so r lies between −1 and 1")
    left = page.equal(SSE / (n - 1), (1 - r**2) * (SS_YY / (n - 1)), "SSE is (1 − R²)·SST; divide by n − 1")
    return page.conclude(squared, rest, bounded, left)


@derivation("R² and adjusted R²", assuming=[explained >= 0, unexplained > 0], references=["rsq-der"])
def adjusted_r_squared(page: Page) -> Theorem:
    """Adjusted R² compares variances, not sums, and so charges for each predictor.

    With an intercept and p predictors, df_R = p and df_E = n − p − 1. Together they make n − 1.
    """
    whole, df_total = explained + unexplained, df_model + df_residual
    page.let(share, "the share explained, in any model whose total is SSR + SSE")
    page.then(1 - unexplained / whole, "one minus the share left over")
    adjusted = named(
        "R2_adj", 1 - (unexplained / df_residual) / (whole / df_total), latex=r"R^{2}_{\mathrm{adj}}", text="R²_adj"
    )
    page.let(adjusted, "divide each sum of squares by its degrees of freedom")
    formula = page.then(1 - (1 - share) * (df_total / df_residual), "the ratio of the sums is 1 − R²")
    charge = unexplained / whole * (df_model / df_residual)
    page.then(share - charge, "separate R² from the charge for the predictors")
    lower = page.at_least(share, adjusted, gap=charge, why="the charge is never negative")
    page.function(
        "r_squared", "The share of the variation that a model explains.", {"ssr": explained, "sse": unexplained}, share
    )
    page.function(
        "adjusted_r_squared",
        "R², less a charge for each predictor.",
        TABLE,
        (explained - unexplained * (df_model / df_residual)) / whole,
        equals=adjusted,
    )
    return page.conclude(share, formula, lower)


@derivation("F as a function of R²", assuming=[explained >= 0, unexplained > 0], references=["fstat-rsq"])
def f_and_r_squared(page: Page) -> Theorem:
    """F compares what each predictor explains with what each spare observation leaves. It rises with R².

    SSR has df_R degrees of freedom, and SSE has df_E.
    """
    whole = explained + unexplained
    between = page.let("MSR", explained / df_model, "the mean square of the regression")
    within = page.let("MSE", unexplained / df_residual, "the mean square of the errors")
    ratio = page.let("F", between / within, "their ratio")
    page.then(
        (explained / whole / df_model) / (unexplained / whole / df_residual), "divide above and below by the total"
    )
    formula = page.then((share / df_model) / ((1 - share) / df_residual), "the two shares are R² and 1 − R²")
    back = page.equal(share, 1 - 1 / (df_model * ratio / df_residual + 1), "solve for R²")
    page.function(
        "mean_square", "A sum of squares for each degree of freedom.", {"ss": unexplained, "df": df_residual}, within
    )
    page.function(
        "f_statistic", "The F statistic. For a partial F test, ssr is the extra sum of squares.", TABLE, ratio
    )
    return page.conclude(ratio, formula, back)


@derivation("For a line, F = t²", assuming=[SS_XX > 0, n > 2, SSE > 0])
def t_and_f_of_a_line(page: Page) -> Theorem:
    """Testing that the slope is zero and testing that the line explains nothing are the same test."""
    page.let(MSE, "the estimate of the errors' variance: fitting two coefficients uses two degrees of freedom")
    page.let(s, "the residual standard error")
    page.let(se_b1, "the standard error of the slope, which a later chapter derives")
    se_b0 = named(
        "se_intercept", s * sqrt(1 / n + x_bar**2 / SS_XX), latex=r"\operatorname{se}(\hat{\beta}_{0})", text="se(β̂₀)"
    )
    page.let(se_b0, "and that of the intercept")
    page.let(t, "the slope, counted in standard errors")
    page.let(F, "the regression has one degree of freedom, so its mean square is SSR")
    page.then(b1**2 * SS_XX / s**2, "SSR is β̂₁²·SS_XX, and MSE is s²")
    page.then((b1 / (s / sqrt(SS_XX))) ** 2, "write it as one square")
    same = page.then(t**2, "the denominator is the standard error")
    unscaled = named("v", 1 / SS_XX)
    page.function(
        "standard_error",
        "A coefficient's standard error, from its variance in units of σ².",
        {"sigma": s, "unscaled_variance": unscaled},
        s * sqrt(unscaled),
        equals=se_b1,
    )
    page.function("t_statistic", "An estimate, counted in standard errors.", {"estimate": b1, "std_error": se_b1}, t)
    return page.conclude(se_b1, se_b0, t, same)
