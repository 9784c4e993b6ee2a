"""The DIMACS comments that say what a count of the models should be.

They come from the Model Counting Competition and its tools. None of them changes which assignments
are models, so a bad one stops a solve only under --strict. It is noted, and stops the count.

- `c p show 1 2 0` or `c ind 1 2 0` lists *shown* variables: models count as different only if they
  differ on those. Several lines add up. A missing 0 is only a warning.
- `c MUST MULTIPLY BY 8 0`, or `BY 2**3`, is left by a preprocessor in place of the variables that
  it removed. It holds only for the file's own projection, so a count with another is refused.
- `c t mc` and `c t pmc` must agree with the lists: `pmc` needs one, and `mc` allows none that
  leaves a variable out.
- Any other `c t` type, weights (`c p weight`, `c weights`, `c w`) and `c max` ask for counts that
  satl0 doesn't give, so the count is refused. It is also refused if one of the comments above
  follows a clause or the header on the same line.

The projection is *unclear* if a list holds anything but positive numbers and a closing 0, names a
variable that the formula lacks, or disagrees with `c t`. A count then needs the variables from
its caller, as in --project.
"""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from satl0.base.errors import InputError
from satl0.formula.limits import MAX_MULTIPLIER_DIGITS

# Prose may begin with the shorter keywords too, so those count only before a number.
COUNT_COMMENT = re.compile(
    r"\s*c(?:\s+(?:"
    r"(?P<show>p\s+show(?![a-z])|ind(?=[\s:=\[({]+[-+]?[0-9]))"
    r"|t\s+(?P<type>[a-z]{0,2}mc(?:-\w+)?)(?!\S)"
    r"|(?P<weight>p\s+weights?(?![a-z])|(?:w|weights?)(?=\s+-?[0-9.]+\s+-?[0-9.]))"
    r"|(?P<multiplier>must\s+multiply\s+by)"
    r"|(?P<maximised>max(?=(?:\s+[1-9][0-9]*){1,20}+\s+(?:0\s*$|[1-9])))"
    r"))",
    re.IGNORECASE,
)
_VARIABLES = r"(?P<variables>(?:\s+\+?0*[1-9][0-9]{0,17}(?!\S))*+)(?P<zero>\s+0)?\s*"
_MULTIPLIER = (
    r"[\s:]*0*(?P<base>[1-9][0-9]*)(?:\s*(?:\*\*|\^)\s*(?P<exponent>[0-9]+)|/1|\.0*)?(?:\s+0)?\s*"
)
OTHER_PROJECTION = (
    "the file's multiplier ('c MUST MULTIPLY BY') holds only for the file's own projection"
)


class CountTerms(NamedTuple):
    """What a file asks of a count, besides its shown variables.

    A preprocessor leaves a `multiplier` in place of the variables that it removed. `refusal` says
    why satl0 can give no count, and `unclear` why the file's own projection can't be followed.
    `comments` are the lines of weights and multipliers, which a converted file must repeat.
    `shown` are the variables for which the multiplier holds, or None for all.
    """

    multiplier: int = 1
    refusal: str | None = None
    unclear: str | None = None
    comments: tuple[str, ...] = ()
    shown: tuple[int, ...] | None = None

    def showing(self, shown: tuple[int, ...] | None) -> "CountTerms":
        """The terms for a formula whose shown variables a program may have replaced."""
        if shown == self.shown:
            return self
        refusal = self.refusal or (OTHER_PROJECTION if self.multiplier > 1 else None)
        return self._replace(refusal=refusal, unclear=None)

    def require_countable(self) -> None:
        if self.refusal:
            raise InputError(self.refusal)

    def require_clear_projection(self) -> None:
        if self.unclear:
            raise InputError(f"{self.unclear}; mend or delete that line")


