"""What the user calls the variables and constraints of an exact cover problem."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from satl0.base.wording import times
from satl0.formula.blocks import Kind


@dataclass(frozen=True)
class Names:
    """`options[i]` is the label of variable i + 1, and `items[kind][i]` that of the kind's row i.

    Variables and rows that were added later come after these, and have no label. `multiplicities`
    has the least and the most of each item that was given any.
    """

    options: Sequence[Hashable]
    items: Mapping[Kind, Sequence[Hashable]] = field(default_factory=dict)
    multiplicities: Mapping[Hashable, tuple[int, int]] = field(default_factory=dict)

    def without(self, dropped: Kind | None) -> "Names":
        """For a formula whose rows of that kind were replaced."""
        kept = {kind: labels for kind, labels in self.items.items() if kind is not dropped}
        return replace(self, items=kept)

    def chosen(self, true_variables: Iterable[int]) -> list[Hashable]:
        """The labels of these variables. False literals are passed over, so a model will do."""
        options, last = self.options, len(self.options)
        return [options[variable - 1] for variable in true_variables if 0 < variable <= last]

    def bound_in_words(self, item: Hashable, literals: Sequence[int], bound: int) -> str:
        """What one of an item's at-most rows says. For a least, it counts the options left out."""
        least, most = self.multiplicities.get(item, (0, 1))
        is_least = literals[0] < 0 if literals else bound < 0
        return f"at least {times(least)}" if is_least else f"at most {times(most)}"
