"""Merges one project's notes and other records, with the same result in any order."""

from collections import defaultdict
from statistics import median

from relgraph.graph.model.lifecycles import LifecycleRecord
from relgraph.graph.model.projects import EXCERPT
from relgraph.graph.model.records import (
    Advisory,
    DependencyChange,
    Diagnostic,
    Document,
    KnownIssue,
    Note,
    PrLink,
    Project,
    Record,
    Release,
    ReleaseDate,
)
from relgraph.graph.model.versions import Version
from relgraph.graph.sources.advisories import offer
from relgraph.graph.sources.projects import credited_repository
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted, words

# Each row of a family repeats all its PRs.
MAX_PRS_OF_A_NOTE = 300


def assemble(
    name: str, documents: list[Document], records: list[Record], release: Version | None
) -> Project:
    """`release` is given to whatever has none."""
    project = Project(name)
    documents = sorted(documents, key=_authority)
    for document in documents:
        project.diagnostics += document.diagnostics
        if release:
            _assume_release(document, release)
    _assign_prs(project, documents)
    primary = [document for document in documents if not document.supplementary]
    _merge_primary(project, primary)
    _merge_supplementary(project, documents[len(primary) :])
    advisories = [record for record in records if isinstance(record, Advisory)]
    offer([project], advisories)
    for record in records:
        _add_record(project, record)
    return project


def _add_record(project: Project, record: Record) -> None:
    match record:
        case ReleaseDate(version, date):
            latest = project.latest_published
            latest[version.line] = max(version, latest.get(version.line, version))
            if version in project.releases:
                project.releases[version].date = date
        case Diagnostic():
            project.diagnostics.append(record)
        case _ if isinstance(record, LifecycleRecord):
            project.lifecycle.append(record)


def _authority(document: Document) -> tuple[bool, bool, bool, str]:
    """Markdown before plain text, published JSON before drafts."""
    statuses = {release.status for release in document.releases.values()}
    incomplete = bool(statuses & {"draft", EXCERPT}) or statuses == {"unreleased"}
    plain = not any(link.repository for note in document.notes for link in note.links)
    return document.supplementary, incomplete, plain, document.source.name


def _assume_release(document: Document, version: Version) -> None:
    notes = [note for note in document.notes if not note.release and not note.unreleased]
    advisories = [advisory for advisory in document.advisories if not advisory.release]
    dependencies = [change for change in document.dependencies if not change.release]
    if (notes or advisories or dependencies) and version not in document.releases:
        whole_file = document.supplementary or document.sections_repeat
        document.release(version, 1).status = None if whole_file else EXCERPT
    for note in notes:
        note.release = version
    for advisory in advisories:
        advisory.release = version
    for issue in document.known_issues:
        issue.release = issue.release or version
    document.dependencies = [
        change._replace(release=change.release or version) for change in document.dependencies
    ]


def _assign_prs(project: Project, documents: list[Document]) -> None:
    undisputed: dict[Version | None, list[int]] = defaultdict(list)
    texts: dict[int, set[str]] = defaultdict(set)
    for document in documents:
        for note in document.notes:
            for link in note.links:
                if link.label is None:
                    undisputed[note.release].append(link.number)
                    texts[link.number].add(note.text)

    def choose(note: Note, link: PrLink) -> int:
        if link.label is None:
            return link.number
        options = (link.number, link.label)
        known = [n for n in options if words(note.text) in map(words, texts[n])]
        typical = median(undisputed[note.release] or [max(options)])
        plausible = [n for n in options if typical / 2 < n < typical * 2]
        chosen = (known or plausible or options)[0]
        message = f"the link says #{link.label} but leads to #{link.number}; read as #{chosen}"
        project.report(note, "label-url", message)
        return chosen

    for document in documents:
        # A repository keeps its notes when it moves to another owner, or is given another name.
        homes = {project.repository, document.project or credited_repository(document) or "/"}
        own = {name.partition("/")[2] for name in homes}
        for note in document.notes:
            note.links = list(dict.fromkeys(note.links))
            if len(note.links) > MAX_PRS_OF_A_NOTE:
                raise RelgraphError(
                    f"{note.file}:{note.line}: the note has {len(note.links):,} PRs; "
                    f"the limit is {MAX_PRS_OF_A_NOTE}."
                )
            ours = [
                link
                for link in note.links
                if not link.repository
                or link.repository in homes | own
                or (not link.is_qualified and link.repository.partition("/")[2] in own)
            ]
            note.prs = tuple(dict.fromkeys(choose(note, link) for link in ours))
            # `tsdb#12` does not say whose that is.
            others = (link for link in note.links if "/" in (link.repository or ""))
            note.links = [link for link in others if link not in ours]


