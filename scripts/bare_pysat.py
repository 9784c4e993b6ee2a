"""The least that a user of PySAT would write, for a clean CNF file.

Usage: python scripts/bare_pysat.py SOLVER FILE
"""

import sys

from pysat.solvers import Solver

if __name__ == "__main__":
    solver = Solver(name=sys.argv[1])
    with open(sys.argv[2]) as file:
        for line in file:
            if line[0] not in "cp":
                solver.add_clause(list(map(int, line.split()[:-1])))
    sys.exit(10 if solver.solve() else 20)
