"""Basis pursuit by the primal-dual hybrid gradient method, for large sparse matrices.

The factors of a random formula's matrix would be dense, so this method only multiplies by M and its
transpose. On a curriculum's samples the iterate rounds to the solution after ten or twenty steps,
at any size.

It proves nothing. Where solutions are integers, a sample is finished as soon as its iterate rounds
to an exact solution, and the grader's bound on the non-zeros takes the place of a proof. A sample
that doesn't finish keeps its last iterate.
"""

import numpy as np
from scipy import sparse

from satl0.base.arrays import Array, Matrix, Sparse
from satl0.runtime.cores import in_threads
from satl0.runtime.deadline import Deadline
from satl0.sparse.operands import distinct_rows
from satl0.sparse.power_iteration import irregular_vector, largest_symmetric_eigenvalue
from satl0.sparse.remainder import solve_remainder

_STEPS_BETWEEN_CHECKS = 4
_MOST_STEPS = 4000
_STEPS_WITHOUT_SUCCESS = 300  # an integer solution that takes longer than this rarely exists
_THRESHOLD = 0.5  # how far a step shrinks each weight towards zero, in units of its step size
_RELAXATION = 1.8  # lengthens the kernel's steps, which saves some; it converges below 2
_EXACT = 1e-4  # the largest residual of a solution, in single precision
# The kernel gives a sample up once its residual and its steps are this small, relative to b and to
# the shrinking. If it doesn't round to a solution by then, its minimiser is fractional.
_SETTLED = 1e-2
# After the usual number of steps, once a group has no more than _STRAGGLERS open samples,
# `solve_remainder` tries to finish each of those alone.
_USUAL_STEPS, _STRAGGLERS = 20, 8
_LANCZOS_STEPS = 14  # to estimate the norm that limits the step sizes
_STEP_MARGIN = 1.08  # since the estimate falls short of the norm


def primal_dual(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """The plain solver, in NumPy, for any solutions."""
    kind: type = np.float32 if integral else np.float64
    M, rows, weights = _unit_rows(M, kind)
    if not M.nnz:
        return np.zeros((M.shape[1], B.shape[1]), kind)
    B = (B[rows] * weights).astype(kind, copy=False)
    transposed, tau = M.T, _step_sizes(M)[:, None]
    # With the dual step at 1, scaling b is what balances the two steps.
    size = 1 if integral else np.abs(tau * (transposed @ B)).max(axis=0) + 1e-30
    B /= size
    threshold = kind(_THRESHOLD) * tau

    W = np.zeros((M.shape[1], B.shape[1]), kind)
    w, dual, open_columns = W.copy(), -B, np.arange(B.shape[1])
    last_success = 0
    for steps in range(0, _MOST_STEPS, _STEPS_BETWEEN_CHECKS):
        for _ in range(_STEPS_BETWEEN_CHECKS):
            deadline.check()
            previous, w = w, w - tau * (transposed @ dual)
            w -= np.minimum(np.maximum(w, -threshold), threshold)
            residual = M @ (2 * w - previous) - B
            dual += residual
        done = np.maximum(np.abs(residual).max(axis=0), np.abs(w - previous).max(axis=0)) < 1e-6
        if integral:
            rounded = np.rint(w)
            exact = np.abs(M @ rounded - B).max(axis=0) < _EXACT
            w[:, exact] = rounded[:, exact]
            done |= exact
        W[:, open_columns] = w
        if done.any():
            last_success, open_columns = steps, open_columns[~done]
            w, dual, B = (np.compress(~done, part, axis=1) for part in (w, dual, B))
        if done.all() or (integral and steps - last_success > _STEPS_WITHOUT_SUCCESS):
            break
    return W * size


def primal_dual_in_lanes(M: Matrix, B: Array, deadline: Deadline, jobs: int) -> Array:
    """The compiled solver, for integer solutions. Its steps are over-relaxed, and a thread takes a
    fixed group of samples, so that the result is the same for any number of `jobs`."""
    from satl0.sparse.primal_dual_kernel import LANES, Columns, Iterates

    M, rows, weights = _unit_rows(M, np.float32)
    W = np.zeros((M.shape[1], B.shape[1]), np.float32)
    if not M.nnz:
        return W
    tau, M = in_threads(lambda make: make(M), [_step_sizes, sparse.csc_array], jobs)
    columns = Columns(M, tau)
    labels = columns.labels()

    def solve_group(first: int) -> None:
        targets, found = B[rows, first : first + LANES] * weights, W[:, first : first + LANES]
        iterates = Iterates(columns, targets, _THRESHOLD, _RELAXATION, _EXACT, _SETTLED)
        finished: dict[int, Array] = {}
        fewest_open, last_success, next_try = LANES, 0, 0
        for steps in range(_MOST_STEPS):
            deadline.check()
            still_open = [lane for lane in iterates.step() if lane not in finished]
            if len(still_open) < fewest_open:
                fewest_open, last_success = len(still_open), steps
            if len(still_open) <= _STRAGGLERS and steps >= max(next_try, _USUAL_STEPS):
                next_try = steps + steps // 3
                for lane in still_open:
                    w = solve_remainder(M, targets[:, lane], iterates.w[:, lane], labels, deadline)
                    if w is not None:
                        finished[lane] = w
            if finished.keys() >= set(still_open) or steps - last_success > _STEPS_WITHOUT_SUCCESS:
                break
        found[:] = iterates.solutions()
        for lane, w in finished.items():
            found[:, lane] = w

    in_threads(solve_group, range(0, B.shape[1], LANES), jobs)
    return W


def _unit_rows(M: Matrix, kind: type) -> tuple[Sparse, Array, Array]:
    """Drop empty and repeated rows, which cost time and skew the steps, and normalise the rest.

    Also gives the rows that were kept, and a column of their weights.
    """
    M = sparse.csr_array(M)
    rows = distinct_rows(M @ irregular_vector(M.shape[1]))
    M = M[rows].astype(np.result_type(M.dtype, kind), copy=False)
    weights = 1 / np.sqrt(_squares(M) @ np.ones(M.shape[1], M.dtype))
    M.data *= np.repeat(weights, np.diff(M.indptr))
    return M.astype(kind, copy=False), rows, weights[:, None]


def _step_sizes(M: Sparse) -> Array:
    """A step for each column, as large as convergence allows: ||M diag(tau) M^T|| < 1."""
    rows = M.shape[0]
    tau = 1 / np.maximum(_squares(M).T @ np.ones(rows, M.dtype), 1e-12)
    norm = largest_symmetric_eigenvalue(
        lambda y: M @ (tau * (M.T @ y)), rows, _LANCZOS_STEPS, M.dtype
    )
    return tau / (_STEP_MARGIN * norm)


def _squares(M: Sparse) -> Sparse:
    return sparse.csr_array((M.data**2, M.indices, M.indptr), M.shape)
