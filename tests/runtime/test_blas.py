import numpy  # noqa: F401  (loads the library)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from satl0.runtime.blas import one_blas_thread


def fewest_threads():
    return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_the_limit_ends_with_the_last_of_two_that_overlap(monkeypatch):
    if not any(pool["user_api"] == "blas" for pool in threadpool_info()):
        pytest.skip("this BLAS can't be limited")
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, user_api="blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert fewest_threads() == 1
        second.__exit__(None, None, None)
        assert fewest_threads() == 2
