"""The steps of a solve: stored students, then a search, then a new student or more models.

A step is imported where it is used: many files are solved in less time than all would take to load.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from satl0.base.errors import OutOfTime, OutputError
from satl0.base.kernels import is_built
from satl0.base.status import Status, Stop
from satl0.proof.finding import Finding
from satl0.solving.answer import Answer, Batch, Detail, Listed, PartlyWritten
from satl0.solving.books import Books
from satl0.solving.request import Request
from satl0.solving.searching import first_finding, missing_engines, unconfirmed

_MOST_VARIABLES_TO_TEACH = 85_000  # in 1-in-3 form; teaching so many takes about ten seconds
_SLOWDOWN_WITHOUT_KERNEL = 3  # roughly, where the l1 loop runs in NumPy
_TOO_LARGE = "too large to teach in about ten seconds; --method curriculum insists"
_MOST_LITERALS = 2 * 10**8  # in a list that is kept; a few gigabytes, as Python integers
_OVERHEAD_IN_LITERALS = 20  # of each model
_TOO_MANY = "a longer list would not fit in memory; satl0.models yields them one at a time"


def carry_out(request: Request, books: Books) -> Answer:
    """Whatever goes wrong on the way, an answer in hand is not lost."""
    if request.options.models:
        return _with_all_models(request, books)
    with _keeping_the_answer(request, books):
        _first_answer(request, books)
    return books.answer(request)


def stream_models(request: Request, books: Books) -> Generator[Batch, None, None]:
    """Checked models as they are found. The books then say how the list ended."""
    from satl0.solving.listing.batches import list_models

    with _keeping_the_answer(request, books):
        _first_answer(request, books)
        books.keep((yield from list_models(request, books.best)))


@contextmanager
def _keeping_the_answer(request: Request, books: Books) -> Iterator[None]:
    request.options.require_writable()
    try:
        yield
    except OutOfTime:
        books.stop(Stop.TIME_LIMIT)
    except MemoryError:
        books.stop(Stop.MEMORY_LIMIT)
    except OutputError as error:
        answer = replace(books.answer(request), listed=() if request.options.models else None)
        raise PartlyWritten(str(error), answer) from None


def _with_all_models(request: Request, books: Books) -> Answer:
    listed: list[Listed] = []
    most = _MOST_LITERALS // (request.source.variables + _OVERHEAD_IN_LITERALS) + 1
    with closing(stream_models(request, books)) as batches:
        for models, finder in batches:
            if len(listed) >= most:
                books.keep(replace(books.best, reason=_TOO_MANY, stopped=Stop.MEMORY_LIMIT))
                break
            listed += ((model, finder) for model in models)
    return replace(books.answer(request), listed=tuple(listed))


def _first_answer(request: Request, books: Books) -> None:
    options, method = request.options, request.options.only_method
    if method == "l1":
        from satl0.solving.recalling import plain_l1

        books.keep(plain_l1(request))
        return
    if options.students:
        from satl0.solving.recalling import recall

        recalled = books.keep(recall(request))
        if method or recalled.status == Status.SAT:
            return
        books.story.append(f"stored knowledge did not help: {recalled.reason}")

    teaching = method == "curriculum" or options.teaches_by_default
    too_large = teaching and not method and _is_too_large_to_teach(request)
    found = _search(request, books, "witness" if teaching and not too_large else "solve")
    if found.status != Status.SAT or not teaching:
        books.keep(found)
    elif too_large:
        books.keep(replace(found, reason=_TOO_LARGE, stopped=Stop.SIZE_LIMIT))
    else:
        _teach(request, books, found)


def _search(request: Request, books: Books, phase: str) -> Answer:
    """The checked answer of the engines, with its proof and its core if they are wanted."""
    books.story += missing_engines(request.options)
    finding = first_finding(request, phase)
    books.story += (f"seen: {line}" for line in finding.seen)
    if (early := unconfirmed(request, finding)) is not None:
        books.keep(_with_a_core(request, early))  # in case the second opinion is cut short
    answer = _with_proof(request, books, finding, _with_a_core(request, request.checked(finding)))
    if answer.core_members is None:
        return answer
    from satl0.solving.cores.core import smaller_cores

    # The UNSAT is safe, and so is each core, whenever the run ends.
    with closing(smaller_cores(request, books.keep(answer), finding.evidence)) as answers:
        for smaller in answers:
            books.keep(smaller)
    return books.best


def _with_a_core(request: Request, answer: Answer) -> Answer:
    if not (request.options.core and answer.status == Status.UNSAT):
        return answer
    from satl0.solving.cores.core import with_whole_core

    return with_whole_core(request, answer)


def _with_proof(request: Request, books: Books, finding: Finding, answer: Answer) -> Answer:
    if (path := request.options.proof) is None:
        return answer
    if answer.status != Status.UNSAT:
        books.story.append("proof: none written, since nothing was refuted")
        return answer
    from satl0.solving.proving import write_proof

    books.keep(answer)  # safe, whatever becomes of the proof
    return write_proof(request, finding, answer, path)


def _teach(request: Request, books: Books, witness: Answer) -> None:
    from satl0.solving.teaching import teach

    options = request.options
    insists = options.only_method == "curriculum"
    if not insists:
        books.keep(witness)  # it stands in, should the student fail
    line = f"witness: from {witness.found_by}; the teacher needs a model first"
    # A run that insists may end with no answer, and then only this line tells of the witness.
    books.story.append(line if insists else Detail(line))
    taught = teach(request, witness)
    if taught.status == Status.SAT or insists:
        books.keep(taught)
    else:
        # The student's account of its failure, with the witness's model and credit.
        books.keep(
            replace(
                taught,
                status=witness.status,
                true_variables=witness.true_variables,
                found_by=witness.found_by,
                checked_by=witness.checked_by,
                student=None,
            )
        )
    if options.save_student and taught.student and taught.status == Status.SAT:
        taught.student.save(options.save_student)


def _is_too_large_to_teach(request: Request) -> bool:
    from satl0.reduction.one_in_three import estimated_variables

    slowdown = 1 if is_built("satl0.sparse.primal_dual_kernel") else _SLOWDOWN_WITHOUT_KERNEL
    return (
        slowdown * estimated_variables(request.task.structure.with_exactly_one)
        > _MOST_VARIABLES_TO_TEACH
    )
