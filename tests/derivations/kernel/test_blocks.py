"""A design matrix in two blocks of columns: each true equation beside a false one."""

import pytest

from derivations.kernel import Context, above, count, decide, eq, identity, inverse, matrix, n, vector
from derivations.kernel.matrices import Partition, Zeros

p, q = count("p"), count("q")
X, y, beta = matrix("X", n, Partition((p, q))), vector("y", n), vector("beta", Partition((p, q)))
first, second = above(identity(p), Zeros((q, p))), above(Zeros((p, q)), identity(q))
X1, X2, estimates = X * first, X * second, inverse(X.T * X) * X.T * y
M1 = identity(n) - X1 * inverse(X1.T * X1) * X1.T

CASES = [
    ([], X * beta, X1 * first.T * beta + X2 * second.T * beta, X1 * first.T * beta),
    ([], X * X.T, X1 * X1.T + X2 * X2.T, X2 * X2.T),
    ([], second.T * estimates, inverse(X2.T * M1 * X2) * X2.T * M1 * y, inverse(X2.T * X2) * X2.T * M1 * y),
    ([eq(X1.T * X2, 0)], first.T * estimates, inverse(X1.T * X1) * X1.T * y, X1.T * y),
]


@pytest.mark.parametrize(("assuming", "term", "right", "wrong"), CASES, ids=["mean", "outer", "FWL", "orthogonal"])
def test_an_identity_is_proved_and_its_neighbour_refuted(assuming, term, right, wrong):
    assert decide(eq(term, right), assuming).status == "proved"
    assert not Context(assuming).proves(eq(term, wrong))
    assert decide(eq(term, wrong), assuming).status == "refuted"
