"""xcover: exact cover by dancing cells. Its variables are the items."""

from xcover import covers


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    if not (options := sections["option"]):  # it can't take an empty list
        return None
    cover = next(covers(options, primary=list(range(1, variables + 1)), secondary=[]), None)
    return None if cover is None else [int(option) + 1 for option in cover]
