"""Rewords for a page what a message says of the command line."""

import re

_FOR_A_PAGE = {
    "; --unlisted adds them": "; “Unlisted”, among the filters, adds them",
    "Add --project with one of": "Choose one of these projects",
    "but --project says": "but the chosen project is",
    "--since is after --until": "“Since” is after “Until”",
    "takes only --since, --until and --project": "can be narrowed only by period and project",
    "give it with --version": "put it in the field for a version",
    " --all lists them.": "",
    "such as --sig": "such as a SIG",
    " --allow-service permits it.": "",
    "; a limit of 0 shows all": "",
    "; try `relgraph show`": "",
    "`contains` gives the whole answer for one": "A change's page gives the whole answer",
    "; `cves` has those": "",
    "given to `build`": "given to a build",
    " `relgraph examples` lists them.": "",
}
_ANY = re.compile("|".join([*map(re.escape, _FOR_A_PAGE), r" `relgraph show \d+` gives the \w+\."]))


def for_page(message: object) -> str:
    return _ANY.sub(lambda found: _FOR_A_PAGE.get(found[0], ""), str(message))
