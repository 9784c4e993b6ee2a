"""min ||w||_1 subject to M w = b, for every column b of B: the choice of solver.

The default solver, `batch`, takes all right-hand sides at once, and its method depends on M:

- A small M is factorised once, and every answer is proved to be a minimiser (`factorised.py`).
- Any other M goes to the primal-dual hybrid gradient method (`primal_dual.py`), which needs only
  sparse products, and proves nothing.

A student on the default curriculum tries `block_descent.py` before either. The other solvers are
there for comparison: `omp` and `gradient` are the paper's, `highs` and `cvxpy` are independent
references, and `lstsq` shows what happens without l1.
"""

from collections.abc import Callable
from functools import partial

from scipy import sparse

from satl0.base.arrays import Array, Matrix
from satl0.base.errors import InputError, OptionError
from satl0.base.kernels import is_built
from satl0.runtime.cores import available_cores
from satl0.runtime.deadline import NEVER, Deadline
from satl0.sparse.factorised import FEW_COLUMNS, solve_factorised
from satl0.sparse.gradient import gradient
from satl0.sparse.least_squares import least_squares
from satl0.sparse.omp import omp
from satl0.sparse.operands import as_count, as_dense, plug_in_name, solve_columns
from satl0.sparse.primal_dual import primal_dual, primal_dual_in_lanes
from satl0.sparse.reference import with_cvxpy, with_highs

L1Solver = Callable[[Matrix, Array, bool, Deadline], Array]

# The most that the pursuit kernel can number: see PLACE_BITS in `pursuit/state.h`.
_MOST_FACTORISED_COLUMNS = 4096
# Without integers to round to, the primal-dual method takes hundreds of passes over M. For each
# sample, one entry of M then takes about as long as this many operations of a factorisation.
_COST_OF_AN_ENTRY = 2000
# The most operations that a factorisation may take. They last a second or two, during which the
# deadline can't be checked.
_HIGHEST_COST = 10**10
# The compiled primal-dual solver always works on sixteen right-hand sides, its lanes. With fewer
# samples than this, and fewer entries in a column, the unused lanes cost more than it saves.
_FEWEST_SAMPLES_FOR_LANES, _FEWEST_ENTRIES_FOR_LANES = 3, 12


def batch(
    M: Matrix, B: Array, integral: bool, deadline: Deadline, jobs: int | None = None
) -> Array:
    """One factorisation for all right-hand sides where it is cheap, and sparse products beyond."""
    jobs = jobs or available_cores()
    if _is_worth_factorising(M, B.shape[1], integral):
        return solve_factorised(M, B, integral, deadline, jobs)
    pays = (
        B.shape[1] >= _FEWEST_SAMPLES_FOR_LANES or M.size >= _FEWEST_ENTRIES_FOR_LANES * M.shape[1]
    )
    if integral and pays and is_built("satl0.sparse.primal_dual_kernel"):
        return primal_dual_in_lanes(M, B, deadline, jobs)
    return primal_dual(M, B, integral, deadline)


def _is_worth_factorising(M: Matrix, samples: int, integral: bool) -> bool:
    columns = M.shape[1]
    if columns <= FEW_COLUMNS:
        return True
    if columns > _MOST_FACTORISED_COLUMNS or (integral and sparse.issparse(M)):
        return False
    return min(M.shape) * columns**2 <= min(_COST_OF_AN_ENTRY * M.size * samples, _HIGHEST_COST)


SOLVERS: dict[str, L1Solver] = {
    "batch": batch,
    "omp": omp,
    "gradient": gradient,
    "highs": with_highs,
    "cvxpy": with_cvxpy,
    "lstsq": least_squares,  # the control, and no l1 solver
}


def minimise_l1(
    M: Matrix,
    B: Array,
    solver: str | L1Solver = "batch",
    *,
    integral: bool = False,
    deadline: Deadline = NEVER,
    jobs: int | None = None,
) -> Array:
    """Minimise ||w||_1 subject to M w = b, for each column b of B.

    M has the shape (m, p), and is dense or sparse. B has the shape (m, q), and the result (p, q). A
    vector gets a vector. `batch` uses up to `jobs` threads, by default one for each core.

    `batch` proves each answer to be a minimiser wherever it factorises M, which it always does up
    to 600 columns, or 2,000 if M is a dense array. A proof holds to about seven digits, or six if
    the input has single precision. Of several minimisers, any one is returned. A b with no solution
    is replaced by the nearest that has one. If no proof is found, because M is too badly scaled,
    the result is an InputError.

    On a larger M it may iterate instead, as `gradient` does. A column then holds the last iterate,
    so check it. `integral` says that the minimisers are integers, so such an iteration may stop as
    soon as it rounds to an exact solution.
    """
    solve = l1_solver(solver)
    if solve is batch and jobs is not None:
        solve = partial(batch, jobs=as_count(jobs, "jobs"))
    return solve_columns(lambda M, B: solve(M, B, integral, deadline), M, B)


def l1_solver(choice: str | L1Solver) -> L1Solver:
    """The solver of this name, or the caller's own with a check on what it returns."""
    if callable(choice):
        return partial(_call_plug_in, choice)
    if not isinstance(choice, str) or choice not in SOLVERS:
        raise OptionError(f"unknown l1 solver {choice!r}; choose from {', '.join(SOLVERS)}")
    return SOLVERS[choice]


def _call_plug_in(
    solver: L1Solver, M: Matrix, B: Array, integral: bool, deadline: Deadline
) -> Array:
    name, shape = f"the result of the l1 solver {plug_in_name(solver)}", (M.shape[1], B.shape[1])
    W = as_dense(solver(M, B, integral, deadline), name)
    if W.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {W.shape}")
    return W
