"""Find the instance files below a folder.

An instance has a suffix of one of the formats in `table`, with or without that of a compressed
file. Linked folders are followed, and each folder counts once. A note names each unreadable folder,
broken link, and link that leads back above the folder searched. Another note counts the files that
were passed over, apart from manifests, READMEs, licences and hidden files.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

from satl0.base.errors import InputError
from satl0.base.wording import counted
from satl0.formats import manifest
from satl0.formats.table import format_by_suffix, suffixes_in_words

# Files that nobody would expect to be instances, so no note mentions them.
_HOUSEKEEPING = re.compile(rf"\.|{re.escape(manifest.NAME)}$|readme|licen[cs]e", re.I)


def search(top: Path, on_note: Callable[[str], None]) -> list[Path]:
    """The instance files at any depth, in order. `on_note` hears of all that is left out."""
    found, passed_over = [], []
    for file in _walk(top, on_note):
        if format_by_suffix(file.name) and not file.name.startswith("."):
            found.append(file)  # even a broken link, so that it counts as an unreadable instance
        elif not os.path.exists(file):
            on_note(f"the link {file} leads nowhere")
        elif not _HOUSEKEEPING.match(file.name):
            passed_over.append(file)
    if passed_over:
        count = counted(len(passed_over), "files")
        on_note(
            f"passed over {count} in {top} not named {suffixes_in_words()}, "
            f"such as {min(passed_over).relative_to(top)}"
        )
    return sorted(found)


def _walk(top: Path, on_note: Callable[[str], None]) -> Iterator[Path]:
    """Everything but the folders. Each folder is entered once, by its own name if it can be."""
    real_top = Path(os.path.realpath(top))
    entered: set[Path] = set()
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        real = Path(os.path.realpath(folder))
        if real in real_top.parents:
            on_note(f"the link {folder} leads back above {top}, and is not followed")
            continue
        if real in entered:
            continue
        entered.add(real)
        try:
            children = sorted(folder.iterdir())
        except OSError as error:
            if folder == top:
                raise InputError(f"cannot read {top}: {error.strerror}") from None
            on_note(f"cannot search {folder}: {error.strerror}")
            continue
        for child in children:
            if not os.path.isdir(child):
                yield child
            elif os.path.islink(child):
                waiting.append(child)  # after every folder that is reached without this link
            else:
                waiting.appendleft(child)
