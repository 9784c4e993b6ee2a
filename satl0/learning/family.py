"""A family while it is being learnt."""

from dataclasses import dataclass

import numpy as np

from satl0.base.arrays import Array
from satl0.learning.members import Member
from satl0.learning.student import FamilyStudent


@dataclass(frozen=True, eq=False)
class Family:
    """The new `members`, and the student that holds the `earlier` ones, if there is one."""

    members: list[Member]
    earlier: FamilyStudent | None

    def solved(self) -> list[Member]:
        return [member for member in self.members if member.model is not None]

    def still_open(self) -> list[Member]:
        return [member for member in self.members if member.is_open]

    def models(self) -> Array:
        """A row for each member that is solved, the earlier ones first."""
        earlier = self.earlier.models if self.earlier else ()
        return np.array([*earlier, *(member.model for member in self.solved())])

    def digests(self) -> tuple[str, ...]:
        """In the order of `models`."""
        earlier = self.earlier.digests if self.earlier else ()
        return (*earlier, *(member.digest for member in self.solved()))
