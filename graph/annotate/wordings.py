"""What a project's texts say, whichever notes have them. It can be read while those are linked."""

from collections import ChainMap

from relgraph.graph.annotate.lifecycles import Documented
from relgraph.graph.annotate.records import Named, TextFacts
from relgraph.graph.lexicon.api_versions import KnownApis
from relgraph.graph.lexicon.bumps import bump_in, mere_bump
from relgraph.graph.lexicon.components import Components
from relgraph.graph.lexicon.cves import aliases_in, cves_addressed, vulnerabilities_in
from relgraph.graph.lexicon.defaults import changed_defaults_in
from relgraph.graph.lexicon.gates import gates_in, learn_gates
from relgraph.graph.lexicon.mentions import flags_in, keps_in, metrics_in, references_in
from relgraph.graph.lexicon.regressions import regression_in
from relgraph.graph.lexicon.removals import removals_in
from relgraph.graph.model.lifecycles import API, GATE, METRIC
from relgraph.graph.model.projects import GO
from relgraph.graph.support.text import prose


class Wordings(dict[str, TextFacts]):
    """Each text is read once, however often it is listed."""

    def __init__(self, finder: Components, documented: Documented, aliases: dict[str, str]) -> None:
        """`aliases` has the name that the feeds use for each other id of a vulnerability."""
        self._finder, self._aliases = finder, aliases
        self._gates, self._metrics = documented.names(GATE), documented.names(METRIC)
        self.apis = KnownApis(documented.names(API))

    def read(self, texts: list[str]) -> "Wordings":
        """A name that one text calls a gate, a metric or a CVE is then known in all."""
        plain = list(map(prose, texts))
        self._gates |= learn_gates(plain)
        self._metrics.update(*map(metrics_in, plain))
        self._aliases = dict(ChainMap(self._aliases, *filter(None, map(aliases_in, sorted(texts)))))
        self.update({text: self._facts(text) for text in texts})
        return self

    def __missing__(self, text: str) -> TextFacts:
        """A summary can join several notes."""
        return self._facts(text)

    def _known_as(self, names: set[str]) -> set[str]:
        return {self._aliases.get(name, name) for name in names}

    def _facts(self, text: str) -> TextFacts:
        plain = prose(text)
        bump = bump_in(plain) if "go" in text[:120].lower() else None
        named = Named(
            self._known_as(vulnerabilities_in(text)),
            gates_in(plain, self._gates),
            flags_in(plain),
            metrics_in(plain, self._metrics),
            bump.version if bump and bump.subject == GO else None,
            regression_in(text),
            self.apis.named_in(plain),
            aliases_in(text),
        )
        return TextFacts(
            named,
            self._finder.in_text(text),
            removals_in(text, self._gates),
            changed_defaults_in(plain, self._gates),
            keps_in(text),
            self._known_as(cves_addressed(text)),
            mere_bump(plain),
            references_in(text),
        )
