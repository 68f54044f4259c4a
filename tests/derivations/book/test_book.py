"""The whole book is proved, and its generated functions are up to date and compute what their theorems say."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from derivations import book, codegen
from derivations.codegen.programs import reads_data
from derivations.kernel import Refutation, evaluate, trace, witness
from derivations.kernel.evaluation import Point, exact
from numeric import generated


@pytest.mark.parametrize("name", book.CHAPTERS)
def test_each_theorem_has_data_that_meet_its_conditions(name):
    for theorem in book.chapter(name).theorems():
        point = Point({symbol: exact(value) for symbol, value in theorem.witness.items()})
        assert all(map(point.satisfies, theorem.conditions)), theorem.id
        assert theorem.summary and all(step.reason for step in theorem.steps), theorem.id


def test_names_are_unique():
    derivations = [each for name in book.CHAPTERS for each in book.chapter(name).derivations]
    names = Counter([*book.CHAPTERS, *(each.id for each in derivations)])
    assert [name for name, times in names.items() if times > 1] == []


ENTRIES = {  # of The Book of Statistical Proofs
    "slr": "ols ols2 mlr mat comp ressum rescorr meancent proj sss pss corr rsq resvar mle mle2 wls wls2 olsmean "
    "olsvar olscorr olsdist tint tslo fcomp",
    "mlr": "ols ols2 ols3 olstr mat symm idem pss wls wls2 mle glm mll llr dev aic aicc bic olsdist wlsdist rssdist "
    "ind t tsingle f fomnibus",
    "anova1": "ols pss fols repara f",
    "anova2": "ols pss fols cochran fme fia fgm",
    "rsq": "der resvar mll dist mmm var test",
    "fstat": "rsq mll",
    "aicc": "mll aic",
    "bic": "der",
    "logreg": "pnlo lonp",
}


def test_each_regression_entry_of_the_source_has_a_theorem():
    entries = {f"{topic}-{name}" for topic, names in ENTRIES.items() for name in names.split()}
    assert len(entries) == 77  # six are further proofs of another
    assert entries <= {name for theorem in book.theorems() for name in theorem.references}


def test_an_entry_is_only_partly_covered_if_it_has_a_counterexample():
    partly = [theorem for theorem in book.theorems() if theorem.partly]
    assert {name for each in partly for name in each.partly} == {
        f"anova2-{n}" for n in ("ols", "pss", "cochran", "fia")
    }
    assert all(any(isinstance(claim, Refutation) for claim in each.statement) for each in partly)


@pytest.mark.parametrize("name", ["gauss-markov", "variances-of-a-line", "t-law"])
def test_a_theorem_about_errors_says_what_it_assumes_of_them(name):
    statement = " ".join(str(book.theorem(name)).split()).partition(" 1. ")[0]
    assert "mean zero and uncorrelated entries of variance σ²" in statement
    assert ("is normal" in statement) == (name == "t-law")


def test_a_statement_defines_the_names_that_its_derivation_made():
    assert "D = ‖y − Xβ‖², D(β̂) = ‖y − Xβ̂‖²." in str(book.theorem("normal-equations")).partition("provided")[0]


def test_a_name_in_a_fixed_row_shows_which():
    assert "D ≥ w₁w₂(x₁ − x₂)²/2" in str(book.theorem("logistic-line-hessian"))


def test_a_mistake_is_marked_as_false_and_its_counterexample_has_what_it_needs():
    written = str(book.theorem("uncounted-intercept"))
    assert "False: E(SSE/(n − p)) = σ²" in written and "True: E(SSE/(n − p − 1)) = σ²" in written
    assert "p = 1" in written and "ε = " not in written
    assert "/" not in str(book.theorem("mismatched-exponential"))


def test_the_generated_files_are_up_to_date():
    if differences := codegen.differences():
        pytest.fail(differences, pytrace=False)


def test_every_generated_function_has_a_theorem():
    proved = {program.name: theorem.id for theorem in book.theorems() for program in theorem.programs}
    functions = {name: function for name in dir(generated) if callable(function := getattr(generated, name))}
    assert functions.keys() == proved.keys()
    for name, function in functions.items():
        assert f"derive show {proved[name]}" in " ".join(function.__doc__.split())


def telling_data(program, theorem, example):
    """Data that meet the theorem's conditions and, if they can, make no argument or result 0 or 1."""
    terms = [*program.inputs.values(), *program.meanings]
    sizes = [trace(term.T * term) for term in terms]
    telling = witness([*theorem.conditions, *((size * (size - 1)) ** 2 > 0 for size in sizes)], example)
    return telling or witness([*theorem.conditions, *(size > -1 for size in sizes)], example)


@pytest.mark.parametrize("name", book.CHAPTERS)
def test_each_generated_function_gives_the_exact_value_of_its_quantity(name):
    """This checks the one link that no proof covers: from the checked program to NumPy."""
    for derivation in book.chapter(name).derivations:
        theorem = derivation.theorem
        for program in theorem.programs:
            data = telling_data(program, theorem, derivation.example)
            arguments = [np.array(evaluate(term, **data), dtype=float) for term in program.inputs.values()]
            found = getattr(generated, program.name)(
                *(arguments if reads_data(program) else [each[()] for each in arguments])
            )
            for value, meaning in zip(found if isinstance(found, tuple) else [found], program.meanings, strict=True):
                expected = np.array(evaluate(meaning, **data), dtype=float)
                np.testing.assert_allclose(value, expected, rtol=1e-12, atol=1e-13, err_msg=program.name)


def test_a_theorem_is_found_by_its_reference_and_a_misspelling_gets_a_suggestion():
    assert book.theorem("slr-ols") is book.theorem("least-squares-line")
    with pytest.raises(book.NotInTheBook, match="Did you mean least-squares-line"):
        book.theorem("least-square-line")


def test_using_a_generated_function_loads_no_algebra():
    script = (
        "import sys; from numeric.generated import r_squared; print({'sympy', 'scipy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
