// The SPARQL editor: the form's text area, with Ace in its place if that is installed.
"use strict";

const field = document.querySelector("textarea");
const fault = field.dataset.line && { row: field.dataset.line - 1, column: field.dataset.column - 1 };

function usePlainText() {
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
  });
  if (!fault) return;
  const place = field.value.split("\n").slice(0, fault.row).reduce((sum, line) => sum + line.length + 1, fault.column);
  field.setSelectionRange(place, place);
  field.focus();
}

function useAce() {
  const known = JSON.parse(document.getElementById("completions").textContent);
  const frame = Object.assign(document.createElement("div"), { id: "ace" });
  field.after(frame);
  const editor = ace.edit(frame, {
    value: field.value, mode: "ace/mode/sparql", wrap: true, tabSize: 2, showPrintMargin: false,
    showFoldWidgets: false, highlightActiveLine: false, behavioursEnabled: false, textInputAriaLabel: "Query",
    placeholder: field.placeholder,
  });
  editor.textInput.getElement().ariaLabel = "Query";
  field.hidden = true;
  editor.on("change", () => (field.value = editor.getValue()));

  // Tab leaves the editor, as it leaves any other field.
  editor.commands.removeCommands(["indent", "outdent"]);
  editor.commands.addCommand({ name: "run", bindKey: { win: "Ctrl-Enter", mac: "Cmd-Enter|Ctrl-Enter" }, exec: () => field.form.requestSubmit() });

  const completer = {
    identifierRegexps: [/[\w:?]/],
    getCompletions(_, session, place, typed, give) {
      const variables = [...new Set(session.getValue().match(/\?\w+/g))].filter((name) => name !== typed);
      const options = [
        ...known.terms.map(([value, meta, docText]) => ({ value, meta, docText })),
        ...[...variables, ...known.keywords].map((value) => ({ value })),
      ];
      give(null, options.filter(({ value }) => value.toLowerCase().startsWith(typed.toLowerCase())));
    },
  };
  editor.setOptions({ enableBasicAutocompletion: [completer] });
  // Unasked, it offers only terms: elsewhere, Enter should end the line.
  editor.commands.on("afterExec", ({ command }) => {
    const { row, column } = editor.getCursorPosition();
    const isTerm = /(?<![\w:])rg:\w*$/.test(editor.session.getLine(row).slice(0, column));
    if (command.name === "insertstring" && isTerm && !editor.completer?.activated) editor.execCommand("startAutocomplete");
  });

  if (fault) {
    const { row, column } = fault;
    editor.session.setAnnotations([{ row, type: "error", text: document.querySelector(".error").textContent.split("\n")[0] }]);
    editor.moveCursorTo(row, column);
    editor.clearSelection();
    editor.focus();
  }
}

if (window.ace) useAce();
else usePlainText();
