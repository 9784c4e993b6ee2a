"""Names and times, as the terminal, the page and the CSV all show them."""

import re


def printable(text: str) -> str:
    """Control characters and bytes that aren't UTF-8 become escapes, as in \\n and \\xff."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1].replace("udc", "x") for c in text)


def by_number(name: str) -> tuple[list[str | float], str]:
    """A sort key that reads the numbers in a name: r4.25, r4.3, r10."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", name)
    return [float(part) if place % 2 else part for place, part in enumerate(parts)], name


def seconds_text(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}" if value < 0.1 else f"{value:.2f}"
