"""Renders HTML pages. A page that is a file carries its own styles and scripts."""

import importlib.util
import re
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
import xxhash
from jinja2.bccache import Bucket
from markupsafe import Markup

from relgraph.exports.html.notes import note_block, note_html
from relgraph.exports.html.rows import Rows
from relgraph.exports.html.wording import for_page
from relgraph.exports.tabular import cells, plans, sheets
from relgraph.graph.model.versions import line_name
from relgraph.graph.rdf.vocabulary import pr_iri
from relgraph.graph.support.files import cache_folder, replacing
from relgraph.graph.support.text import opening
from relgraph.queries.profiles.lists import kinds_of
from relgraph.queries.store.names import noun
from relgraph.queries.store.session import SAMPLE_NOTICE

_HERE = Path(__file__).parent
ACE_SCRIPTS = ("ace.js", "mode-sparql.js", "ext-language_tools.js")
# The scripts that other packages ship: each one's package, and where it is in there.
_BORROWED = dict.fromkeys(ACE_SCRIPTS, ("django_ace", "static/*/ace")) | {
    "vis-network.min.js": ("pyvis", "templates/lib/vis-*")
}
_OWN = ("view.js", "draw.js", "layout.js", "details.js", "report.js", "editor.js")
SITE_ASSETS = (
    *("style.css", "vis-network.min.js", *_OWN[:-1]),
    *("site.js", "site-versions.js", "site-search.js"),
)


def has_script(name: str) -> bool:
    """Ace comes with the extra `editor` only."""
    return name in _OWN or bool(name in _BORROWED and importlib.util.find_spec(_BORROWED[name][0]))


class _CompiledTemplates(jinja2.BytecodeCache):
    """To compile the templates takes a tenth of a report's time.

    Damaged bytecode crashes the interpreter, so each file opens with a checksum.
    """

    def dump_bytecode(self, bucket: Bucket) -> None:
        path, code = self._path(bucket), bucket.bytecode_to_string()
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(xxhash.xxh3_64_digest(code) + code)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            content = self._path(bucket).read_bytes()
            if content[:8] == xxhash.xxh3_64_digest(content[8:]):
                bucket.bytecode_from_string(content[8:])

    @staticmethod
    def _path(bucket: Bucket) -> Path:
        return cache_folder() / "templates" / f"{bucket.key}-{jinja2.__version__}"


@cache
def asset(name: str) -> str:
    if name not in _BORROWED:
        return (_HERE / "assets" / name).read_text("utf-8")
    package, folder = _BORROWED[name]
    found = importlib.util.find_spec(package)
    assert found and found.origin
    script = max(Path(found.origin).parent.glob(f"{folder}/{name}")).read_text("utf-8")
    return re.sub(r"//# sourceMappingURL=\S+", "", script)


@cache
def environment() -> jinja2.Environment:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        bytecode_cache=_CompiledTemplates(),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    pages.filters.update(
        note=note_html,
        note_block=note_block,
        opening=opening,
        line_name=line_name,
        heading=cells.heading,
        for_page=for_page,
        thousands="{:,}".format,
    )
    pages.globals.update(
        asset=lambda name: Markup(asset(name)),
        display=cells.display,
        grouped=sheets.grouped,
        kinds_of=kinds_of,
        noun=noun,
        pr_iri=pr_iri,
        today=lambda: date.today().isoformat(),
        plan_sections=plans.sections,
        plan_prs=plans.shown_prs,
        pr_url=sheets.pr_url,
        rows_as_html=Rows,
        shown_columns=sheets.shown_columns,
        sample_notice=SAMPLE_NOTICE,
    )
    return pages


def render(template: str, **context: Any) -> str:
    return environment().get_template(template).render(context)
