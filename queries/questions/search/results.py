"""Which results a text gives, and the headline over them."""

import re
from contextlib import suppress
from dataclasses import replace

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.storage.word_index import UNLISTED, WARNING
from relgraph.graph.support.text import counted, stem
from relgraph.queries.answers.answer import Answer
from relgraph.queries.questions.search.matches import Matcher
from relgraph.queries.questions.search.ranking import PARTIAL, Hit, matched_words, rank
from relgraph.queries.questions.search.remarks import (
    note_absent,
    note_other_texts,
    note_version_among,
)
from relgraph.queries.questions.search.rows import (
    SearchRow,
    WarningRow,
    newest_first,
    rows_of_pr,
    side_tables,
)
from relgraph.queries.questions.search.typed import Typed, pieces_of, read_typed
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.filters import Selection, note_unlisted
from relgraph.queries.store.matching import matching
from relgraph.queries.store.names import VULNERABILITY, UnknownNameError, find
from relgraph.queries.store.session import Session
from relgraph.queries.store.word_index import unlisted_titles, word_index

_MOST_PARTIAL = 30
# A CVE or known issue with only some of the words is shown if it ranks this high.
_TOP = 10


class TextSearch:
    def __init__(
        self, session: Session, selection: Selection, is_narrowed: bool, unlisted: bool
    ) -> None:
        self._session, self._selection, self._unlisted = session, selection, unlisted
        self._fitting = (
            {*matching(session, selection), *unlisted_titles(session, selection)}
            if is_narrowed
            else None
        )

    def answer(self, text: str, patches: list[Version]) -> Answer[SearchRow]:
        """A PR is no word of its own note, so the text is first read as one."""
        of_pr = rows_of_pr(self._session, text, self._selection.project)
        if own := [row for row in of_pr if self._fits(row.change)]:
            return self._by_pr(own)
        return self._by_words(read_typed(self._as_cve(text)), patches)

    def _fits(self, node: str) -> bool:
        return self._fitting is None or node in self._fitting

    def _as_cve(self, text: str) -> str:
        """A scanner may give a feed's own name for one."""
        if re.fullmatch(rf"(?!cve)(?:{VULNERABILITY})\S+", text.strip(), re.I):
            with suppress(UnknownNameError):
                return find(self._session, text, ["Vulnerability"]).name
        return text

    def _ranked(self, typed: Typed) -> tuple[Matcher, list[Hit]]:
        roots = (stem(max(pieces_of(word), key=len)) for word in typed.words)
        matcher = Matcher(word_index(self._session, roots, self._selection), typed)
        hits = rank(matcher, self._fits)
        if self._unlisted:
            return matcher, hits
        left_out = sum(hit.sort == UNLISTED and hit.tier < PARTIAL for hit in hits)
        note_unlisted(self._session, left_out)
        return matcher, [hit for hit in hits if hit.sort != UNLISTED]

    def _by_pr(self, own: list[SearchRow]) -> Answer[SearchRow]:
        (label,), taken = own[0].matched, {row.change for row in own}
        matcher, hits = self._ranked(read_typed(label))
        naming = [hit for hit in hits if hit.sort != WARNING and hit.node not in taken]
        headline = f"{counted(len(own), 'change')} with the PR {label}{self._selection.aside}."
        headline += f" Then {len(naming)} with that number in the text." * bool(naming)
        return Answer(
            own + self._rows(matcher, self._in_order(naming)), headline, tables=side_tables([])
        )

    def _by_words(self, typed: Typed, patches: list[Version]) -> Answer[SearchRow]:
        for note in typed.notes:
            self._session.note(note)
        if not typed.words:
            return Answer([], "0 changes: there is no word in that.", tables=side_tables([]))
        matcher, hits = self._ranked(typed)
        warnings = {
            (hit.node, hit.project): matched_words(matcher, hit.number)
            for place, hit in enumerate(hits)
            if hit.sort == WARNING and (hit.tier < PARTIAL or place < _TOP)
        }
        hits = [hit for hit in hits if hit.sort != WARNING]
        whole = sum(hit.tier < PARTIAL for hit in hits)
        rows = self._rows(matcher, self._best(hits, patches))
        note_absent(self._session, matcher)
        if not (whole or patches):
            note_version_among(self._session, typed.words)
        headline = f"{counted(whole, 'change')} with all of these words{self._selection.aside}."
        if some := len(rows) - whole:
            best = "the best " if len(hits) > len(rows) else ""
            lead = ("And" if patches else "Then") if whole else "Below:"
            headline += f" {lead} {best}{some} with some of them."
        if not whole and any(len(words) == len(typed.words) for words in warnings.values()):
            headline = f"A CVE or known issue matches. {headline}"
        return Answer(rows, headline, tables=side_tables(self._warning_rows(warnings, patches)))

    def _best(self, hits: list[Hit], patches: list[Version]) -> list[Hit]:
        """All that have every word, and the best of the others."""
        if not patches:
            return self._in_order(hits[: sum(hit.tier < PARTIAL for hit in hits) + _MOST_PARTIAL])
        # Imported late: a plain search needs none of the rules of evidence.
        from relgraph.queries.questions.search.version_ranking import for_version

        ranked = for_version(self._session, hits, patches[0])
        surplus = set([hit for hit in ranked if hit.tier == PARTIAL][_MOST_PARTIAL:])
        return [hit for hit in ranked if hit not in surplus]

    def _in_order(self, hits: list[Hit]) -> list[Hit]:
        """Of two with one score, the newer comes first."""
        by_node = {hit.node: hit for hit in hits}
        newest = (by_node[one.iri] for one in reversed(load_changes(self._session, by_node)))
        return sorted(newest, key=lambda hit: (hit.tier, -hit.score))

    def _rows(self, matcher: Matcher, ranked: list[Hit]) -> list[SearchRow]:
        plain = newest_first(self._session, (hit.node for hit in ranked))
        rows = [
            replace(
                plain[hit.node],
                score=hit.score,
                matched=matched_words(matcher, hit.number),
                all_words=hit.tier < PARTIAL,
            )
            for hit in ranked
        ]
        if not matcher.index.is_partial:
            note_other_texts(self._session, matcher, zip(rows, ranked, strict=True))
        return rows

    def _warning_rows(
        self, found: dict[tuple[Iri, str], list[str]], patches: list[Version]
    ) -> list[WarningRow]:
        if not found:
            return []
        from relgraph.queries.questions.search.warnings import warning_rows

        return warning_rows(self._session, found, patches)
