"""HiGHS, as every linear program here uses it."""

from typing import TYPE_CHECKING

from satl0.runtime.loading import loading

if TYPE_CHECKING:
    from highspy import Highs

PRIMAL_SIMPLEX = 4  # as a `simplex_strategy`
_ALWAYS: dict[str, bool | float | str] = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",  # so that each solve starts from the last one's basis
    "solver": "simplex",
}


def simplex_solver(**options: float) -> "Highs":
    """With no rows or columns yet. The `options` go by HiGHS's names."""
    with loading():
        import highspy

    highs = highspy.Highs()
    for name, value in (_ALWAYS | options).items():
        highs.setOptionValue(name, value)
    return highs
