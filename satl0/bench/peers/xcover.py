"""xcover: exact cover by dancing cells. Its variables are the items."""

from xcover import covers


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    options = sections["option"]
    # It fails without options, and overlooks an item that is the only one. So add one of each.
    spare = variables + 1
    cover = next(covers([*options, [spare]], primary=list(range(1, spare + 1)), secondary=[]), None)
    return None if cover is None else [int(index) + 1 for index in cover if index < len(options)]