def _merge_primary(project: Project, documents: list[Document]) -> None:
    notes: dict[tuple[object, ...], Note] = {}
    dependencies: dict[tuple[object, ...], DependencyChange] = {}
    issues: dict[tuple[object, ...], KnownIssue] = {}
    for document in documents:
        superseded = {v for v, one in document.releases.items() if _merge_release(project, one)}
        for note in (note for note in document.notes if note.release not in superseded):
            place = note.section if document.sections_repeat else ()
            wording = words(note.text) or note.text
            first = notes.setdefault(
                (note.release, note.unreleased, note.prs, wording, place), note
            )
            if first is not note:
                _merge_repeat(project, first, note)
        for change in document.dependencies:
            first_change = dependencies.setdefault(change[:5], change)
            if first_change is not change and first_change.file == change.file:
                message = f"{change.module} repeats line {first_change.line}"
                project.diagnostics.append(
                    Diagnostic(change.file, change.line, "repeated", message)
                )
        project.advisories += document.advisories
        for issue in document.known_issues:
            issues.setdefault((issue.release, words(issue.text)), issue)
    project.notes = list(notes.values())
    project.known_issues = list(issues.values())
    project.dependencies = list(dependencies.values())


def _merge_release(project: Project, release: Release) -> bool:
    """True for a draft of a release that is out, whose notes then do not count."""
    known = project.releases.setdefault(release.version, release)
    if known is release:
        return False
    if release.status == "unreleased" != known.status and release.is_draft:
        project.report(release, "unread", f"a draft of {release.version}, which is published")
        return True
    if known.status == "unreleased" and not release.status and release.date:
        known.status = None
    known.date, known.since = known.date or release.date, known.since or release.since
    known.aliases |= release.aliases
    known.marked_prerelease |= release.marked_prerelease
    if known.is_blank:
        known.unread, known.is_blank = release.unread, release.is_blank
    return False


def _merge_repeat(project: Project, first: Note, repeat: Note) -> None:
    first.add_labels(repeat)
    first.authors += [login for login in repeat.authors if login not in first.authors]
    first.commits |= repeat.commits
    first.partial &= repeat.partial
    if first.file == repeat.file:
        what = f"the note of #{first.prs[0]}" if first.prs else "the note"
        project.report(repeat, "repeated", f"{what} repeats line {first.line}")


def _merge_supplementary(project: Project, documents: list[Document]) -> None:
    """Some JSON files list the wrong range, so where markdown has a release, they only label."""
    decided = {version for version, known in project.releases.items() if known.status != EXCERPT}
    # A draft of a final whose pre-releases have notes, while it has none, is not out yet.
    awaited = {version.final for version in decided} - decided
    listed: dict[Version | None, set[int]] = defaultdict(set)
    for note in project.notes:
        listed[note.release].update(note.prs)
    for document in documents:
        for version, release in document.releases.items():
            if version in decided:
                _compare(project, document, version, listed[version])
            elif project.releases.setdefault(version, release).status == EXCERPT:
                project.releases[version] = release
            if release.status == "draft" and version in awaited:
                release.status = "unreleased"
    labels: dict[int, list[Note]] = defaultdict(list)
    for note in (note for document in documents for note in document.notes):
        for number in note.prs:
            known_elsewhere = not note.release and any(number in prs for prs in listed.values())
            labels[number].append(note)
            if note.release in decided or number in listed[note.release] or known_elsewhere:
                continue
            listed[note.release].add(number)
            project.notes.append(note)
    for note in project.notes:
        for labelled in labels.get(note.prs[0], ()) if len(note.prs) == 1 else ():
            note.add_labels(labelled)
            if labelled.release == note.release:
                note.commits |= labelled.commits


def _compare(project: Project, document: Document, version: Version, listed: set[int]) -> None:
    in_json = {number for note in document.notes if note.release == version for number in note.prs}
    differences = [
        f"{counted(len(prs), 'PR')} only in the {where} ({_some(prs)})"
        for where, prs in (("JSON", in_json - listed), ("markdown", listed - in_json))
        if prs
    ]
    if differences:
        message = f"{version}: {'; '.join(differences)}. The markdown decides"
        project.report(document.releases[version], "json-differs", message)


def _some(numbers: set[int]) -> str:
    shown = ", ".join(f"#{number}" for number in sorted(numbers)[:3])
    return shown + (", …" if len(numbers) > 3 else "")
