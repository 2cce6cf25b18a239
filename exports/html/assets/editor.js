// The SPARQL editor: the form's text area, with Ace in its place if that is installed.
"use strict";

const field = document.querySelector("textarea");
const fault = field.dataset.line && { row: field.dataset.line - 1, column: field.dataset.column - 1 };

// Back may bring the page as it was left, with the next query typed in, over this one's rows.
const onReturn = (reset) => addEventListener("pageshow", (event) => event.persisted && reset());

function usePlainText() {
  onReturn(() => field.form.reset());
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
  const terms = new Set(known.terms.map(([term]) => term));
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
      // Where rg:Cha is typed, rg:change is no offer. Case counts as long as something fits.
      const isExact = options.some(({ value }) => value.startsWith(typed));
      const spelled = isExact ? (text) => text : (text) => text.toLowerCase();
      give(null, options.filter(({ value }) => spelled(value).startsWith(spelled(typed))));
    },
  };
  editor.setOptions({ enableBasicAutocompletion: [completer] });
  // Unasked, it offers only to finish a term: elsewhere, Enter should end the line.
  editor.commands.on("afterExec", ({ command }) => {
    if (!["insertstring", "backspace", "del"].includes(command.name)) return;
    const { row, column } = editor.getCursorPosition();
    const line = editor.session.getLine(row);
    const typed = line.slice(0, column).match(/(?<![\w:])rg:\w*$/)?.[0];
    if (typed && (terms.has(typed) || /^\w/.test(line.slice(column)))) editor.completer?.detach();
    // Left to itself, Ace narrows an open list without regard to case.
    else if (typed && editor.completer?.activated) editor.completer.updateCompletions(false);
    else if (typed && command.name === "insertstring") {
      const popup = ace.require("ace/autocomplete").Autocomplete.for(editor);
      popup.autoInsert = false;
      popup.showPopup(editor);
    }
  });
  onReturn(() => editor.getValue() === field.defaultValue || editor.setValue(field.defaultValue, 1));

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
