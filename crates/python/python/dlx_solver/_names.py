"""The user's own names in DLX text, which allows only some. The rest are kept in comments."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from . import _native

_ALLOWED = re.compile(r"\w[^\s|:]{0,999}")


def for_dlx(items: Sequence[Hashable]) -> list[str]:
    """A name for each item: as it prints, or else a number."""
    printed = [str(item) for item in items]
    times = Counter(printed)
    names = []
    for at, name in enumerate(printed):
        if times[name] > 1 or not _ALLOWED.fullmatch(name) or not name.isprintable():
            name = f"i{at}"
            while name in times:
                name += "+"
        names.append(name)
    return names


def with_comments(
    text: str, items: Sequence[Hashable], colours: Sequence[Hashable], labels: Sequence[Hashable] | None
) -> str:
    """The text with what its names stand for above it, and with the key of each option above that."""
    lines = []
    for name, item in zip(for_dlx(items), items, strict=True):
        if name != str(item):
            lines.append(_comment(f"item {name} is", item))
    for at, colour in enumerate(colours):
        lines.append(_comment(f"colour {_native.colour_name(at)} is", colour))

    item_line, *options = text.removesuffix("\n").split("\n")
    lines.append(item_line)
    for at, option in enumerate(options):
        if labels is not None:
            lines.append(_comment("option", labels[at]))
        lines.append(option)
    return "".join(line + "\n" for line in lines)


def _comment(words: str, value: Hashable) -> str:
    """One line, whatever the value prints as."""
    shown = "".join(char if char.isprintable() else ascii(char).strip("'") for char in repr(value))
    return f"| {words} {shown}"
