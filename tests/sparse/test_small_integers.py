import numpy as np
import pytest
from scipy import sparse

from satl0.sparse.small_integers import as_bytes, column_counts, compressed, exact_product

SHAPES = [(0, 3), (3, 0), (1, 1), (7, 5), (20_001, 48), (600, 2100), (3, 70_000)]


@pytest.mark.parametrize("entry", [0.5, 128, -129, 256, 1e30, np.nan, np.inf])
def test_what_is_no_small_integer_is_not_turned_into_one(entry):
    M = np.ones((3000, 48))
    assert np.array_equal(as_bytes(M), M)
    M[-1, -1] = entry
    assert as_bytes(M) is None
    assert as_bytes(sparse.csr_array(M)) is None


@pytest.mark.parametrize("entry", [1, 127, -128])
@pytest.mark.parametrize("terms", [1, 127, 128, 40_000, 140_000])
def test_products_do_not_overflow(entry, terms):
    M, Y = np.full((1, terms), entry, np.int8), np.full((terms, 1), entry, np.int8)
    assert exact_product(sparse.csr_array(M), Y).tolist() == [[terms * entry**2]]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_non_zeros_are_counted_and_stored(shape, share):
    rng = np.random.default_rng(0)
    M = rng.choice(np.int8([-2, 1]), shape) * (rng.random(shape) < share)
    assert np.array_equal(column_counts(M), np.count_nonzero(M, axis=0))
    stored = compressed(M, np.float32)
    assert np.array_equal(stored.toarray(), M)
    assert stored.nnz == np.count_nonzero(M)
