"""Turns bytes into text."""

from relgraph.graph.support.errors import NotReleaseNotesError
from relgraph.graph.support.text import clean


def decode(data: bytes, name: str) -> str:
    """Clean text from UTF-8, Windows-1252, or UTF-16 with a byte-order mark."""
    import ftfy

    try:
        text = ftfy.guess_bytes(data)[0].removeprefix("\ufeff")
    except UnicodeError as error:
        raise NotReleaseNotesError(f"{name}: the UTF-16 text is damaged or cut off.") from error
    if "\0" in text:
        raise NotReleaseNotesError(
            f"{name}: this is a binary file, or UTF-16 with no byte-order mark. Save it as UTF-8."
        )
    return clean(text)
