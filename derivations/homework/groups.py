"""Observations in groups: yᵢⱼ with nᵢ members in group i, or a table with the same number in every cell."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from derivations.kernel import Index, Symbol, Term, column, count, named, total
from derivations.kernel.terms import ONE
from derivations.messages import Unreadable
from derivations.notation import tree
from derivations.notation.tree import Link, Name, Node

from .settings import Setting
from .vocabulary import is_index


class Groups:
    """The layout that some formulas' subscripts and limits describe."""

    def __init__(self, setting: Setting) -> None:
        responses = [name.scripts for name in setting.names if name.stem in "yY" and 1 < len(name.scripts) < 4]
        earlier = setting.environment.layout
        responses += [each.name.scripts for each in earlier if each.name.scripts[2:]]  # so ȳᵢⱼ is the mean of a cell
        width = max(map(len, responses), default=2)
        written = [[each[at] for each in responses if each[at:] and is_index(each[at])] for at in range(width)]
        letters = [(each or [default])[0] for each, default in zip(written, "ijk", strict=False)]
        has_sizes = any(_is_a_size(name) for name in setting.names)
        sums = [each for each in (*(() if has_sizes else earlier), *setting.nodes) if each.kind == "Σ"]
        limits = {each.text: each.parts[2] for each in sums if each.parts[2].names}
        sized = [name for tree in (*limits.values(), *setting.nodes) for name in tree.names if _is_a_size(name)]
        is_unequal = sized or any(map(_is_a_size, (name for each in earlier for name in each.names)))
        if not is_unequal and width == 2 and (replicates := _replicates(setting, limits)):
            limits.setdefault(letters[1], replicates)
        # Some books write yᵢⱼ for member i of group j.
        self.flipped = width == 2 and any(name.scripts == (letters[1],) for name in sized)
        self.letters = letters[::-1] if self.flipped else letters
        by_columns = any(each[0] == "." and each[1] != "." for each in responses) and not self.flipped
        self.balanced = not sized and (width == 3 or by_columns or self.letters[1] in limits)
        self.counts = {str(_limit(limits, letter) or "abr"[at]): at for at, letter in enumerate(self.letters)}
        if len(self.counts) < width or len(set(letters)) < width:
            raise Unreadable("layout")
        names = list(self.counts)
        group = Index(self.letters[0], count(names[0]))
        sizes = (
            [count(name) for name in names[1:]] if self.balanced else [count("size", group, latex="n_{#}", text="n#")]
        )
        self.indices = [group, *(Index(letter, size) for letter, size in zip(self.letters[1:], sizes, strict=True))]
        self.as_written = self.indices[::-1] if self.flipped else self.indices
        self.response = column("y", *self.indices)
        self.rows = named("N", total(ONE, *self.indices))

    def index(self, letter: str) -> Index:
        """The index that a letter is. Any other than those of y runs over the groups too."""
        if letter in self.letters:
            return self.indices[self.letters.index(letter)]
        return Index(letter, self.indices[0].size, original=self.indices[0])

    def at(self, position: Index | int, place: int) -> Index:
        """The index that a subscript in some place stands for. A number counts from 1."""
        return position if isinstance(position, Index) else Index.at(self.indices[place].size, position - 1)

    def count(self, name: Name) -> Term | None:
        """The number of groups, of members or of observations, if the name is one."""
        place = self.counts.get(str(name))
        if place is not None and (self.balanced or not place):
            return self.indices[place].size
        if str(name) in ("n", "N", "n_T", "n_.", "n_.."):
            return self.rows
        return self.indices[0].size if name in map(Name, "akgrcmIt") and "a" in self.counts else None

    def size(self, group: Index) -> Term:
        members = self.indices[1].size
        return replace(members, indices=(group,)) if isinstance(members, Symbol) and members.indices else members

    def places(self, name: Name) -> Sequence[str]:
        """A name's subscripts, group first, with a dot for each that is left out."""
        scripts = name.scripts[::-1] if self.flipped else name.scripts
        scripts = tuple(each for each in scripts if each != "." or len(scripts) > 1)
        if len(scripts) == 1 and scripts[0] in self.letters:
            return [letter if letter == scripts[0] else "." for letter in self.letters]
        return [*scripts, *["."] * (len(self.letters) - len(scripts))]

    def observed(self, given: Sequence[Index | None], *, averaged: bool) -> Term:
        """A value, or its total or mean over the indices that are not given."""
        indices = [own if each is None else each for each, own in zip(given, self.indices, strict=True)]
        if not self.balanced and indices[0] != self.indices[0]:
            indices[1] = Index(indices[1].name, self.size(indices[0]))
        over = [index for index, each in zip(indices, given, strict=True) if each is None]
        value = replace(self.response, indices=tuple(indices))
        if not over:
            return value
        numbers = "".join(each.name for each in given if each and not each.is_running)
        return named(f"y{numbers}_bar", total(value, *over) / total(ONE, *over)) if averaged else total(value, *over)


def layout(link: Link) -> tuple[Node, ...]:
    """A formula's single observations, such as yᵢⱼₖ, and its sums, if it has such an observation."""
    responses = [each for each in link.walk() if each.name.stem in ("y", "Y") and not each.name.accents]
    observed = [each for each in responses if each.name.scripts[1:] and all(map(is_index, each.name.scripts))]
    return (*observed, *(each for each in link.walk() if each.kind == "Σ")) if observed else ()


def _replicates(setting: Setting, limits: dict[str, Node]) -> Node | None:
    """The letter that words say counts the members of every group. In a bare claim it is the n of nΣ(ȳᵢ − ȳ)²."""
    if setting.environment.has_prose:
        return tree.named(setting.environment.replicates) if setting.environment.replicates else None
    pairs = (pair for each in setting.nodes if each.kind == "*" for pair in pairwise(each.parts))
    factors = (a for a, b in pairs if b.kind == "Σ" and b.parts[0].kind != "Σ" and a not in limits.values())
    return next((each for each in factors if each.name == Name("n")), None)


def _is_a_size(name: Name) -> bool:
    return name.stem in "nN" and len(name.scripts) == 1 and is_index(name.scripts[0])


def _limit(limits: dict[str, Node], letter: str) -> Name | None:
    upper = limits.get(letter)
    return upper.name if upper and upper.kind == "name" and not upper.name.scripts else None
