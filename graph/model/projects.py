"""The names that a build and a question both give to projects and their histories."""

KUBERNETES = "kubernetes/kubernetes"
# The Go toolchain, as a module.
GO = "go"
# The status of a release of which the input has only a part.
EXCERPT = "excerpt"
# Whether each release follows the one before it in time, or patches are made on branches.
RUNNING, BRANCHES = "running", "branches"


def repository_in(project: str) -> str:
    """A repository's further series of versions are projects of their own: `owner/repo#api`."""
    return project.partition("#")[0]
