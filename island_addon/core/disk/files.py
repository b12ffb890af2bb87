"""Names output files, and writes them whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .staging import staging_folder


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if the block succeeds.

    Any other files written beside it move with it.
    """
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: its folder does not exist")
    with staging_folder(path) as folder:
        temporary = folder / path.name
        yield temporary
        moves = {each: path.with_name(each.name) for each in folder.iterdir()}
        if blocked := [each for each in moves.values() if each.is_dir()]:
            raise IsADirectoryError(f"cannot write {blocked[0]}: it is a folder")
        for written, final in moves.items():
            written.replace(final)


def with_suffix(path: Path, suffixes: tuple[str, ...], purpose: str) -> Path:
    if not path.suffix:
        return path.with_suffix(suffixes[0])
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"{path.name} must end in {' or '.join(suffixes)} for {purpose}")
    return path
