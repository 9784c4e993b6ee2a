"""The paper's Table 1, and how its validated shares vary with the choices that it leaves open."""

from collections.abc import Iterator, Sequence

from satl0.experiments.table_one import PUBLISHED, Column, reproduce
from scripts.benchmarks.support import satl0_process, table

# Of the paper's samples. In II, l4 needs this many to recover the children, on which the root's
# figure depends. In III the root's children are handed over, so fewer will do.
SHARES = {"II": 0.2, "III": 0.02}
SETTINGS = [  # sampler, density, steps
    *(("bernoulli", 4, steps) for steps in (160, 215, 222, 224)),
    *(("balanced", 4, steps) for steps in (160, 222)),
    *(("bernoulli", density, 215) for density in (2, 8)),
]


def cells(columns: Sequence[Column]) -> list[str]:
    shares = [f"{column.validated:.0%}" for column in columns]
    children = next(column for column in columns if column.depth == 1)
    ranks = ", ".join(f"{column.rank:.1f}" for column in columns)
    return [*shares, f"{children.recovered}/{children.trials}", ranks]


def row(sampler: str, density: int, steps: int) -> list[object]:
    choices = {"steps": steps, "density": density, "sampler": sampler}
    columns = []
    for kind, share in SHARES.items():
        columns += reproduce(("paper",), share=share, curricula=(kind,), **choices)
    return [sampler, density, steps, *cells(columns)]


def rows() -> Iterator[list[object]]:
    yield ["Published", "", "", *cells(PUBLISHED)]
    yield from (row(*setting) for setting in SETTINGS)


def main() -> None:
    whole = satl0_process("reproduce")
    assert whole.code == 0
    print(f"```text\n{whole.output}```")
    heads = [f"{column.curriculum}, depth {column.depth}" for column in PUBLISHED]
    table(["Sampler", "Density", "Steps", *heads, "Recovered at depth 1", "Ranks"], rows())
