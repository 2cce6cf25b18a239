"""The pages' templates and scripts. Apart from the toolkit, as they are slow to import."""

from relgraph.exports.html.pages import SCRIPTS, asset, environment

__all__ = ["SCRIPTS", "asset", "environment"]
