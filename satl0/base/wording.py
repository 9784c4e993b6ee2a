"""Numbers in sentences."""


def counted(count: int, plural: str, singular: str | None = None) -> str:
    """Such as "1 clause" or "1,200 clauses". By default the singular is the plural less its s."""
    return f"{count:,} {(singular or plural.removesuffix('s')) if count == 1 else plural}"


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
