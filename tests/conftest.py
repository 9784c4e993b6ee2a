import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    """The folder of outside instances that SATL0_CORPUS names."""
    folder = os.environ.get("SATL0_CORPUS")
    if not folder:
        pytest.skip("set SATL0_CORPUS to a folder of instances")
    return Path(folder).resolve()
