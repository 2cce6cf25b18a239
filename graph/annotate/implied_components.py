"""Gives a change whose notes name no component the one that its gates, flags or words imply."""

from collections import Counter, defaultdict

from relgraph.graph.annotate.lifecycles import Documented
from relgraph.graph.annotate.records import AboutChange, Named
from relgraph.graph.lexicon.binaries import BINARIES
from relgraph.graph.lexicon.component_hints import (
    implied_by_labels,
    implied_by_name,
    implied_by_text,
)
from relgraph.graph.lexicon.components import Components
from relgraph.graph.linking.changes import Change
from relgraph.graph.model.lifecycles import API, FLAG, GATE, METRIC
from relgraph.graph.support.text import prose, says_nothing

# A thing is a binary's if this many of the other changes that name it are, and this share of them.
_FEWEST, _SHARE = 2, 0.8
# In a list of many things, no one tells what the change is about.
_MOST_THINGS = 3
_SERVER = "kube-apiserver"
_PROGRAMS = {*BINARIES, "kubeadm", "kubectl", "cloud-controller-manager"}

_Thing = tuple[str, str]


def with_implied_components(
    changes: dict[Change, AboutChange],
    named: dict[str, Named],
    documented: Documented,
    finder: Components,
) -> dict[Change, AboutChange]:
    things = {change: _things(named[about.summary]) for change, about in changes.items()}
    owners = _owners(changes, things, documented)
    found = dict(changes)
    for change, about in changes.items():
        if about.components or says_nothing(about.summary):
            continue
        if implied := _implied(change, about, things[change], owners):
            components = finder.with_ancestors({implied[0]})
            found[change] = about._replace(components=components, component_evidence=implied[1])
    return found


def _things(named: Named) -> list[_Thing]:
    kinds = (GATE, named.gates), (FLAG, named.flags), (METRIC, named.metrics), (API, named.apis)
    return [(kind, name) for kind, names in kinds for name in sorted(names)]


def _owners(
    changes: dict[Change, AboutChange], things: dict[Change, list[_Thing]], documented: Documented
) -> dict[_Thing, tuple[str, str]]:
    """For each thing that belongs to one program, that program and how this is known."""
    programs: dict[_Thing, Counter[str]] = defaultdict(Counter)
    uses: Counter[_Thing] = Counter()
    for change, about in changes.items():
        if about.components and len(things[change]) <= _MOST_THINGS:
            for thing in things[change]:
                uses[thing] += 1
                programs[thing].update(about.components & _PROGRAMS)
    owners = {}
    for thing, counts in programs.items():
        own = [
            name for name, count in counts.items() if count >= max(_FEWEST, _SHARE * uses[thing])
        ]
        if len(own) == 1:
            owners[thing] = own[0], f"which {counts[own[0]]} other notes name with {own[0]}"
    binaries: dict[str, set[str]] = defaultdict(set)
    for kind, name, binary in (one.thing for one in documented.milestones):
        if kind == FLAG and binary:
            binaries[name].add(binary)
    for name, (binary, *others) in binaries.items():
        if not others:
            owners[FLAG, name] = binary, f"which only {binary} has"
    return owners


def _implied(
    change: Change, about: AboutChange, things: list[_Thing], owners: dict[_Thing, tuple[str, str]]
) -> tuple[str, str] | None:
    sigs = change.labels.sigs
    found: dict[str, str] = {}
    for kind, name in things:
        if kind == API:
            found.setdefault(_SERVER, f"it names the API {name}")
        elif (kind, name) in owners:
            owner, reason = owners[kind, name]
            found.setdefault(owner, f"it names the {kind} {name}, {reason}")
        elif component := implied_by_name(name, sigs):
            found.setdefault(component, f"it names the {kind} {name}")
    if len(found) == 1:
        return found.popitem()
    if by_text := implied_by_text(prose(about.summary), sigs):
        return (by_text[0], f"its note speaks of “{by_text[1]}”") if by_text[0] else None
    # The headings of hand-written notes are wider than labels, and so is the PR of a gate.
    is_labelled = change.root.prs and not any(kind == GATE for kind, _ in things)
    if is_labelled and (by_labels := implied_by_labels(sigs, change.labels.areas)):
        sig, _, area = by_labels[1].partition(" ")
        return by_labels[0], f"it is labelled sig/{sig}" + f" and area/{area}" * bool(area)
    return None
