"""Choosing the calculation that goes with a fit."""

from derivations.worked.layout import Explanation
from derivations.worked.least_squares import worked_least_squares
from derivations.worked.logistic import worked_logistic
from numeric import Fit, GeneralizedFit, LinearFit, RegressionError


class CannotExplain(RegressionError):
    """The fit has no calculation that one would do by hand."""


def explain(fit: Fit) -> Explanation:
    """Work a linear or logistic fit as one would by hand, then say what its numbers mean.

    Each line gives the formula, the numbers put into it, and the value. The numbers are rounded only for display,
    to as many digits as it takes for the line to be checked by hand.
    """
    if isinstance(fit, LinearFit):
        return Explanation(f"Least squares: {fit.formula}", tuple(worked_least_squares(fit)))
    if not (isinstance(fit, GeneralizedFit) and fit.family.name == "binomial" and fit.family.link.name == "logit"):
        raise CannotExplain('Only lm, and glm with family="binomial" and the logit link, are worked by hand.')
    if fit.separated or fit.optimum.problem.penalty or not fit.rank:
        raise CannotExplain(
            "Newton's plain steps do not lead to this fit: it is separated, has Firth's correction, or has no "
            "coefficient. Its summary says what can be read from it."
        )
    return Explanation(f"Logistic regression: {fit.formula}", tuple(worked_logistic(fit)))
