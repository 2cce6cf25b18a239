// The SPARQL editor: Ctrl+Enter runs the query, and the cursor goes to a syntax error.
"use strict";

const editor = document.querySelector("textarea");

editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.form.requestSubmit();
});

if (editor.dataset.line) {
  const before = editor.value.split("\n").slice(0, editor.dataset.line - 1);
  const place = before.reduce((sum, line) => sum + line.length + 1, 0) + (editor.dataset.column - 1);
  editor.focus();
  editor.setSelectionRange(place, place + 1);
}
