"""Gives a feed's advisory to the projects that it is about, in their own versions."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from relgraph.graph.lexicon.modules import release_named, repository_of
from relgraph.graph.model.projects import GO
from relgraph.graph.model.records import Advisory, Diagnostic, Project, Record
from relgraph.graph.model.versions import ModuleRange, VersionRange, last_prerelease, preceding

_BINARIES = (
    "apiserver",
    "controller-manager",
    "kubectl",
    "kubelet",
    "kube-proxy",
    "kube-scheduler",
    "client-go",
)


def offer(projects: list[Project], records: Sequence[Record]) -> None:
    """What no project takes is reported under the first, so that `check` shows it."""
    dependencies = {
        p.name: {GO, *(one.module for one in p.dependencies)} if p.dependencies else set()
        for p in projects
    }
    for record in records:
        if isinstance(record, Diagnostic):
            projects[0].diagnostics.append(record)
        elif isinstance(record, Advisory):
            taken = [(p, _adopt(p, record, dependencies[p.name])) for p in projects]
            for project, advisory in taken:
                project.advisories += [advisory] if advisory else []
            if not any(advisory for _, advisory in taken):
                named = [*(span.module for span in record.module_ranges), *record.unversioned]
                modules = ", ".join(dict.fromkeys(named))
                why = f"is about {modules}, which no project here is or depends on"
                projects[0].report(record, "unused-advisory", f"{record.identifier} {why}")


def _adopt(project: Project, offered: Advisory, dependencies: Collection[str]) -> Advisory | None:
    """The advisory as far as it is about the project, or failing that about its dependencies."""
    own = [span for span in offered.module_ranges if repository_of(span.module) == project.name]
    if not own:
        used = [span for span in offered.module_ranges if span.module in dependencies]
        is_named = any(
            one in dependencies or repository_of(one) == project.name for one in offered.unversioned
        )
        return replace(offered, module_ranges=used) if used or is_named else None
    advisory = replace(
        offered, module_ranges=[], affected=[], fixed=[], affected_text=[], components=set()
    )
    for span in own:
        advisory.affected_text.append(_in_words(span))
        if not _add_range(advisory, span):
            message = (
                f"{advisory.identifier}: kept as text only, not read as versions: {_in_words(span)}"
            )
            project.report(advisory, "unread-versions", message)
        if (part := span.module.rpartition("/")[2]) in _BINARIES:
            advisory.components.add(part)
    # One module of a project can be fixed a release before another.
    advisory.fixed = [
        fix
        for fix in advisory.fixed
        if not any((a or fix) <= fix <= (b or fix) for a, b in advisory.affected)
    ]
    return advisory


def _in_words(span: ModuleRange) -> str:
    bounds = ((">=", span.introduced), ("<", span.fixed), ("<=", span.last_affected))
    return (
        f"{span.module} {', '.join(f'{sign} {v}' for sign, v in bounds if v) or 'in all versions'}"
    )


def _add_range(advisory: Advisory, span: ModuleRange) -> bool:
    written = (span.introduced, span.fixed, span.last_affected)
    named = [release_named(span.module, text) for text in written]
    if any(text and not found for text, found in zip(written, named, strict=True)):
        return False
    first, fix, last = (found[1] if found else None for found in named)
    if fix:
        advisory.fixed.append(fix)
        last = preceding(fix)
        if not last or (first and last < first):
            # The range lies within the pre-releases of the fix.
            last = last_prerelease(fix)
    advisory.affected.append(VersionRange(first, last))
    return True
