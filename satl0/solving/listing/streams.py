"""`satl0.models` and `satl0.covers`: models one at a time, found when they are asked for."""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from typing import Any, Self, TypeVar

from satl0.base.seeds import Seed, as_integer
from satl0.formula.formula import Formula, FormulaLike, as_formula
from satl0.runtime.deadline import Deadline, require_seconds
from satl0.solving.answer import Answer, TrueVariables, literals
from satl0.solving.books import Books
from satl0.solving.counts.count import listing_options
from satl0.solving.counts.result import Count
from satl0.solving.counts.tally import Tally
from satl0.solving.options import Options
from satl0.solving.request import Request
from satl0.solving.steps import stream_models

Item = TypeVar("Item")


class Stream(Iterator[Item]):
    """An iterator over checked models, which says afterwards how the list ended.

    It stops without an error at the time limit. Closing it or dropping it ends its search.
    Bad input is refused when it is made, but it searches only when it is asked for an item.
    """

    def __init__(
        self,
        formula: Formula,
        options: Options,
        deadline: Deadline,
        shape: Callable[[TrueVariables], Item],
        repeatable: bool = False,
    ) -> None:
        self._books = Books()
        warn = self._books.story.append
        self._request = Request(formula, options, deadline, warn, repeatable=repeatable)
        self._items = _items(self._request, self._books, shape)

    def count(self) -> Count:
        """How long the whole list is. It is counted as by `satl0.count`, with a fresh `time`.

        Like the list, it follows a file's projection only with `project="file"`, and never follows
        the file's multiplier.
        """
        request, options = self._request, self._request.options
        counting = listing_options(request.projection, (), options.time, options.jobs)
        return Tally(Request(request.formula, counting, Deadline.after(options.time))).finish()

    def __next__(self) -> Item:
        return next(self._items)

    @property
    def complete(self) -> bool:
        """Whether the iterator has ended because there are no other models."""
        return self._books.best.complete

    @property
    def answer(self) -> Answer:
        """The run so far: its status, first model, times, and why it stopped. It keeps no list."""
        return self._books.answer(self._request)

    def close(self) -> None:
        self._items.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _items(
    request: Request, books: Books, shape: Callable[[TrueVariables], Item]
) -> Generator[Item, None, None]:
    """No method of Stream: that would be a cycle, and a dropped stream would go on searching."""
    with closing(stream_models(request, books)) as batches:
        for batch, _ in batches:
            yield from map(shape, batch)


def models(
    formula: FormulaLike,
    *,
    project: Iterable[int] | str | None = None,
    assume: Iterable[int] = (),
    time: float | None = None,
    seed: Seed = 0,
    method: str | None = None,
    no_cdcl: bool = False,
    no_confirm: bool = False,
    jobs: int | None = None,
) -> Stream[list[int]]:
    """Each model of a formula, as a literal for every variable. PySAT checks each.

    With `project`, the models differ on these variables, and "file" stands for those that the
    formula's file shows. The other keywords are those of `solve`. `time` counts from this call.
    At that limit the iterator ends without an error, so test its `complete` afterwards.

    Models differ on all declared variables, even those in no constraint. With `project`, each still
    has a value for every variable.
    """
    deadline = Deadline.after(require_seconds(time))
    formula = as_formula(formula)
    options = Options(
        models="all",
        project=project,
        assume=assume,
        time=time,
        seed=seed,
        method=method,
        no_cdcl=no_cdcl,
        no_confirm=no_confirm,
        jobs=jobs,
    )
    return Stream(formula, options, deadline, partial(literals, variables=formula.variables))


def covers(
    options: Any,
    *,
    secondary: Iterable[Hashable] = (),
    primary: Iterable[Hashable] | None = None,
    multiplicities: Mapping[Any, int | tuple[int, int | None]] | None = None,
    assume: Iterable[Hashable] = (),
    time: float | None = None,
    seed: Seed = None,
    no_confirm: bool = False,
    jobs: int | None = None,
) -> Stream[list[Hashable]]:
    """Each exact cover, as the names or else the indices of its options. PySAT checks each.

    `options` holds lists of hashable items, or is a dict of such lists by name. It may also be a
    0/1 matrix with an option in each row, whose items are the column numbers from 0.

    A cover has each `primary` item exactly once, and each `secondary` item at most once. By default
    all items that aren't secondary are primary, so one that no option has goes unnoticed. For a
    primary item, `multiplicities` may give another number of times, or a pair of the least and the
    most. A most of None sets no limit. Each option is still chosen at most once.

    Options may share a secondary item if they all give it the same colour, which is any hashable
    value. Write `(item, colour)` or `"item:colour"`. An option that names the item without a colour
    shares it with no other.

    `assume` names options that every cover must hold. `time` counts from this call. At that limit
    the iterator ends without an error, so test its `complete` afterwards.

    A `seed` shuffles the options, so that the first cover varies with it. That is no uniform
    sample, and the next covers tend to resemble the first. The same seed gives the same first
    cover, with the same options, `jobs` and versions of satl0 and PySAT. Without a seed, the first
    cover is that of whichever engine is quickest.

    Special cases:

    - If too few options have a primary item, there is no cover.
    - An option with only secondary items is never chosen, as in Knuth's programs.
    - Two equal options count as two.
    - A pair, or a name with a colon, is read as a colour only if it begins with a secondary item
      and is not itself a listed item.
    - Lists of equal length that hold only 0 and 1 are a matrix if one of them repeats a number, as
      any with three entries does, or if they hold bools. Otherwise their items are 0 and 1.

    These raise InputError:

    - An empty option, or a row of zeros.
    - An item twice in an option, or twice in `primary` and `secondary`.
    - An item that is in neither of those, if `primary` is given.
    - A colour on a primary item. But unless `primary` is given, a pair that begins with a primary
      item that is no string, such as the cell (0, 1) beside the piece 0, is an item of its own.
    - A multiplicity for a secondary item, or for one that is neither in an option nor in `primary`.
    - A name in `assume` that no option has.

    So does input that makes sense in two ways, unless `primary` is given to settle it:

    - Lists of 0 and 1 that are no matrix by the rule above, if `[1, 0]` is among them.
    - Tuples that look like a dict's `items()`, each with a name of its own and a collection.
    - A pair that may be an item or a colour, as the cell (7, 1) beside the secondary piece 7. It is
      refused if two of these signs hold: some item is a pair of the same types; an option has the 7
      without a colour; the two halves are alike, as two numbers, two tuples or two items are.
    """
    from satl0.formula.covering import cover_formula
    from satl0.formula.steering import Shuffled, variables_of

    deadline = Deadline.after(require_seconds(time))
    formula = cover_formula(options, primary, secondary, multiplicities)
    assert formula.names is not None
    chosen = formula.names.chosen
    formula = formula.assuming(variables_of(assume, formula.names))
    number = 0 if seed is None else as_integer(seed)
    if seed is not None:
        shuffled = Shuffled(formula, number)
        formula, chosen = shuffled.formula, shuffled.chosen
    settings = Options(models="all", time=time, seed=number, no_confirm=no_confirm, jobs=jobs)
    return Stream(formula, settings, deadline, chosen, repeatable=seed is not None)
