"""Writes what a git history adds: tags, merged PRs, copies, and the changes with no note."""

from datetime import UTC, date, datetime
from functools import cache

from relgraph.graph.linking.git.joining import Joined, Key
from relgraph.graph.model.commits import Commit, Landing
from relgraph.graph.model.versions import line_name, line_number
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.vocabulary import Iri, iri, release_iri
from relgraph.graph.rdf.warning_triples import write_link


class GitWriter:
    def __init__(self, entries: EntryWriter, joined: Joined) -> None:
        self._entries, self._joined, self._writer = entries, joined, entries.writer
        self._first_releases = cache(self._find_first_releases)

    def write(self) -> None:
        joined, writer = self._joined, self._writer
        writer.add(
            self._entries.home, gitHistory="shallow" if joined.history.is_shallow else "whole"
        )
        self._write_tags()
        for key, landing in joined.unlisted.items():
            origin = self._entries.pr(int(key)) if key.isdecimal() else None
            writer.add(
                self._change(key),
                "Change",
                project=self._entries.home,
                summary=landing.title,
                unlisted=True,
                origin=origin,
                includes=origin if origin and landing.pr != int(key) else None,
            )
        for landing, keys in joined.homes.items():
            self._write_landing(landing, keys)
        for key, copies in joined.copies.items():
            for copy in copies:
                node = self._landing_node(key, copy.commit, copy.reach, "-part" * copy.partial)
                writer.add(
                    node,
                    pullRequest=copy.carrier and self._entries.pr(copy.carrier),
                    onBranch=True,
                    partial=copy.partial or None,
                    evidence=copy.evidence or None,
                )
        for commit in joined.loose:
            for holder in self._first_releases(commit.reach) or [self._entries.home]:
                writer.add(holder, gitCommit=commit.hash)
        for kind, links in (("Revert", joined.reverts), ("Reland", joined.relands)):
            for link in links:
                write_link(self._entries, kind, link, link.target, link.by)

    def _change(self, key: Key) -> Iri:
        return iri("change", self._entries.project, key)

    def _find_first_releases(self, reach: int) -> list[Iri]:
        tags = self._joined.history.first_tags(reach)
        return [release_iri(self._entries.project, tag.version) for tag in tags]

    def _write_tags(self) -> None:
        project, history = self._entries.linked.project, self._joined.history
        for tag in history.tags:
            node = release_iri(project.name, tag.version)
            aside = [commit.hash for commit in tag.aside]
            self._writer.add(node, tag=tag.name, alias=tag.aliases, ownCommit=aside)
            for later in history.next_tags(tag):
                self._writer.add(release_iri(project.name, later.version), follows=node)
            if tag.version not in project.releases:
                self._writer.add(self._entries.home, hasRelease=node)
                self._writer.add(
                    node,
                    "Release",
                    project=self._entries.home,
                    version=str(tag.version),
                    line=line_name(tag.version.line),
                    lineNumber=line_number(tag.version.line),
                    prerelease=tag.version.prerelease,
                    date=date.fromisoformat(tag.date),
                    unlisted=True,
                )

    def _describe(self, node: Iri, commit: Commit, reach: int) -> Iri:
        return self._writer.add(
            node,
            title=commit.message.title,
            mergeCommit=commit.hash,
            merged=datetime.fromtimestamp(commit.time, UTC),
            firstRelease=self._first_releases(reach),
        )

    def _landing_node(self, key: Key, commit: Commit, reach: int, suffix: str = "") -> Iri:
        node = iri("landing", self._entries.project, key, commit.short + suffix)
        self._writer.add(self._change(key), landing=self._writer.add(node, "Landing"))
        return self._describe(node, commit, reach)

    def _write_landing(self, landing: Landing, keys: tuple[Key, ...]) -> None:
        commit, writer = landing.commit, self._writer
        if landing.pr:
            node = self._describe(self._entries.pr(landing.pr), commit, commit.reach)
            for key in keys:
                writer.add(self._change(key), includes=node)
        else:
            node = self._landing_node(landing.key, commit, commit.reach)
        writer.add(
            node,
            fork=commit.message.fork or None,
            cherryPickOf=list(map(self._entries.pr, self._joined.further_origins.get(landing, ()))),
            onBranch=not landing.on_main or None,
            gitCommit=[one.hash for one in self._joined.commits.get(landing, ())],
        )
        if origins := self._joined.origins.get(landing):
            weakest = min(origins, key=lambda origin: origin.confidence)
            writer.add(
                node,
                cherryPickOf=[self._entries.pr(origin.number) for origin in origins],
                method=weakest.method,
                confidence=weakest.confidence,
                evidence="; ".join(dict.fromkeys(origin.evidence for origin in origins)),
            )
