"""What an answer says about the teaching of its student."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    """How the student did on the nodes at one depth of a curriculum."""

    depth: int
    nodes: int
    samples: int
    validated: int
    recovered: int  # nodes whose X equals the teacher's, up to order and sign
    solved_by: str


@dataclass(frozen=True)
class RootProblem:
    """A X w = 1 over the root's columns: the problem that a taught student solves in the end."""

    rows: int  # distinct equations
    columns: int
    kernel: int  # its dimension, or a lower bound on it
    kernel_exact: bool
    least_squares_solves: bool | None  # None if time ran out before that was known

    def describe(self) -> str:
        bound = "" if self.kernel_exact else "at least "
        verdict = {
            True: "least squares would have done",
            False: "least squares would not have done",
            None: "no time was left to try least squares",
        }[self.least_squares_solves]
        return (
            f"root problem: {self.rows} x {self.columns}, "
            f"kernel of dimension {bound}{self.kernel}; {verdict}"
        )
