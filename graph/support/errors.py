"""The errors that relgraph raises on purpose. Their messages are written for the user."""


class RelgraphError(Exception):
    """Something the user can put right: bad input, an unknown name, a missing graph."""


class NotReleaseNotesError(RelgraphError):
    """A file holds no release notes. Fatal when it was named, skipped when found in a folder."""


def reason(error: OSError) -> str:
    """The cause of a system error, without Python's errno prefix."""
    return error.strerror or str(error)
