"""Files, many small fits, and shapes that strain a design: wide data and factors of many levels."""

import tracemalloc
from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet

import numeric
from tests.benchmarks.cases import fit_of, ours, simulated, table
from tests.benchmarks.race import Entrant


def with_polars(name, work):
    if find_spec("polars_ds"):
        import polars
        import polars_ds

        return Entrant(name, work(polars, polars_ds))
    return None


def levels(rows, count):
    """Two numbers, and a factor whose every level has two rows or more."""
    codes = np.random.default_rng(1).permutation(rows) % count
    return simulated(rows, 2).assign(g=pd.Categorical(codes))


def describing(r):
    data = simulated(600_000, 12)
    return [
        ours(lambda: numeric.describe(data).columns[["mean", "sd", "median"]].T),
        Entrant("pandas", lambda: data.describe().loc[["mean", "std", "50%"]]),
    ]


def from_file(kind, width, used, r):
    path, names = r.folder / f"table.{kind}", [f"x{k + 1}" for k in range(used)]
    (csv.write_csv if kind == "csv" else parquet.write_table)(pa.table(simulated(2_400_000, width)), path)

    def theirs(pl, pds):
        fit = pds.lin_reg(*names, target="y", add_bias=True)
        return lambda: np.roll(getattr(pl, f"scan_{kind}")(path).select(fit).collect().item().to_numpy(), 1)

    def reading(columns=(*names, "y")):
        if kind == "parquet":
            return parquet.ParquetFile(path, pre_buffer=False).read(columns).num_rows
        quickest = (
            csv.ReadOptions(skip_rows=1, column_names=[*(f"x{k + 1}" for k in range(width)), "y"]),
            csv.ParseOptions(quote_char=False),
            csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.float64()), include_columns=columns),
        )
        return csv.read_csv(pa.memory_map(str(path)), *quickest).num_rows

    return [
        ours(lambda: table(numeric.lm("y ~ " + " + ".join(names), path))),
        Entrant("leastwise's reader alone", reading),
        with_polars("polars-ds", theirs),
    ]


def groups(r, *, logit=False):
    data = simulated(100_000, 5, logit=logit).assign(g=np.random.default_rng(1).permutation(100_000) % 2000)
    model = partial(numeric.glm, family="binomial") if logit else numeric.lm

    def theirs(pl, pds):
        frame, names = pl.from_pandas(data), [pl.col(f"x{k + 1}") for k in range(5)]
        fit = (partial(pds.logistic_reg, tol=1e-8) if logit else pds.lin_reg)(*names, target="y", add_bias=True)
        return lambda: np.roll(np.ravel(frame.group_by("g").agg(b=fit).sort("g")["b"][0].to_list()), 1)

    return [ours(lambda: model("y ~ .", data, by="g").coef.iloc[0]), with_polars("polars-ds", theirs)]


def bootstrapping(r):
    """The samples differ, so the figure compared is the number of them."""
    data = simulated(120, 6)
    r.load(data)
    refits = {
        "R boot": "coef(lm(y ~ ., d[i, ]))",
        "R boot, from a matrix": ".lm.fit(x[i, ], d$y[i])$coefficients",
    }
    return [
        ours(lambda: len(numeric.bootstrap(fit_of(data, False)).coefficients)),
        *(
            r.entrant(name, f"nrow(boot(d, function(d, i) {refit}, 2000)$t)", "boot", "x <- model.matrix(y ~ ., d)")
            for name, refit in refits.items()
        ),
    ]


def wide(rows, width, r):
    data = simulated(rows, width)
    r.load(data)
    return [ours(lambda: fit_of(data, False).coef[:rows]), r.entrant("R", f"coef(lm(y ~ ., d))[1:{rows}]")]


def many_levels(r):
    data = levels(10_000, 4900)
    return [ours(lambda: table(fit_of(data, False)))]


def many_terms(r):
    fit = fit_of(simulated(3000, 1000), False)
    return [
        ours(lambda: numeric.anova(fit, type=2).to_frame()["F value"][:-1]),
        Entrant("leastwise, drop1", lambda: numeric.drop1(fit).to_frame()["F value"][1:]),
    ]


def on_levels(work, rows, count, r):
    """Memory is traced, since the process keeps what the fit itself freed."""
    fit = fit_of(levels(rows, count), False)
    work(fit_of(levels(100, 5), False))
    tracemalloc.start()
    work(fit)
    print(f"  (at most {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB allocated at once)")
    tracemalloc.stop()
    return [ours(lambda: work(fit))]


CASES = {
    "describe, 600,000 x 13": describing,
    "CSV file to lm, 2,400,000 x 12": partial(from_file, "csv", 11, 11),
    "CSV file to lm, 2 columns of 11": partial(from_file, "csv", 10, 1),
    "Parquet file to lm, 2,400,000 x 12": partial(from_file, "parquet", 11, 11),
    "Parquet file to lm, 2 columns of 11": partial(from_file, "parquet", 10, 1),
    "2,000 groups of 50 x 5, lm": groups,
    "2,000 groups of 50 x 5, logit": partial(groups, logit=True),
    "bootstrap, 2,000 samples of 120 x 6": bootstrapping,
    "wide, 40 x 1,500": partial(wide, 40, 1500),
    "wide, 50 x 2,000": partial(wide, 50, 2000),
    "4,900 levels in 10,000 rows": many_levels,
    "type II ANOVA of 1,000 terms": many_terms,
    "marginal_effects, 1,000 levels in 10,000 rows": partial(
        on_levels, lambda fit: numeric.marginal_effects(fit)["effect"], 10_000, 1000
    ),
}
CASES |= {
    f"{name}, 300 levels in 200,000 rows": partial(on_levels, work, 200_000, 300)
    for name, work in {
        "durbin_watson": lambda fit: numeric.durbin_watson(fit).p_value,
        "breusch_pagan": lambda fit: numeric.breusch_pagan(fit).statistic,
        "clustered errors": lambda fit: fit.robust(cluster=np.arange(fit.nobs) // 2 % 500).se,
        "html_report": lambda fit: len(numeric.html_report(fit)),
    }.items()
}
