"""Counts a project's releases, dates and notes without the readers, and how many a build has.

python benchmarks/reading.py OWNER__REPO...
"""

import re
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import relgraph

Place = tuple[str, int]

HEADING = re.compile(r"#+ (?:Release notes for )?\[?v?\d+\.\d+(?!.*\b(?:API|support)\b)")
DAY = re.compile(r"\d{4}\W\d\d?\W\d|\d\d?\.\d\d\.\d\d|\w+ \d\d?, ?\d{4}|\d \w+,? \d{4}")
# A dependency line, a pointer to a release, a line of contents, a placeholder, a sublist's label.
NO_NOTE = re.compile(
    r"[\w.-]+\.\S+: \[?(v\d|[0-9a-f]{7})|\[v\d\S+/releases/tag/|\[[^]]*\]\(#\S*\)$"
    r"|(\*\*\w+\*\*: )?(None|TODO|N/A)\b|(\w+ ){0,3}\w+:?$(?<=:)"
)
ASIDE = re.compile(r"(?i)Overview|version support|Contributors|Brought to you")


class Count(NamedTuple):
    read: int
    present: int

    def __str__(self) -> str:
        return f"{self.read:,} of {self.present:,}" if self.present else "none"


def in_files(folder: Path) -> tuple[set[Place], set[Place], set[Place]]:
    """The lines of releases, of those that have a date, and of notes.

    A note is a bullet at the margin, outside code, that repeats no earlier one under its headings.
    """
    releases, dated, notes = set(), set(), set()
    for path in folder.iterdir():
        lines = path.read_text("utf-8").split("\n")
        is_one_release = re.search(r"\d\.\d+\.\d|-\d{3}\.", path.name)
        if is_one_release:
            releases.add((path.name, 1))
            dated.update((path.name, 1) for line in lines[:12] if line.startswith("date"))
        seen, release, heading, in_code = set(), "", "", False
        for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
            in_code ^= line.startswith("```") and line.count("```") == 1
            is_underlined = below.startswith(("===", "---")) and bool(line)
            heading = line if line.startswith("#") or is_underlined else heading
            if HEADING.match(line) or (is_underlined and re.match(r"\d", line)):
                in_code = False
                release = re.search(r"\d[\w.-]*(/v[\w.-]*)?", line)[0]
                if not is_one_release and release not in seen:
                    seen.add(release)
                    releases.add((path.name, number))
                    after = re.sub(r"\(http\S+\)|^\S* ?\S*\d\.\d\S*", "", line)
                    if DAY.search(after) and not re.search("TB[CD]", after):
                        dated.add((path.name, number))
            bullet = re.match(r" ?[-*] +(\S.*)", line.rstrip())
            is_aside = in_code or ASIDE.search(heading) or (release, heading, line) in seen
            is_label = len(line.split()) < 5 and "#" not in line and re.match(r" {2,}[-*] ", below)
            if bullet and not (is_aside or is_label or NO_NOTE.match(bullet[1])):
                seen.add((release, heading, line))
                notes.add((path.name, number))
    return releases, dated, notes


def counts(folder: Path) -> list[Count]:
    """Releases, dates and notes."""
    patterns = ("a rg:Release", "a rg:Release ; rg:date []", "a rg:Entry")
    with tempfile.TemporaryDirectory() as scratch:
        relgraph.build(f"{folder.name.replace('__', '/')}={folder}", scratch)
        graph = relgraph.open(scratch)
        found = []
        for pattern, present in zip(patterns, in_files(folder), strict=True):
            rows = graph.sparql(
                f"SELECT ?f ?l {{ [] {pattern} ; rg:sourceFile ?f ; rg:sourceLine ?l }}"
            )
            assert isinstance(rows, list)
            read = present & {(row["f"], row["l"]) for row in rows}
            if "-v" in sys.argv:
                print(*sorted(present - read)[:12])
            found.append(Count(len(read), len(present)))
    return found


if __name__ == "__main__":
    for path in (Path(name) for name in sys.argv[1:] if name != "-v"):
        print("|", " | ".join(map(str, [path.name.partition("__")[2], *counts(path)])), "|")
