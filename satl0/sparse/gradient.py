"""The paper's solver: subgradient descent on ||w||_1 in the kernel of M."""

from functools import partial

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.base.deadline import Deadline
from satl0.sparse.operands import with_checked_operands
from satl0.sparse.row_space import solve_whitened, solves

# The paper gives no step rule. Shrinking geometrically converges linearly at a sharp minimum,
# which that of a recoverable sparse solution is. The last step is 2e-6 of the largest entry.
_FIRST_STEP = 0.3
_DECAY = 0.96
_STEPS = 290
_STEPS_BETWEEN_CHECKS = 10


@with_checked_operands
def gradient(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """Start at the least-squares solution. Identical right-hand sides are solved once."""
    samples = np.ascontiguousarray(B.T)
    numbers: dict[bytes, int] = {}
    first = [numbers.setdefault(b.tobytes(), at) for at, b in enumerate(samples)]
    distinct, copies = np.unique(first, return_inverse=True)
    descend = partial(_descend, integral=integral, deadline=deadline)
    return solve_whitened(M, samples[distinct].T, descend, np.float32, deadline)[:, copies]


def _descend(Q: Array, C: Array, integral: bool, deadline: Deadline) -> Array:
    W = C @ Q
    step = _FIRST_STEP * np.abs(W).max(axis=1, keepdims=True)
    for steps in range(1, _STEPS + 1):
        deadline.check()
        signs = np.sign(W)
        W -= step * (signs - signs @ Q.T @ Q)
        step *= _DECAY
        if integral and steps % _STEPS_BETWEEN_CHECKS == 0:
            rounded = np.rint(W)
            if solves(Q, C, rounded).all():
                return rounded
    return W
