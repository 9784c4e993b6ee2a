"""One run of the search, as the command and `satl0.colour` both make it."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

from satl0.base.errors import OutputError
from satl0.base.files import FilePath, whole_file
from satl0.base.limits import MAX_COLOURS, require_count
from satl0.base.seeds import Seed, as_integer
from satl0.base.status import REASONS, Status, Stop
from satl0.formula.graph import Graph
from satl0.runtime.cores import available_cores
from satl0.runtime.deadline import Deadline
from satl0.solving.answer import PartlyWritten
from satl0.solving.colouring.bounds import Bounds, Lower
from satl0.solving.colouring.result import Colouring
from satl0.solving.options import Options


class Run:
    """Bad options are refused at once. Another thread may `conclude` at any moment."""

    def __init__(
        self,
        colours: int | None,
        *,
        jobs: int | None,
        seed: Seed,
        proof: FilePath | None,
        source: FilePath | None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._started = perf_counter()
        if colours is not None:
            require_count("colours", colours, MAX_COLOURS)
        options = Options(
            jobs=jobs, proof=proof, proof_format=None if proof is None else "certificate"
        )
        options.require_name_of_a_certificate()
        options.require_writable(source)
        self._colours = None if colours is None else int(colours)
        self._seed, self._cores = as_integer(seed), int(jobs or available_cores())
        self._proof, self._pass_on = proof, warn
        self._warnings: list[str] = []
        self._is_read = False
        self.bounds = Bounds(Lower(0))

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    def search(
        self, graph: Graph, deadline: Deadline, watch: Callable[[Bounds], None] = lambda _: None
    ) -> None:
        """`watch` sees the bounds whenever anything in them is new."""
        self._is_read = True
        for warning in graph.warnings:
            self._warn(warning)
        from satl0.solving.colouring.closing_in import close_in  # slow to load

        def report(bounds: Bounds) -> None:
            self.bounds = bounds
            watch(bounds)

        report(
            close_in(
                graph,
                self._colours,
                seed=self._seed,
                deadline=deadline,
                cores=self._cores,
                wants_certificate=self._proof is not None,
                warn=self._warn,
                report=report,
            )
        )

    def conclude(self, bounds: Bounds, stopped: Stop | None = None) -> Colouring:
        """Write the proof, if one was asked for. A failure raises PartlyWritten."""
        result = Colouring.of(bounds, self._colours, self.seconds)
        if stopped and not bounds.settles(self._colours):
            reason = REASONS[stopped] + ("" if self._is_read else " while reading")
            result = replace(result, reason=reason, stopped=stopped)
        try:
            proof = self._write_proof(bounds.lower, result)
        except OutputError as error:
            result = replace(result, warnings=tuple(self._warnings))
            raise PartlyWritten(str(error), result) from error
        return replace(result, proof=proof, warnings=tuple(self._warnings))

    def _write_proof(self, lower: Lower, result: Colouring) -> str | None:
        if self._proof is None:
            return None
        if result.colours is not None and result.status == Status.SAT:
            cause = "the graph can be coloured, so there is nothing to refute"
        elif lower.certificate is not None:
            with whole_file(self._proof) as file:
                file.write(lower.certificate.to_bytes())
            return "certificate"
        elif lower.found_by:
            cause = f"the lower bound is from {lower.found_by}, which gave no certificate"
        else:
            cause = f"a lower bound of {lower.colours} needs no certificate"
        self._warn(f"no proof was written: {cause}")
        return None

    def _warn(self, message: str) -> None:
        self._warnings.append(message)
        self._pass_on(message)
