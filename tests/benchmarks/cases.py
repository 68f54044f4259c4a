"""The work that is timed. The product always starts from a formula and a data frame, and gives standard errors."""

import compileall
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

import numeric
from tests.benchmarks import peers
from tests.benchmarks.race import Entrant


def simulated(rows, width, *, logit=False, shared=0.7, seed=0):
    """Standard normals plus a shared one. A quarter of the coefficients are 0.15, and the rest 0."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, width)) + shared * rng.normal(size=(rows, 1))
    eta = x[:, ::4].sum(axis=1) * 0.15 / max(shared, 1)
    y = (eta + rng.logistic(size=rows) > 0).astype(float) if logit else eta + rng.normal(size=rows)
    return pd.DataFrame(x, columns=[f"x{k + 1}" for k in range(width)]).assign(y=y)


def fit_of(data, logit, formula="y ~ ."):
    return numeric.glm(formula, data, family="binomial") if logit else numeric.lm(formula, data)


def table(fit):
    return fit.tidy().to_numpy().T[:2]


def ours(run):
    return Entrant("leastwise", run)


def from_arrays(run):
    return Entrant("leastwise, arrays", run)


def statsmodels(run):
    if find_spec("statsmodels"):
        import statsmodels.formula.api as smf

        return Entrant("statsmodels", run(smf))
    return None


def spelled(data):
    return "y ~ " + " + ".join(data.columns.drop("y"))


def fitting(make, r, *, logit=False):
    data = make()
    (x, y), model = peers.arrays(data), partial(numeric.glm, family="binomial") if logit else numeric.lm
    return [
        ours(lambda: table(fit_of(data, logit))),
        len(data) < 10_000 and from_arrays(lambda: table(model(x=x, y=y))),
        *peers.all_peers(r, data, logit=logit),
    ]


def interfaces(r):
    import polars

    data = simulated(1_000_000, 20)
    x, y = peers.arrays(data)
    by_row, frame = np.ascontiguousarray(x), polars.from_pandas(data)
    return [
        ours(lambda: table(fit_of(data, False))),
        Entrant("leastwise, polars", lambda: table(fit_of(frame, False))),
        Entrant("leastwise, array", lambda: table(numeric.lm(x=by_row, y=y))),
    ]


def growth(r, *, logit):
    small, large = simulated(1_000_000, 20, logit=logit), simulated(10_000_000, 20, logit=logit)
    return [
        ours(lambda: fit_of(small, logit).se.size),
        Entrant("leastwise, ten times the rows", lambda: fit_of(large, logit).se.size),
    ]


def factor(r):
    data = simulated(1_000_000, 5)
    data["g"] = pd.Categorical(np.random.default_rng(1).integers(0, 100, len(data)))
    formula = "y ~ g * x1 + x2 + x3 + x4 + x5"
    dense = pd.DataFrame(fit_of(data, False, formula).rows.collect(lambda block: block.matrix[1:].copy()).T)
    dense.columns = [*(f"x{k}" for k in range(dense.shape[1] - 1)), "y"]
    r.load(data)
    return [
        ours(lambda: table(fit_of(data, False, formula))),
        *(peer(dense, False) for peer in (peers.glum, peers.polars_ds)),
        r.entrant("R", f"coef(summary(lm({formula}, d)))[, 1:2]"),
    ]


def afterwards(our_work, their_work, r_work, r, *, rows=1_000_000, width=20, logit=False, package="stats"):
    """Work on a model that is already fitted."""
    data = simulated(rows, width, logit=logit)
    fit = fit_of(data, logit)
    r.load(data)
    return [
        ours(lambda: our_work(fit, data)),
        their_work and statsmodels(lambda smf: partial(their_work, smf.ols(spelled(data), data).fit(), data)),
        r.entrant("R", r_work, package, "m <- glm(y ~ ., binomial, d)" if logit else "m <- lm(y ~ ., d)"),
    ]


def statsmodels_influence(fit, _):
    fit._results._cache.clear()
    influence = fit.get_influence()
    return [influence.hat_matrix_diag[:3], influence.cooks_distance[0][:3]]


def file_fit(r):
    path = r.folder / "large.csv"
    csv.write_csv(pa.table(simulated(2_450_000, 20)), path)
    print(f"  ({path.stat().st_size / 1e9:.2f} GB)")

    def theirs(smf):
        data = pd.read_csv(path, engine="pyarrow")
        return smf.ols(spelled(data), data).fit().params

    return [
        ours(lambda: table(numeric.lm("y ~ .", path))),
        statsmodels(lambda smf: partial(theirs, smf)),
        r.entrant("R", "coef(lm(y ~ ., read.csv('large.csv', colClasses = 'numeric')))"),
    ]


def streamed(r, *, logit):
    path = r.folder / "large.parquet"
    parts = (pa.table(simulated(1_000_000, 10, logit=logit, seed=seed)) for seed in range(50))
    with parquet.ParquetWriter(path, (first := next(parts)).schema, compression="none", use_dictionary=False) as writer:
        for part in chain([first], parts):
            writer.write_table(part)
    return [ours(lambda: table(fit_of(path, logit)))]


def cold_command(r):
    compileall.compile_dir(Path(numeric.__file__).parent, quiet=1)  # as pip has done for the peer
    path = r.folder / "small.csv"
    simulated(200, 5).to_csv(path, index=False)
    script = (
        "import pandas, statsmodels.formula.api as smf\n"
        f"print(smf.ols('y ~ x1 + x2 + x3 + x4 + x5', pandas.read_csv({str(path)!r})).fit().summary())"
    )

    def command(*words):
        return lambda: b"x5" in subprocess.run(words, capture_output=True, check=True).stdout

    return [
        ours(command(Path(sys.executable).with_name("regress"), "fit", path, "y ~ .")),
        statsmodels(lambda _: command(sys.executable, "-c", script)),
    ]


def stepwise(make, r, *, logit=False):
    data = make()
    r.load(data)
    start = "glm(y ~ ., binomial, d)" if logit else "lm(y ~ ., d)"
    return [ours(lambda: numeric.step(fit_of(data, logit)).fit.coef), r.entrant("R", f"coef(step({start}, trace = 0))")]


def subsets(width, r):
    data = simulated(1000, width)
    r.load(data)
    search = f"summary(regsubsets(y ~ ., d, nvmax = {width}, really.big = TRUE))$rss"
    return [
        ours(lambda: numeric.best_subsets(fit_of(data, False)).to_frame().query("size > 0")["deviance"]),
        width <= 40 and r.entrant("R leaps", search, "leaps"),
    ]


def uscrime():
    return numeric.datasets.load("uscrime")


def nodal():
    return numeric.datasets.load("nodal").rename(columns={"r": "y"})


BROAD_LOGIT = {"rows": 2000, "width": 100, "logit": True}
CASES = {
    "lm, UScrime": partial(fitting, uscrime),
    "logit, nodal": partial(fitting, nodal, logit=True),
    "lm, 5,000 x 10": partial(fitting, partial(simulated, 5000, 10)),
    "logit, 5,000 x 10": partial(fitting, partial(simulated, 5000, 10, logit=True), logit=True),
    "lm, 1,000,000 x 20": partial(fitting, partial(simulated, 1_000_000, 20)),
    "lm, 200,000 x 200": partial(fitting, partial(simulated, 200_000, 200)),
    "logit, 1,000,000 x 20": partial(fitting, partial(simulated, 1_000_000, 20, logit=True), logit=True),
    "logit, 200,000 x 200": partial(fitting, partial(simulated, 200_000, 200, logit=True), logit=True),
    "lm, ill-conditioned 1,000,000 x 20": partial(fitting, partial(simulated, 1_000_000, 20, shared=1e6)),
    "lm, 1,000,000 rows, 100-level factor with interactions": factor,
    "other interfaces, 1,000,000 x 20": interfaces,
    "growth of lm": partial(growth, logit=False),
    "growth of logit": partial(growth, logit=True),
    "predict, 1,000,000 x 20": partial(
        afterwards,
        lambda fit, data: fit.predict(data)[:5],
        lambda fit, data: fit.predict(data)[:5],
        "predict(m, d)[1:5]",
    ),
    "augment, 1,000,000 x 20": partial(
        afterwards,
        lambda fit, _: fit.augment()[["hat", "cooks_d"]][:3].T,
        statsmodels_influence,
        "i <- lm.influence(m, do.coef = FALSE); c(i$hat[1:3], cooks.distance(m, i)[1:3])",
    ),
    "HC3, 1,000,000 x 20": partial(
        afterwards,
        lambda fit, _: fit.robust("HC3").se,
        lambda fit, _: fit._results._cache.clear() or fit.HC3_se,
        "sqrt(diag(vcovHC(m)))",
        package="sandwich",
    ),
    "profile intervals, logit 2,000 x 20": partial(
        afterwards, lambda fit, _: fit.confint().T, None, "suppressMessages(confint(m))", rows=2000, logit=True
    ),
    "anova, logit 2,000 x 100": partial(
        afterwards, lambda fit, _: numeric.anova(fit).to_frame()["Resid. Dev"], None, "anova(m)[, 4]", **BROAD_LOGIT
    ),
    "drop1, logit 2,000 x 100": partial(
        afterwards, lambda fit, _: numeric.drop1(fit).to_frame()["Deviance"], None, "drop1(m)$Deviance", **BROAD_LOGIT
    ),
    "profile intervals, logit 2,000 x 100": partial(
        afterwards, lambda fit, _: fit.confint().T, None, "suppressMessages(confint(m))", **BROAD_LOGIT
    ),
    "printing a summary, 200 x 20": partial(
        afterwards,
        lambda fit, _: "x20" in str(fit.summary()),
        lambda fit, _: "x20" in str(fit.summary()),
        "any(grepl('x20', capture.output(print(summary(m)))))",
        rows=200,
    ),
    "reading a CSV file and fitting it": file_fit,
    "streamed lm, 50,000,000 x 10": partial(streamed, logit=False),
    "streamed logit, 50,000,000 x 10": partial(streamed, logit=True),
    "regress fit, from a cold start": cold_command,
    "step, UScrime": partial(stepwise, uscrime),
    "step, linear 10,000 x 50": partial(stepwise, partial(simulated, 10_000, 50)),
    "step, logistic 10,000 x 30": partial(stepwise, partial(simulated, 10_000, 30, logit=True), logit=True),
    "best subsets of 40": partial(subsets, 40),
    "best subsets of 60": partial(subsets, 60),
}