class CountComments:
    """Reads pairs of a place, such as a file's name and line, and the comment that stands there."""

    def __init__(self, comments: Iterable[tuple[str, str]], variables: int) -> None:
        self.oddities: list[str] = []
        self._variables = variables
        self._lists: list[list[int]] = []
        self._multiplier, self._multiplier_digits = 1, 0.0
        self._refusals: list[str] = []
        self._unclear: list[str] = []
        self._repeated: list[str] = []
        self._places_of_types: dict[str, str] = {}
        for place, comment in comments:
            if keyword := COUNT_COMMENT.match(comment):
                self._read(place, keyword, comment[keyword.end() :])
        self._compare_type_with_lists()

    @property
    def shown(self) -> tuple[int, ...] | None:
        """All that the lines list, in order and each once; None if there is no sound line."""
        listed = dict.fromkeys(variable for each in self._lists for variable in each)
        return tuple(listed) if self._lists else None

    @property
    def terms(self) -> CountTerms:
        refusal, unclear = next(iter(self._refusals), None), next(iter(self._unclear), None)
        return CountTerms(self._multiplier, refusal, unclear, tuple(self._repeated), self.shown)

    def note_trailing(self, place: str) -> None:
        """Other counters don't see such a comment, so it is unknown which count was meant."""
        cause = "a comment on counting needs a line to itself"
        self._doubt(place, cause)
        self._refusals.append(f"{place}: {cause}")

    def _read(self, place: str, keyword: re.Match[str], rest: str) -> None:
        if keyword["show"]:
            self._read_list(place, rest)
            return
        if (count_type := (keyword["type"] or "").lower()) in ("mc", "pmc"):
            self._places_of_types[count_type] = place
            return
        self._repeated.append(" ".join(keyword.string.split()))
        if keyword["multiplier"]:
            self._read_multiplier(place, rest)
        elif not self._refusals:
            asked = "the largest count (Max#SAT)" if keyword["maximised"] else "a weighted count"
            cause = f"'{' '.join(keyword[0].split())}' asks for {asked}, which satl0 does not give"
            self._refusals.append(f"{place}: {cause}; delete such lines to count plain models")

    def _read_list(self, place: str, text: str) -> None:
        found = re.fullmatch(_VARIABLES, text)
        if found is None or not text.strip():
            self._doubt(place, "a list of shown variables must hold positive numbers, then 0")
            return
        listed = list(map(int, found["variables"].split()))
        if not found["zero"]:
            self.oddities.append(f"{place}: the list of shown variables has no closing 0")
        if max(listed, default=0) > self._variables:
            cause = f"variable {max(listed)} is shown, but the formula has only {self._variables}"
            self._doubt(place, cause)
        self._lists.append([variable for variable in listed if variable <= self._variables])

    def _doubt(self, place: str, cause: str) -> None:
        self.oddities.append(f"{place}: {cause}; this is ignored in a solve, and stops a count")
        self._unclear.append(f"{place}: {cause}")

    def _read_multiplier(self, place: str, text: str) -> None:
        if not (found := re.fullmatch(_MULTIPLIER, text)):
            cause = "the multiplier must be a positive whole number, such as 8 or 2**3"
            self._refusals.append(f"{place}: {cause}")
            return
        # Decimal reads a number of any length at once, so its size is known before it is built.
        base, exponent = Decimal(found["base"]), float(found["exponent"] or 1)
        digits = math.log10(base) if math.isfinite(float(base)) else base.adjusted()
        self._multiplier_digits += digits * exponent if digits else 0
        if max(digits, self._multiplier_digits) > MAX_MULTIPLIER_DIGITS:
            cause = f"the multiplier is above the limit of {MAX_MULTIPLIER_DIGITS:,} digits"
            self._refusals.append(f"{place}: {cause}")
        elif digits:
            self._multiplier *= int(base) ** int(exponent)

    def _compare_type_with_lists(self) -> None:
        shown, places = self.shown, self._places_of_types
        if "pmc" in places and shown is None:
            cause = "'c t pmc' asks for a projected count, but no 'c p show' line lists variables"
            self._unclear.append(f"{places['pmc']}: {cause}")
        if "mc" in places and shown is not None and len(shown) < self._variables:
            cause = "'c t mc' asks for a count over all variables, but the file shows only some"
            self._unclear.append(f"{places['mc']}: {cause}")
