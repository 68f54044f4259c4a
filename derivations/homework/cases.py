"""A general formula beside a special case, which could hide a slip in it."""

from dataclasses import replace

from derivations.notation.tree import Link, number

from .claims import Claim
from .judging import Finding, proof
from .sentences import Step
from .vocabulary import usual
from .work import Work


def is_for_a_case_alone(work: Work, step: Step, found: Finding) -> bool:
    """Whether a formula that still has x̄ in it, say, is proved only because x̄ = 0 is in force."""
    environment, written = work.local, {usual(name) for name in step.link.right.names}
    cases = [each for each in found.rests_on if _pinned(each) in written]
    has_a_slope = any(key.startswith("beta_") and "hat" not in key and key != "beta_0" for key in written)
    is_under_the_null = environment.settled.get("null") == "null" and has_a_slope
    if not (environment.has_prose and (cases or is_under_the_null)) or usual(step.chain[0].left.name) in ("t", "F"):
        return False
    general = replace(
        environment.settling(null="any"),
        premises=tuple(each for each in environment.premises if each not in cases),
        values=tuple(each for each in environment.values if each not in cases),
        point=None,
    )
    return not proof(Claim(step.link, step.chain, general))


def _pinned(premise: Link) -> str:
    """The quantity that a premise sets to 0, to 1 or to x̄, if it does."""
    subject = premise.left.parts[0] if premise.left.kind == "^" else premise.left
    is_special = premise.right in (number(0), number(1)) or usual(premise.right.name) == "x_bar"
    return usual(subject.name) if premise.relation == "=" and subject.kind == "name" and is_special else ""
