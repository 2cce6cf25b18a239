"""Shows a page in a notebook."""

from typing import Any


class Page(str):
    """HTML, which a notebook shows in a frame of its own."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        from html import escape

        return (
            '<iframe title="relgraph" sandbox="allow-scripts allow-downloads allow-popups" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{escape(self)}"></iframe>'
        )

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """Otherwise the notebook would keep the whole page a second time, as text."""
        printer.text(f"<an HTML page of {len(self):,} characters>")
