"""Each peer's quickest way to fit `y` on every other column. Any conversion that it needs is done before the timing."""

from importlib.util import find_spec

import numpy as np

from tests.benchmarks.race import Entrant


def needs(package):
    return lambda make: lambda *arguments: make(*arguments) if find_spec(package) else None


def arrays(data):
    return data.drop(columns="y").to_numpy(float), data.y.to_numpy(float)


@needs("statsmodels")
def statsmodels(data, logit):
    import statsmodels.api as sm

    x, y = arrays(data)
    x = sm.add_constant(x)

    def run():
        fit = sm.Logit(y, x).fit(disp=False) if logit else sm.OLS(y, x).fit()
        return [fit.params, fit.bse]

    return Entrant("statsmodels", run)


@needs("statsmodels")
def statsmodels_formula(data, logit):
    import statsmodels.formula.api as smf

    data = data.rename(columns=lambda name: name.replace(".", "_"))
    formula = "y ~ " + " + ".join(data.columns.drop("y"))

    def run():
        fit = smf.logit(formula, data).fit(disp=False) if logit else smf.ols(formula, data).fit()
        return [fit.params, fit.bse]

    return Entrant("statsmodels, formula", run)


@needs("sklearn")
def scikit_learn(data, logit, solver="lbfgs"):
    from sklearn.linear_model import LinearRegression, LogisticRegression

    x, y = arrays(data)
    model = LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=500) if logit else LinearRegression()
    return Entrant("scikit-learn" + f", {solver}" * logit, lambda: np.append(model.fit(x, y).intercept_, model.coef_))


@needs("glum")
def glum(data, logit):
    from glum import GeneralizedLinearRegressor

    x, y = arrays(data)
    model = GeneralizedLinearRegressor(family="binomial" if logit else "normal", alpha=0, gradient_tol=1e-8)
    return Entrant("glum", lambda: np.append(model.fit(x, y).intercept_, model.coef_))


@needs("polars_ds")
def polars_ds(data, logit):
    import polars as pl
    import polars_ds as pds

    frame, names = pl.from_pandas(data.astype(float)), [pl.col(name) for name in data.columns.drop("y")]
    if logit:
        fit = pds.logistic_reg(*names, target="y", add_bias=True, tol=1e-8)
    else:
        fit = pds.lin_reg(*names, target="y", add_bias=True, singular_x_tol=0.0)  # or it gives up on UScrime
    return Entrant("polars-ds", lambda: np.roll(frame.select(fit).item().to_numpy(), 1))


def all_peers(r, data, *, logit):
    r.load(data)
    family = "binomial()" if logit else "gaussian()"
    fit = f"glm(y ~ ., {family}, d)" if logit else "lm(y ~ ., d)"
    matrix = "x <- model.matrix(y ~ ., d)"
    return [
        *(peer(data, logit) for peer in (statsmodels, scikit_learn, glum, polars_ds)),
        logit and scikit_learn(data, logit, "newton-cholesky"),
        len(data) < 10_000 and statsmodels_formula(data, logit),
        r.entrant("R, formula", f"coef(summary({fit}))[, 1:2]"),
        r.entrant("R fastglm", f"f <- fastglm(x, d$y, {family}, method = 2); c(coef(f), f$se)", "fastglm", matrix),
    ]
