"""The JSON of Kubernetes' release-notes generator: one object a note, keyed by PR number.

The version is in the file's name (`release-notes-1.29.0.json`), in its folder's
(`v1.29.0/release-notes.json`, `release-1.29/release-notes-draft.json`) or in `release_version`.
"""

import re
from pathlib import PurePath
from typing import Any

from relgraph.graph.lexicon.mentions import keps_in
from relgraph.graph.lexicon.people import LOGIN
from relgraph.graph.lexicon.sigs import sig_name
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Document, Note, PrLink
from relgraph.graph.model.versions import VERSION_PATTERN, Version, find_version, parse_version
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import lines_of, load_json
from relgraph.graph.support.text import clean, slug

_REPOSITORY = re.compile(r"github\.com/([\w.-]+/[\w.-]+)/pull/", re.ASCII)


def recognise(source: Source) -> int:
    return source.text.count('"pr_number"') or source.text.strip() == "{}"


def read(source: Source) -> Document:
    document = Document(source, default_project=KUBERNETES, supplementary=True)
    content = load_json(source)
    named = _version_in_path(PurePath(source.path))
    records = content.items() if isinstance(content, dict) else enumerate(content)
    key_lines = lines_of(source, r'"(\d+)" ?: ?\{')
    for key, record in records:
        line = key_lines.get(str(key), 1)
        if problem := _problem(record):
            document.report(line, "unread", f"note {clean(str(key))}: {problem}")
        elif record.get("do_not_publish"):
            document.report(line, "unpublished", f"#{record['pr_number']} is marked do_not_publish")
        else:
            version = named or parse_version(str(record.get("release_version")))
            document.notes.append(_note(record, source.name, line, version))
            if version:
                release = document.release(version, 1)
                release.status = "draft" if "draft" in PurePath(source.path).name else None
    if not content:
        document.report(1, "unread", "the file lists no notes")
    return document


def _version_in_path(path: PurePath) -> Version | None:
    folder = path.parent.parent if path.parent.name == "release-notes" else path.parent
    in_folder = re.fullmatch(rf"(?:release-)?({VERSION_PATTERN})", folder.name)
    return find_version(path.name) or (parse_version(in_folder[1]) if in_folder else None)


def _problem(record: object) -> str | None:
    if not isinstance(record, dict):
        return "not an object"
    number = record.get("pr_number")
    if type(number) is not int or not 0 < number < 10**9:
        return "pr_number is not a PR number"
    if not isinstance(record.get("text"), str):
        return "text is missing"
    for key in ("sigs", "kinds", "areas"):
        labels = record.get(key) or []
        if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
            return f"{key} is not a list of names"
    return None


def _note(record: dict[str, Any], file: str, line: int, version: Version | None) -> Note:
    repository = _REPOSITORY.search(str(record.get("pr_url")))
    note = Note(clean(record["text"]).replace("&#35;", "#").strip(), file, line, version)
    note.links = [PrLink(record["pr_number"], repository[1].lower() if repository else None)]
    if re.fullmatch(LOGIN, author := str(record.get("author") or "").lstrip("@")):
        note.authors = [author]
    note.sigs = {sig_name(name) for name in record.get("sigs") or []} - {""}
    note.kinds = {slug(name) for name in record.get("kinds") or []} - {""}
    if "regression" in note.kinds:
        note.kinds.add("bug")
    note.areas = {clean(name) for name in record.get("areas") or []}
    note.action_required = record.get("action_required") is True
    if re.fullmatch(r"[0-9a-f]{7,64}", commit := str(record.get("commit"))):
        note.commits = {commit}
    links = record.get("documentation")
    for link in links if isinstance(links, list) else []:
        if isinstance(link, dict):
            note.keps |= keps_in(str(link.get("url")))
    return note
