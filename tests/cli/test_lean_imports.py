import subprocess
import sys

PROGRAM = """
import sys
from concurrent.futures import ThreadPoolExecutor
from satl0.cli.lean_imports import defer_rare_imports

defer_rare_imports()
import scipy.sparse
import numpy as np
from numpy import polynomial

assert "numpy.f2py" not in sys.modules
with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(lambda n: np.ma.masked_less([1, 2, 3], n).sum(), range(4))) == [6, 6, 5, 3]
assert polynomial.Polynomial([1, 2])(3) == 7
np.testing.assert_allclose(np.fft.fft([1, 1]), [2, 0])
"""


def test_rare_parts_of_numpy_are_loaded_only_when_they_are_used():
    subprocess.run([sys.executable, "-c", PROGRAM], check=True)
