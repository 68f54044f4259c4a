"""Labels that were most likely meant to be one."""

import unicodedata
from collections.abc import Iterable


def spelling_variants(labels: Iterable[str]) -> list[list[str]]:
    """Each set of labels that differ only in case, spacing, width or a last full stop, in the order given."""
    alike: dict[str, list[str]] = {}
    for label in labels:
        key = "".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".")
        alike.setdefault(key, []).append(label)
    return [variants for variants in alike.values() if len(variants) > 1]
