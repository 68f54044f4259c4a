"""Results in probability that the book cites in words. Those that give a law are rules of the kernel."""

from derivations.kernel import Lemma

_BOOK = "The Book of Statistical Proofs"

BETA_MOMENTS = Lemma(
    "The centre and the spread of a beta law",
    "Beta(a, b) has mean a/(a + b) and variance ab/((a + b)²(a + b + 1)). Its median is where the regularised "
    "incomplete beta function I(x; a, b) is ½. If a > 1 and b > 1, its mode is (a − 1)/(a + b − 2).",
    f"{_BOOK}, beta-mean, beta-var, beta-med and beta-mode",
)
NORMAL_DENSITY = Lemma(
    "The normal density",
    "The derivative of the normal distribution function Φ(z) is exp(−z²/2)/√(2π), and Φ(−z) = 1 − Φ(z).",
    f"{_BOOK}, norm-pdf, pdf-cdf and norm-cdf",
)
NORMAL_DENSITIES = Lemma(
    "The densities of normal vectors and matrices",
    "Of N(0, S) in n dimensions, −2 times the log-density at ε is n log 2π + log det S + ε′S⁻¹ε. Of the matrix-normal "
    "law with m columns, covariance V between rows and Σ between columns, at E it is "
    "nm log 2π + n log det Σ + m log det V + tr(Σ⁻¹E′V⁻¹E).",
    f"{_BOOK}, mvn-pdf and matn-pdf",
)
LAPLACE = Lemma(
    "Laplace's approximation",
    "Let the log-likelihood and the prior density of m parameters be twice differentiable. As n grows, the marginal "
    "likelihood approaches (2π/n)^(m/2) times the greatest likelihood, times the prior density at the estimates, over "
    "the root of the determinant of one row's information there.",
    f"{_BOOK}, bic-der",
)
DELTA_METHOD = Lemma(
    "The delta method",
    "If some estimates are normal in the limit of large samples, then so is any function of them with continuous "
    "derivatives. Its variance is g′Σg, where g is its gradient and Σ is their covariance matrix.",
    "Patrick Breheny, “Delta method”, myweb.uiowa.edu/pbreheny/7110/wiki/delta-method.html",
)
