"""The peers: what each is called, which package holds it, and what it is given."""

import sys
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Literal

from pysat.solvers import SolverNames

from satl0.base.errors import OptionError

Form = Literal["clauses", "cardinality", "parity", "native", "exact cover"]
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Peer:
    adapter: str  # its file in this folder
    package: str
    form: Form
    takes_seed: bool = False  # if not, the seed shuffles its rows
    threaded: bool = False
    compiles_on_import: bool = False
    variant: str = ""  # which of the package's solvers

    def version(self) -> str:
        try:
            return f"{self.package} {metadata.version(self.package)}"
        except metadata.PackageNotFoundError:
            raise OptionError(
                f"the solver {self.adapter} is not installed; run: pip install {self.package}"
                " (or install satl0 with its `peers` extra)"
            ) from None

    def command(self, path: str, seed: int) -> list[str]:
        driver, adapter = _HERE / "driver.py", _HERE / f"{self.adapter}.py"
        # -P keeps this folder off the path, where an adapter would hide the package of its name.
        return [sys.executable, "-P", str(driver), str(adapter), path, str(seed), self.variant]


_PYSAT = Peer("pysat", "python-sat", "clauses")
_PYSAT_ALIASES = {name: aliases for name, aliases in vars(SolverNames).items() if name[0] != "_"}
# PySAT only wraps pycryptosat, so its names for it lead to the adapter that gives it XORs.
_PYSAT_ALIASES["cryptominisat"] = _PYSAT_ALIASES.pop("cryptosat")
_WITH_CARDINALITY = ("minicard", "gluecard3", "gluecard4")

PEERS = {
    name: replace(
        _PYSAT, variant=aliases[0], form="cardinality" if name in _WITH_CARDINALITY else "clauses"
    )
    for name, aliases in _PYSAT_ALIASES.items()
} | {
    "cpsat": Peer("cpsat", "ortools", "native", takes_seed=True, threaded=True),
    "cryptominisat": Peer("cryptominisat", "pycryptosat", "parity", takes_seed=True),
    "highs": Peer("highs", "highspy", "native", takes_seed=True),
    "xcover": Peer("xcover", "xcover", "exact cover", compiles_on_import=True),
    "miniexact": Peer("miniexact", "miniexact", "exact cover"),
}
# Lingeling's licence forbids commercial use, so it runs only for those who ask for it by name.
OFFERED = [name for name in PEERS if name != "lingeling"]
_FULL_NAMES = {alias: name for name, aliases in _PYSAT_ALIASES.items() for alias in aliases}


def find_peer(name: str) -> Peer | None:
    return PEERS.get(_FULL_NAMES.get(name.lower(), name.lower()))
