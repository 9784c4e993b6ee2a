"""xcover: exact cover by dancing cells. Here `variables` is the number of primary items.

xcover compiles its code when it is first imported, so the harness imports it once, untimed.
"""

from xcover import covers


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    options = sections["option"]
    secondary = sorted({item for option in options for item in option if item > variables})
    # xcover fails on a problem without options, and overlooks the item of a problem that has only
    # one. So a spare item is added, with an option that covers it.
    spare = max(secondary, default=variables) + 1
    primary = [*range(1, variables + 1), spare]
    if "colours" in sections:  # then it wants text, as in "item:colour"
        written = [
            [
                f"{item}:{colour}" if colour else str(item)
                for item, colour in zip(*pair, strict=True)
            ]
            for pair in zip(options, sections["colours"], strict=True)
        ]
        names = list(map(str, primary)), list(map(str, secondary))
        search = covers([*written, [str(spare)]], *names, colored=True)
    else:
        search = covers([*options, [spare]], primary=primary, secondary=secondary)
    cover = next(search, None)
    return None if cover is None else [int(index) + 1 for index in cover if index < len(options)]
