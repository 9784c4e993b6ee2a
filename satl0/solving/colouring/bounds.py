"""What is known, at one moment, about the fewest colours of a graph."""

from typing import TYPE_CHECKING, NamedTuple

from satl0.base.status import Stop

if TYPE_CHECKING:
    from satl0.base.arrays import Array
    from satl0.proof.certificate import Certificate


class Lower(NamedTuple):
    """At least so many `colours` are needed.

    The `certificate` refutes the graph's CNF with one colour fewer. A bound of 0 or 1 needs none,
    and has no finder. One from CDCL has none either, and is checked by a second solver.
    """

    colours: int
    found_by: str | None = None
    checked_by: tuple[str, ...] = ()
    certificate: "Certificate | None" = None


class Upper(NamedTuple):
    """A checked colouring: for each vertex a number below `colours`. Every number is in use."""

    colours: int
    colouring: "Array"
    found_by: str
    checked_by: tuple[str, ...]


class Bounds(NamedTuple):
    """`l1` is the latest value of the l1 problem, and `pieces` how many have been learnt so far.

    If a number of colours was asked about, an `upper` has no more than that.

    `seen` tells people what the engine behind the latest change saw. The last bounds of a search
    that ends with a question open have a `reason`, and say why it `stopped`.
    """

    lower: Lower
    upper: Upper | None = None
    l1: float | None = None
    pieces: int = 0
    seen: tuple[str, ...] = ()
    reason: str | None = None
    stopped: Stop | None = None

    def settles(self, colours: int | None) -> bool:
        """Whether so many `colours` will do is known; or, with None, what the fewest is."""
        if colours is None:
            return self.upper is not None and self.lower.colours == self.upper.colours
        return self.upper is not None or self.lower.colours > colours
