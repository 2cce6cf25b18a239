"""Replaces a site's files, and only those. A run that fails leaves the old site."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import LOCK, locked, replacing

# It lists the files that the last run wrote.
MARKER = ".relgraph-site.json"
_WORK = ".relgraph-work"
# What a new branch for GitHub Pages has.
_OF_A_HOST = (".git", "CNAME")


@contextmanager
def replacing_site(folder: Path) -> Iterator[Path]:
    """Gives an empty folder to write in. Files that others added, such as CNAME or .git, stay."""
    is_new = not folder.exists()
    try:
        _check(folder)
        with locked(folder):
            work = folder / _WORK
            _undo(folder, work)
            try:
                (work / "new").mkdir(parents=True)
                yield (work / "new").resolve()
                _switch(folder, work)
            finally:
                _undo(folder, work)
    except OSError as error:
        raise RelgraphError(
            f"Cannot write the site in {folder}: {reason(error)}. Any earlier site is unchanged."
        ) from error
    finally:
        if is_new and not (folder / MARKER).exists():
            with suppress(OSError):
                (folder / LOCK).unlink(missing_ok=True)
                folder.rmdir()


def files_in(folder: Path) -> list[str]:
    found = (one for one in folder.rglob("*") if one.is_symlink() or not one.is_dir())
    return sorted(one.relative_to(folder).as_posix() for one in found)


def _check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise RelgraphError(f"{folder} is a file; a site is a folder.")
    names = {one.name for one in folder.iterdir()} if folder.exists() else set()
    if (
        MARKER not in names
        and names - {LOCK, _WORK, *_OF_A_HOST}
        and not (folder / _WORK / "old").exists()
    ):
        raise RelgraphError(
            f"{folder} has files that `relgraph site` did not write. Choose a new or empty folder."
        )
    _written(folder)


def _written(folder: Path) -> set[str]:
    if not (path := folder / MARKER).exists():
        return set()
    try:
        return set(json.loads(path.read_bytes())["files"])
    except (ValueError, KeyError, TypeError) as error:
        raise RelgraphError(
            f"{path} is damaged, so the site's own files cannot be told from others. Remove the "
            "folder, or choose another."
        ) from error


def _switch(folder: Path, work: Path) -> None:
    new, old, earlier = work / "new", work / "old", _written(folder)
    files = files_in(new)
    names = sorted({file.partition("/")[0] for file in (*files, *earlier)} - {"", ".", ".."})
    for name in names:
        _keep_added(folder, name, earlier, new)
    with replacing(new / MARKER) as marker:
        marker.write(json.dumps({"files": files}, indent=0).encode())
    old.mkdir()
    (work / "adds").write_text("\n".join(one.name for one in new.iterdir()), "utf-8")
    for name in (*names, MARKER):
        with suppress(FileNotFoundError):
            (folder / name).rename(old / name)
        with suppress(FileNotFoundError):
            (new / name).rename(folder / name)
    # With this, there is nothing more to undo.
    old.rename(work / "replaced")


def _keep_added(folder: Path, name: str, earlier: set[str], new: Path) -> None:
    top = folder / name
    is_folder = top.is_dir() and not top.is_symlink()
    present = [f"{name}/{one}" for one in files_in(top)] if is_folder else [name]
    for file in (one for one in present if one not in earlier and (folder / one).exists()):
        if (new / file).exists():
            raise RelgraphError(
                f"{folder / file} is in the way, and `relgraph site` did not write it. Move it."
            )
        (new / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / file, new / file, follow_symlinks=False)


def _undo(folder: Path, work: Path) -> None:
    """Takes back a switch that was cut short, even by a kill, and clears the work away."""
    new, old = work / "new", work / "old"
    if old.exists() and (work / "adds").exists():
        for name in (work / "adds").read_text("utf-8").split():
            if not (new / name).exists():
                (folder / name).rename(new / name)
        (work / "adds").unlink()
    for path in list(old.iterdir()) if old.exists() else ():
        path.rename(folder / path.name)
    shutil.rmtree(work, ignore_errors=True)
