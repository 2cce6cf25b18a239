"""Writes an answer in the format that was asked for."""

import json

from relgraph.exports.tabular import plans
from relgraph.exports.tabular.sheets import Sheet, as_data, as_markdown, as_text, whole_answer

ANSWER_FORMATS = ("table", "json", "csv", "markdown", "html", "json-full")
AUDIT_FORMATS = (*ANSWER_FORMATS, "sarif")
REPORT_FORMATS = ("markdown", "html", "json", "csv")
# These hold rows alone, so the headline and the notes have to go elsewhere.
DATA_FORMATS = ("json", "csv")
# A program reads these, so nothing in them is left out to save room.
WHOLE_FORMATS = (*DATA_FORMATS, "json-full")


def write_sheet(sheet: Sheet, form: str, width: int | None = None) -> str:
    """`width` is that of the terminal, if a table goes to one."""
    if form in DATA_FORMATS:
        return as_data(sheet, form)
    if form == "json-full":
        return json.dumps(whole_answer(sheet), indent=2, ensure_ascii=False) + "\n"
    if form == "html":
        from relgraph.exports.html.pages import render

        return render("answer.html", title=sheet.title, sheet=sheet, sample=sheet.sample)
    if plan := sheet.plan:
        is_text = form != "markdown"
        return (
            plans.as_text(sheet, plan.rows, width)
            if is_text
            else plans.as_markdown(sheet, plan.rows)
        )
    return as_markdown(sheet) if form == "markdown" else as_text(sheet, width)
