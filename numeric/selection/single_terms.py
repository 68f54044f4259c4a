"""What one term more or less would do to a fit."""

from collections.abc import Sequence

from numeric.analysis.variance_tables import check_comparable, usual_test
from numeric.analysis.wald_tables import term_tests
from numeric.errors import warn
from numeric.habits import advising
from numeric.models.fit import Fit, check_fit
from numeric.models.likelihood import LikelihoodFit
from numeric.printing.tables import VarianceTable
from numeric.printing.text import wrap_call
from numeric.selection.arguments import GivenTerms, InvalidScope, one_of, read_own_terms, read_terms, space_of
from numeric.selection.changes import Changes
from numeric.selection.space import SearchSpace


@advising
def drop1(
    fit: LikelihoodFit, scope: str | Sequence[str] | Fit | None = None, *, test: str | None = None
) -> VarianceTable:
    """The fit without each of its terms in turn, as R's `drop1` shows it.

    Args:
        fit: What `lm` or `glm` returned.
        scope: The terms to try, as a formula or a list. The default is each that is within no other.
        test: `"f"`, `"chisq"` or `"lrt"` (both the likelihood ratio), or `"none"`. The default is chi-squared for
            binomial and Poisson models, and otherwise F. A robust fit gets Wald's form of `"f"` or `"chisq"`.
    """
    check_fit(fit, LikelihoodFit)
    if fit.sandwich:
        return _wald_deletions(fit, scope, test)
    check_comparable(fit)
    space = space_of(fit, fit.design.formula.terms)
    places = tuple(range(len(space.terms)))
    drops = space.droppable(places) if scope is None else space.places(read_own_terms(fit, scope, "The scope"))
    return _table("deletions", fit, space, drops, [], test)


@advising
def add1(fit: LikelihoodFit, scope: str | Sequence[str] | Fit, *, test: str | None = None) -> VarianceTable:
    """The fit with each of some other terms in turn, as R's `add1` shows it.

    Args:
        fit: What `lm` or `glm` returned.
        scope: The terms to try, as a list, a larger fit or a formula such as `"~ . + z"` or `"~ .^2"`. An interaction
            is passed over while one of its margins is in the scope and not in the fit.
        test: As for `drop1`.
    """
    check_comparable(fit)
    own, terms = fit.design.formula.terms, read_terms(fit, scope)
    new = [term for term in terms if term not in own]
    tried = [term for term in new if not any(term.contains(other) for other in new)]
    if not tried:
        raise InvalidScope(
            'The scope has no term that the fit lacks. Its . stands for the fit\'s own terms, so write "~ . + z".'
        )
    space = space_of(fit, [*own, *tried])
    return _table("additions", fit, space, [], space.places(tried), test)


def _wald_deletions(fit: LikelihoodFit, scope: GivenTerms | None, test: str | None) -> VarianceTable:
    terms = fit.design.formula.terms
    outermost = [term for term in terms if not any(other.contains(term) for other in terms)]
    places = sorted(map(terms.index, outermost if scope is None else read_own_terms(fit, scope, "The scope")))
    heading = ["Single term deletions, by Wald tests", "", "Model:", wrap_call(fit.formula)]
    return term_tests(fit, 3, places, "wald" if test is None else one_of("test", test, ("f", "chisq", "none")), heading)


def _table(
    kind: str, fit: LikelihoodFit, space: SearchSpace, drops: Sequence[int], adds: Sequence[int], test: str | None
) -> VarianceTable:
    test = usual_test(space.problem) if test is None else one_of("test", test, ("f", "chisq", "lrt", "none"))
    test = "chisq" if test == "lrt" else test
    if test == "f" and space.problem.fixed_dispersion:
        warn(f'The F test takes the family to be quasi{space.problem.name}. For the likelihood ratio use test="chisq".')
    formula = fit.design.formula
    changes = Changes.around(space, space.model_of(fit), drops, adds)
    dropped, added = changes.labels(formula)
    heading = [f"Single term {kind}", "", "Model:", wrap_call(str(formula))]
    return VarianceTable(heading, ["<none>", *dropped, *added], changes.columns(2, test))
