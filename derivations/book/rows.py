"""What a distribution and a link say about one row, worked out from the log-likelihood and nothing else."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from derivations.kernel import Named, Page, Relation, Term, log, named

from .links import MEANS
from .logistic import ell, eta, mu, y

Reasoned: TypeAlias = tuple[Term, str]


@dataclass(frozen=True)
class Distribution:
    """A distribution of y with mean μ, at dispersion 1.

    Attributes:
        log_likelihood: Without the terms that have no μ.
        saturated: Its largest value, at μ = y.
        variance: The variance function V(μ).
    """

    name: str
    log_likelihood: Term
    saturated: Term
    variance: Term

    def under(self, link: str) -> "Row":
        """The same distribution, with its mean given by a link."""
        return Row(self, link)


@dataclass(frozen=True)
class Row:
    """A distribution under a link. Its methods take the forms that are to be shown or computed, and prove them."""

    distribution: Distribution
    link: str

    @cached_property
    def mean(self) -> Named:
        return named("mu", MEANS[self.link])

    @cached_property
    def log_likelihood(self) -> Named:
        return ell(self.distribution.log_likelihood.subs({mu: self.mean}))

    @cached_property
    def score(self) -> Named:
        return named("u", self.log_likelihood.diff(eta))

    @cached_property
    def curvature(self) -> Named:
        return named("c", -self.log_likelihood.diff(eta, eta))

    @cached_property
    def weight(self) -> Named:
        """The expected curvature. The curvature is linear in y, so this is its value at y = μ."""
        return named("w", self.curvature.body.subs({y: self.mean}))

    def derive(
        self, page: Page, score: Reasoned, curvature: Reasoned, weight: Term, *aids: tuple[Named, str]
    ) -> tuple[Relation, Relation, Relation]:
        """Write the lines that lead to the score, the curvature and the weight. Aids are defined on the way."""
        page.let(self.mean, f"the mean, under the {self.link} link")
        for aid in aids:
            page.let(*aid)
        page.let(self.log_likelihood, "the row's log-likelihood")
        variance = page.let("V", self.distribution.variance.subs({mu: self.mean}), "the variance function")
        slope = self.mean.diff(eta)
        page.let(self.score, "the score")
        page.then((y - self.mean) / variance * slope, "the chain rule, through μ")
        first = page.then(*score)
        page.let(self.curvature, "the curvature")
        second = page.then(*curvature)
        page.let("w", second.right.subs({y: self.mean}), "the weight is the expected curvature: put μ for y")
        third = page.then(weight, "simplify, with the definitions above")
        page.then(slope**2 / variance, "put in the slope and V to see that this is the same")
        return first, second, third

    def generate_terms(self, page: Page, deviance: Term, score: Term, weight: Term) -> None:
        exact = (named("d", 2 * (self.distribution.saturated - self.log_likelihood)), self.score, self.weight.body)
        summary = "Each row's deviance, score and Fisher weight."
        page.function(self._name("terms"), summary, {"y": y, "eta": eta}, (deviance, score, weight), equals=exact)

    def generate_curvature(self, page: Page, curvature: Term) -> None:
        summary = "Each row's observed information."
        page.function(self._name("curvature"), summary, {"y": y, "eta": eta}, curvature, equals=self.curvature)

    def generate_weight_slope(self, page: Page, slope: Term) -> None:
        summary = "The slope in η of the logarithm of the weight, for Firth's adjustment."
        page.function(self._name("weight_slope"), summary, {"eta": eta}, slope, equals=log(self.weight).diff(eta))

    def _name(self, quantity: str) -> str:
        return f"{self.distribution.name}_{self.link}_{quantity}"
