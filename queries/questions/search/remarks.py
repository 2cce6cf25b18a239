"""The notes under the results: what matched nothing, and what a row does not show."""

import re
from collections.abc import Iterable
from itertools import islice

from relgraph.graph.model.versions import parse_version
from relgraph.graph.support.text import excerpt, prose, stem
from relgraph.queries.questions.search.matches import Matcher, is_filler
from relgraph.queries.questions.search.ranking import Hit
from relgraph.queries.questions.search.rows import SearchRow, name_of
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

_MOST_NAMED, _EXPLAINED = 10, 5
# So many letters of a word are the same in all its forms.
_ROOT, _AROUND = 6, 50


def note_absent(session: Session, matcher: Matcher) -> None:
    for text, documents in matcher.quoted.items():
        if not documents:
            outcome = (
                "Its words count one by one" if matcher.typed.is_sentence else "Try it unquoted"
            )
            session.note(f'No note has the phrase "{excerpt(text)}". {outcome}.')
    absent = [one.word for one in matcher.matches.values() if not one.present]
    if absent:
        more = f" and {len(absent) - _MOST_NAMED} more" if absent[_MOST_NAMED:] else ""
        session.note(f"No note here has a word like: {', '.join(absent[:_MOST_NAMED])}{more}.")
    for word, spelling in matcher.spellings.items():
        session.note(f"For '{word}', did you mean '{spelling}'?")


def note_version_among(session: Session, words: list[str]) -> None:
    for word in words if words[1:] else ():
        version = parse_version(word)
        if version and any(version in timeline_of(session, p).known for p in session.projects):
            session.note(
                f"{word} was searched for as a word. To ask what that version has, give it with "
                "--version."
            )
            return


def note_other_texts(
    session: Session, matcher: Matcher, results: Iterable[tuple[SearchRow, Hit]]
) -> None:
    """A row shows one wording, and may have matched by another."""
    for row, hit in islice(results, _EXPLAINED):
        own = (word for word in row.matched if "~" not in word and not is_filler(word))
        shown = " ".join([row.text, *row.components])
        hidden = [word for word in own if not _place_of(word, shown)]
        texts = matcher.index.texts(hit.number) if hidden else []
        places = ((word, _place_of(word, text)) for word in hidden for text in texts)
        for word, found in places:
            if found:
                session.note(f"{name_of(row)} has '{word}' in another text: {_around(found)}")
                break


def _place_of(word: str, text: str) -> re.Match[str] | None:
    letters = re.sub(r"\W", "", word if word[-1].isdigit() else stem(word)[:_ROOT].rstrip("y"))
    return re.search(r"[\W_]?".join(letters), prose(text), re.I)


def _around(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    if len(before) > _AROUND:
        before = re.sub(r"^\S*", "…", before[-_AROUND:])
    if len(after) > _AROUND:
        after = re.sub(r" \S*\Z", " …", after[:_AROUND])
    return f"“{before}{found[0]}{after}”"
