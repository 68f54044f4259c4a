"""The honest readings of a formula. Each is fixed by a few choices, and none by whether it is true."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from derivations.kernel import IllFormed
from derivations.messages import Unreadable

from .environment import Environment

Read = TypeVar("Read")
MAX_ATTEMPTS = 400


@dataclass
class _Choice:
    question: str
    options: Sequence[str]
    is_shape: bool
    picked: int = 0


class Choices:
    """Answers the questions that one attempt to read a formula asks, replaying those of the attempt before."""

    def __init__(self, environment: Environment, *, fit_premises: bool = False) -> None:
        """With `fit_premises`, the shapes must make the premises well formed too."""
        self._environment, self.fit_premises = environment, fit_premises
        self._trail: list[_Choice] = []

    def meaning(self, question: str, options: Sequence[str], *, always: bool = False) -> str:
        """A question of notation, with the documented convention first. All are judged, unless one is settled."""
        if (settled := self._environment.settled.get(question)) in options:
            return str(settled)
        if self._environment.conventions and not always:
            return options[0]
        return self._answer(question, options, is_shape=False)

    def shape(self, question: str, options: Sequence[str]) -> str:
        """A question of shape. The first answer that makes the formula well formed is taken."""
        return self._answer(question, options, is_shape=True)

    def _answer(self, question: str, options: Sequence[str], *, is_shape: bool) -> str:
        choice = next((each for each in self._trail if each.question == question), None)
        if choice is None:
            self._trail.append(choice := _Choice(question, options, is_shape))
        return choice.options[choice.picked]

    @property
    def meanings(self) -> dict[str, str]:
        return {each.question: each.options[each.picked] for each in self._trail if not each.is_shape}

    def _advance(self, *, has_fitted: bool) -> bool:
        """Move to the next attempt, if there is one."""
        for each in self._trail if has_fitted else ():
            each.options = each.options[: each.picked + 1] if each.is_shape else each.options
        while self._trail and self._trail[-1].picked + 1 == len(self._trail[-1].options):
            self._trail.pop()
        if self._trail:
            self._trail[-1].picked += 1
        return bool(self._trail)


def readings(read: Callable[[Choices], Read], environment: Environment) -> list[Read]:
    """What `read` makes of each set of answers under which a formula is well formed.

    Raises:
        Unreadable, IllFormed: There is none. The error is that of the first attempt.
    """
    if environment.premises:
        with suppress(IllFormed):
            return _readings(read, Choices(environment, fit_premises=True))
    return _readings(read, Choices(environment))


def _readings(read: Callable[[Choices], Read], choices: Choices) -> list[Read]:
    found, errors = [], []
    for _ in range(MAX_ATTEMPTS):
        try:
            found.append(read(choices))
            has_fitted = True
        except (IllFormed, Unreadable) as error:
            errors.append(error)
            has_fitted = False
        if not choices._advance(has_fitted=has_fitted):
            break
    if not found:
        raise errors[0]
    return found
