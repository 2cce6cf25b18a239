"""An audit as front ends show it. It is no part of the catalogue, as it takes files."""

from typing import Any

from relgraph.exports.answers import ANSWER_FORMATS, write_sheet
from relgraph.exports.tabular.sheets import Sheet, sheet_of
from relgraph.queries.questions.answer import Answer

AUDIT_FORMATS = (*ANSWER_FORMATS, "sarif")


def audit_sheet(answer: Answer[Any], table: str | None = None) -> Sheet:
    from relgraph.queries.questions.audit.question import audit

    return sheet_of(audit, answer, None, table)


def audit_page_context(sheet: Sheet) -> dict[str, Any]:
    from relgraph.exports.audits import page_context

    return page_context(sheet)


def write_audit(sheet: Sheet, form: str, width: int | None = None) -> str:
    from relgraph.exports import audits

    if form == "sarif":
        return audits.as_sarif(sheet)
    if form == "table" and sheet.main.group_by:
        return audits.as_text(sheet, width)
    return (
        audits.as_html(sheet)
        if form == "html" and sheet.main.group_by
        else write_sheet(sheet, form, width)
    )
