"""From a formula and the model's options to a fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from typer import Argument, Option

import numeric
from numeric.cli.data import Data
from numeric.cli.options import BadUsage

Formula = Annotated[str, Argument(metavar="FORMULA", help='As in R, in quotes: "y ~ x + log(z)", or "y ~ ." for all.')]
Weights = Annotated[str | None, Option(metavar="COLUMN", help="A column of weights, or an expression.")]
Level = Annotated[float, Option(metavar="P", help="The intervals' confidence level.")]


def is_saved(source: str) -> bool:
    """Whether an argument names a saved model. Data are never JSON."""
    return source.lower().endswith(".json")


@dataclass(frozen=True)
class Sandwich:
    """The options that choose a covariance."""

    robust: Annotated[Literal["HC0", "HC1", "HC2", "HC3"] | None, Option(help="Sandwich standard errors.")] = None
    cluster: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Allow for dependence within these groups. May be given twice.")
    ] = None

    @property
    def columns(self) -> list[str]:
        return self.cluster or []

    def __bool__(self) -> bool:
        return bool(self.robust or self.cluster)

    def of(self, fit: Any) -> Any:
        """The fit, with this covariance."""
        if self and not hasattr(fit, "robust"):
            raise BadUsage("This kind of model has no robust or clustered standard errors.")
        return fit.robust(self.robust, cluster=self.cluster or None) if self else fit


@dataclass(frozen=True)
class ModelOptions:
    """The options that choose the kind of model."""

    family: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="binomial (logistic regression), poisson, gamma, gaussian, quasibinomial, quasipoisson, "
            "negative_binomial, ordinal or multinomial. Without it, least squares.",
        ),
    ] = None
    link: Annotated[str | None, Option(metavar="NAME", help="Another link for the family, such as probit.")] = None
    theta: Annotated[float | None, Option(metavar="SIZE", help="Fix a negative binomial's theta.")] = None
    weights: Weights = None
    method: Annotated[Literal["ml", "firth"], Option(help="firth keeps estimates finite under separation.")] = "ml"
    contrasts: Annotated[
        list[str] | None,
        Option(metavar="FACTOR=SCHEME", help="Code a factor by treatment, sum, helmert or poly contrasts. May repeat."),
    ] = None

    def __post_init__(self) -> None:
        if not self.family and (self.link or self.method != "ml"):
            raise BadUsage("--link and --method need a --family, such as --family binomial.")
        if self.theta is not None and (not self.family or self.categorical):
            raise BadUsage("--theta needs --family negative_binomial.")
        if self.categorical and self.method != "ml":
            raise BadUsage("--method firth is for the binomial and Poisson families. Leave it out.")
        if self.categorical == "multinomial" and self.link not in (None, "logit"):
            raise BadUsage("A multinomial model has only the logit link. Leave out --link.")

    @property
    def categorical(self) -> str | None:
        """The family, if its response is one of several levels."""
        return name if (name := str(self.family).lower()) in ("ordinal", "multinomial") else None

    def fit(self, data: Data, formula: str, also: Iterable[str] = ()) -> Any:
        """Read the data and fit one formula. `also` names more columns that the command will need."""
        return self.on(self.rows(data, [formula], also), formula)

    def on(self, rows: Any, formula: str, by: Sequence[str] | None = None, subset: str | None = None) -> Any:
        """Fit a formula to what `rows` gave."""
        pairs = [given.rpartition("=") for given in self.contrasts or []]
        if not all(name for name, _, _ in pairs):
            raise BadUsage("--contrasts takes a factor and a scheme, as in --contrasts group=sum.")
        contrasts = {name.strip(): scheme.strip() for name, _, scheme in pairs} or None
        options: dict[str, Any] = {"weights": self.weights, "subset": subset, "contrasts": contrasts, "by": by}
        if not self.family:
            return numeric.lm(formula, rows, **options)
        if not self.categorical:
            options |= {"link": self.link, "theta": self.theta, "method": self.method}
            return numeric.glm(formula, rows, family=self.family, **options)
        if options.pop("by"):
            raise BadUsage(f"--by does not take the {self.categorical} family. Choose each group with --where.")
        if self.categorical == "ordinal":
            return numeric.ordinal(formula, rows, link=self.link or "logit", **options)
        return numeric.multinomial(formula, rows, **options)

    def fit_all(self, data: Data, formulas: Sequence[str], also: Iterable[str] = (), *, same_rows: bool) -> list[Any]:
        """Fit several formulas, each to its own complete rows or all to those that are complete for every one."""
        from numeric.formula.syntax import quote_name
        from numeric.wording import listed

        rows = self.rows(data, formulas, also)
        options = [self._for(formula, data) for formula in formulas] if len(formulas) > 1 else [self]
        fits = [own.on(rows, formula) for own, formula in zip(options, formulas, strict=True)]
        gaps = [list(fit.rows.omitted.by_column) for fit in fits]
        if not same_rows or all(set(own) == set(gaps[0]) for own in gaps):
            return fits
        names = list(dict.fromkeys(name for own in gaps for name in own))
        complete = " & ".join(f"!is.na({quote_name(name) if name in data.names else name})" for name in names)
        fits = [own.on(rows, formula, subset=complete) for own, formula in zip(options, formulas, strict=True)]
        data.note(
            f"So that they can be compared, all the models use the {fits[0].nobs:,} rows that have {listed(names)}."
        )
        return fits

    def _for(self, formula: str, data: Data) -> "ModelOptions":
        """Among several formulas, contrasts are for those that have the factor."""
        from numeric.formula.terms import parse_formula

        trees = parse_formula(formula, data.names).needed[1:]
        absent = set(data.names).difference(name for tree in trees for name in tree.names)
        return replace(self, contrasts=[c for c in self.contrasts or [] if c.rpartition("=")[0].strip() not in absent])

    def rows(self, data: Data, formulas: Sequence[str], also: Iterable[str] = ()) -> Any:
        """The columns that the formulas need, less those that only a `.` wants and the filter leaves constant."""
        from numeric.formula.scope import columns_read
        from numeric.formula.terms import parse_formula
        from numeric.wording import listed

        parsed = [parse_formula(text, data.names) for text in formulas]
        named = {*also, *(data.columns_in(self.weights) if self.weights else [])}
        used = named.union(*(columns_read(formula.needed, data.names) for formula in parsed))
        for formula in parsed:
            written = (tree for label, tree in formula.variables.items() if label not in formula.swept)
            named.update(columns_read(written, data.names))
        rows = data.frame_or_files(used)
        if isinstance(rows, list):
            return rows
        constant = [name for name in rows if name not in named and rows[name].nunique() < 2] if data.where else []
        if constant:
            data.note(f"The . leaves out what is constant in these rows: {listed(list(map(str, constant)))}.")
        # A column that is only subtracted must be there, but is never read.
        return rows.reindex(columns=[name for name in data.names if name in used | named and name not in constant])
