"""One change in one version, as a row with its evidence."""

from dataclasses import replace

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import pr_iri
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.questions.contains.answer import NO, UNLISTED, UNSURE, YES, ContainsRow
from relgraph.queries.store.changes import SURE, Change, sources
from relgraph.queries.store.commits import FoundCommit
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline


def change_row(
    session: Session,
    sources_say: Evidence,
    change: Change,
    found: Verdict,
    asked: int | None,
    version: Version,
    threshold: float,
) -> ContainsRow:
    row = ContainsRow(
        answer=UNSURE,
        version=str(version),
        evidence="",
        prs=change.prs,
        text=change.text,
        url=change.url,
        project=change.project,
    )
    if found.fallback and not change.unlisted:
        session.note(f"This rests on the notes alone: {found.fallback}.")
    if not found.entry or found.is_disputed:
        in_graph = version in sources_say.timeline.known
        nearest = sources_say.first_release_with(change, version) if in_graph else None
        row = replace(row, nearest=nearest and str(nearest))
    if not found.entry:
        return _absent(session, row, change, found, asked, version)
    if found.uncovered:
        hint = f"it is {found.entry.event}, which that version should have"
        return replace(row, evidence=f"{found.uncovered}; {hint}")
    own = (
        one
        for one in (change.landings if found.entry.commit else change.entries)
        if (one.pr, one.release, one.partial) == (asked, found.entry.release, False)
    )
    entry = found.reland.entry if found.reland else next(own, found.entry)
    text, source = sources(session, [entry.iri])[entry.iri]
    weakest = _weakest_link(change, entry, asked)
    row = replace(
        row,
        release=str(entry.release),
        pr=entry.pr,
        confidence=weakest.confidence if weakest else 1.0,
        source=source,
        text=text,
        url=pr_iri(change.project, entry.pr) if entry.pr else None,
        commit=entry.commit,
    )
    if entry.commit:
        row = replace(row, text=change.text)
    if found.reverts or found.reland:
        return _with_story(
            session,
            replace(row, nearest=_back_in(sources_say, change, found, version)),
            found,
            threshold,
        )
    if found.doubt:
        return replace(row, evidence=found.doubt)
    evidence = entry.event
    if entry.commit and entry.evidence and entry is not weakest:
        evidence += f", {entry.evidence}"
    if weakest:
        evidence += (
            f"; #{weakest.pr}: {weakest.evidence}"
            if weakest.pr != entry.pr
            else f", {weakest.evidence}"
        )
    if weakest and weakest.confidence < threshold:
        return replace(row, evidence=f"{evidence}; that link has confidence {weakest.confidence}")
    if weakest and weakest.confidence < SURE:
        session.note(
            f"The link is inferred (confidence {weakest.confidence}). Open #{weakest.pr} to be "
            "sure."
        )
    if entry.commit:
        return replace(row, answer=YES, evidence=evidence + _and_the_notes(session, change, found))
    if entry.release and not entry.release.on_main and entry.release.line != version.line:
        session.note(
            f"This takes the changelog for one running history, in which later lines follow "
            f"{entry.release}."
        )
    if change.project == KUBERNETES and source.partition(":")[0].endswith(".json"):
        session.note("Only a JSON file lists it, and some JSON files cover the wrong range.")
    return replace(row, answer=YES, evidence=evidence)


def _and_the_notes(session: Session, change: Change, found: Verdict) -> str:
    if change.unlisted:
        return "; it has no note"
    if not found.note or not found.note.release:
        return "; the notes up to this version do not list it"
    if found.note.release.final in change.missing_from:
        session.note(f"{found.note.release.final} leaves out its note, but git shows no revert.")
    return f"; {found.note.event}, {sources(session, [found.note.iri])[found.note.iri][1]}"


def _back_in(evidence: Evidence, change: Change, found: Verdict, version: Version) -> str | None:
    release = evidence.first_release_with(change, version) if found.revert else None
    return release and str(release)


def _with_story(
    session: Session, row: ContainsRow, found: Verdict, threshold: float
) -> ContainsRow:
    row = replace(
        row,
        evidence=found.doubt or found.story,
        reverted_by=found.reverts[0].entry.pr if found.reverts else None,
    )
    if not found.reland or found.doubt:
        return row
    entry, link = found.reland
    confidence = min(row.confidence or 1.0, entry.confidence, link.confidence if link else 1.0)
    row = replace(row, relanded_as=entry.pr, confidence=confidence)
    if confidence < threshold:
        return replace(row, evidence=f"{row.evidence}; that link has confidence {confidence}")
    if confidence < SURE:
        session.note(
            f"The re-land is inferred (confidence {confidence}). Open #{entry.pr} to be sure."
        )
    return replace(row, answer=YES)


def _weakest_link(change: Change, entry: Entry, asked: int | None) -> Entry | None:
    """The least certain step from the PR that was asked for to the one that is listed."""
    if entry.pr == asked:
        return None
    places = (*change.entries, *change.landings)
    steps = [one for one in places if one is entry or (asked and one.pr == asked)]
    links = [step for step in steps if step.role == "backport" and step.pr not in change.origins]
    return min(links, key=lambda step: step.confidence, default=None)


def _absent(
    session: Session,
    row: ContainsRow,
    change: Change,
    found: Verdict,
    asked: int | None,
    version: Version,
) -> ContainsRow:
    if found.uncovered:
        reasons = [found.fallback] if change.unlisted else [found.uncovered, found.fallback]
        return replace(row, evidence=", and ".join(filter(None, reasons)) or found.uncovered)
    if change.only_in_older_lines(version):
        session.note(
            "No note of the main branch lists it. Fixes usually land there first, so this "
            "version may have it under another number or with no note."
        )
    if found.denial:
        landings = sorted(change.landings, key=lambda one: (one.pr != asked, one.role != "origin"))
        return replace(row, answer=NO, evidence=found.denial, source=landings[0].source)
    cherry_picks = ", those of cherry-picks most of all" if change.project == KUBERNETES else ""
    session.note(f"Not listed does not mean not fixed: notes go missing{cherry_picks}.")
    listed = ", ".join(map(str, change.first_releases))
    return replace(row, answer=UNLISTED, evidence=f"it is listed in {listed}")


def loose_commit_row(commit: FoundCommit, version: Version, timeline: Timeline) -> ContainsRow:
    """For a commit that came with no PR, and that nothing cherry-picks or reverts."""
    tags = timeline.tags
    row = ContainsRow(
        answer=UNSURE,
        version=str(version),
        evidence=f"git has no tag for {version}",
        prs=[],
        text="",
        project=commit.project,
        source=f"git commit {commit.hash[:12]}",
    )
    containing = {one for first in commit.first_releases for one in tags.containing(first)}
    containing = set(commit.first_releases) if commit.is_aside else containing
    if version in containing:
        first = min(one for one in commit.first_releases if tags.contains(version, one))
        evidence = f"its tag leads to that commit, which came in {first} with no PR"
        return replace(row, answer=YES, release=str(first), evidence=evidence, commit=commit.hash)
    if version not in tags:
        return row
    if tags.is_shallow:
        return replace(row, evidence="the clone is shallow, so it cannot show what a tag lacks")
    nearest = min((v for v in containing if v > version and timeline.is_published(v)), default=None)
    evidence = "its tag leads to neither that commit nor a cherry-pick of it"
    return replace(row, answer=NO, evidence=evidence, nearest=nearest and str(nearest))
