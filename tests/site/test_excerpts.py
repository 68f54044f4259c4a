"""Each step's "try" link opens a text that the checker judges as the book does, or else leaves undecided."""

import signal
from collections import Counter

import pytest

from derivations import book
from derivations.homework import core
from derivations.kernel import Refutation
from derivations.messages import Unreadable
from derivations.site.excerpts import excerpt

SECONDS = 1  # of processor time for a step, so that a busy machine changes no verdict


class Late(BaseException):
    pass


def judged(text):
    def stop(*_):
        raise Late

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        verdict = core.steps(text)
        last = verdict.steps[-1]
        is_passed_over = last.status == "assumed" or last.line != len(text.splitlines())
        return "undecided" if verdict and is_passed_over else verdict.status
    except (Late, Unreadable):
        return "undecided"
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def excerpts(theorem):
    """Each step's text, and the book's verdict on it."""
    return {
        text: "refuted" if any(isinstance(claim, Refutation) for claim in step.claims) else "proved"
        for step in theorem.steps
        if (text := excerpt(theorem, step))
    }


@pytest.mark.parametrize(
    "name",
    ["centred-sums", "least-squares-line", "variances-of-a-line", "hat-matrix", "gauss-markov", "leverage"],
)
def test_the_steps_of_a_proof_are_proved_when_they_stand_alone(name):
    texts = excerpts(book.theorem(name))
    assert len(texts) >= 3
    assert [text for text in texts if core.steps(text).status != "proved"] == []


def test_a_name_that_the_checker_would_misread_is_changed_and_the_reader_is_told():
    assert any("% h_m stands for the book's h_i" in text for text in excerpts(book.theorem("leverage")))


@pytest.mark.exhaustive
@pytest.mark.parametrize("half", [0, 1])
def test_no_step_gets_the_opposite_verdict_and_most_get_the_same(half):
    expected = {text: verdict for theorem in book.theorems()[half::2] for text, verdict in excerpts(theorem).items()}
    found = {text: judged(text) for text in expected}
    assert [text for text, verdict in found.items() if verdict not in (expected[text], "undecided")] == []
    assert Counter(found.values())["undecided"] < 0.2 * len(found)
