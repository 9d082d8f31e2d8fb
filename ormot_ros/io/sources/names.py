"""The files of a folder, in the order that a person would count them."""

from collections.abc import Collection
from pathlib import Path

from natsort import natsorted


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """List the visible files with these suffixes, in any letter case, with 2 before 10."""
    files = (
        path
        for path in folder.iterdir()
        if path.suffix.lower() in suffixes and not path.name.startswith(".") and not path.is_dir()
    )
    return natsorted(files, key=lambda path: path.name.lower())
