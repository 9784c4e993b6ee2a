"""The comments `c p show 1 2 0` and `c ind 1 2 0`, which list the variables of a projection."""

import re
from collections.abc import Callable, Mapping

# Prose may begin with "ind" too, so that one counts only before a number.
SHOW_LINE = re.compile(r"\s*c\s+(?:p\s+show(?!\S)|ind(?=\s+[-+]?[0-9]))", re.IGNORECASE)

_LIST = re.compile(r"(?P<variables>(?:\s+\+?0*[1-9][0-9]{0,17}(?!\S))*+)(?P<zero>\s+0)?\s*")


def shown_variables(
    lists: Mapping[int, list[str]], variables: int, warn: Callable[[str, int], None]
) -> tuple[int, ...] | None:
    """All that the lines list, in order and each once; None if there is no sound line.

    `lists` has the text after the keyword by line number, in pieces if the line is long.
    """
    shown: list[list[int]] = []
    for line, pieces in lists.items():
        found = _LIST.fullmatch("".join(pieces))
        if found is None or not found[0].strip():
            warn("this list of shown variables is ignored; expected positive numbers, then 0", line)
            continue
        listed = list(map(int, found["variables"].split()))
        if not found["zero"]:
            warn("the list of shown variables has no closing 0", line)
        if max(listed, default=0) > variables:
            cause = f"variable {max(listed)} is shown, but the formula has only {variables}"
            warn(f"{cause}; higher ones are ignored", line)
        shown.append([variable for variable in listed if variable <= variables])
    return tuple(dict.fromkeys(each for listed in shown for each in listed)) if shown else None
