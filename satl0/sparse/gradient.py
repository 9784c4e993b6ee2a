"""The paper's solver: subgradient descent on ||w||_1 in the kernel of M."""

from functools import partial

import numpy as np

from satl0.base.arrays import Array, Matrix
from satl0.runtime.deadline import Deadline
from satl0.sparse.operands import with_checked_operands
from satl0.sparse.row_space import solve_whitened, solves

# The paper gives no step rule. Here the first step is a share of the largest entry of the
# least-squares solution, and each later one is shorter by a constant factor. That converges
# linearly at a sharp minimum, such as a recoverable sparse solution. The last of STEPS steps is a
# few millionths of that entry.
_FIRST_STEP = 0.3
_DECAY = 0.96
STEPS = 290
_STEPS_BETWEEN_CHECKS = 10


@with_checked_operands
def gradient(M: Matrix, B: Array, integral: bool, deadline: Deadline) -> Array:
    """Start at the least-squares solution. Right-hand sides equal up to sign are solved once."""
    return descend_for(STEPS, M, B, integral, deadline)


def descend_for(
    steps: int, M: Matrix, B: Array, integral: bool, deadline: Deadline, jobs: int = 1
) -> Array:
    """`gradient`, stopped after `steps` steps. The fewer they are, the larger the last one is."""
    samples = np.ascontiguousarray(B.T)
    signs = np.sign(samples[np.arange(len(samples)), (samples != 0).argmax(axis=1)])
    samples = samples * signs[:, None] + 0  # the sum turns -0.0 into 0.0
    numbers: dict[bytes, int] = {}
    first = [numbers.setdefault(b.tobytes(), at) for at, b in enumerate(samples)]
    distinct, copies = np.unique(first, return_inverse=True)
    descend = partial(_descend, steps=steps, integral=integral, deadline=deadline)
    W = solve_whitened(M, samples[distinct].T, descend, np.float32, deadline, jobs).T[copies]
    W *= signs[:, None]
    return W.T


def _descend(Q: Array, C: Array, steps: int, integral: bool, deadline: Deadline) -> Array:
    W = C @ Q
    step = _FIRST_STEP * np.abs(W).max(axis=1, keepdims=True)
    rank, columns = Q.shape
    # Projecting onto the kernel takes a basis of it or of the row space. The smaller is quicker.
    kernel = _kernel_basis(Q) if columns < 2 * rank else None
    for taken in range(1, steps + 1):
        deadline.check()
        signs = np.sign(W)
        if kernel is None:
            signs -= signs @ Q.T @ Q
            signs *= step
            W -= signs
        else:
            W -= (step * (signs @ kernel.T)) @ kernel
        step *= _DECAY
        if integral and taken % _STEPS_BETWEEN_CHECKS == 0:
            rounded = np.rint(W)
            if solves(Q, C, rounded).all():
                return rounded
    return W


def _kernel_basis(Q: Array) -> Array:
    complete = np.linalg.qr(Q.T.astype(np.float64), mode="complete")[0]
    return np.ascontiguousarray(complete[:, len(Q) :].T, Q.dtype)
