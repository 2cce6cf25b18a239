"""Finds the flags that commands and variables give to Kubernetes' binaries."""

import re
from collections.abc import Iterator, Sequence

from relgraph.graph.lexicon.binaries import BINARIES, KUBEADM, binary_called, binary_in
from relgraph.graph.model.lifecycles import FLAG, GATE
from relgraph.queries.audit.inputs.outputs import with_lines
from relgraph.queries.audit.inputs.shell import Script, Word, variables_in
from relgraph.queries.audit.inputs.uses import NEEDED_FILE, UNREAD, Use, flag_uses

# These start the program that follows them, after any options and numbers.
_WRAPPER = re.compile(
    r"exec|sudo|nohup|env|time|timeout|nice|ionice|taskset|nsenter|dumb-init|tini|go-runner"
    r"|kube-log-runner|hyperkube|(?:ba|a|da)?sh|if|then|else|while|until|do|RUN|CMD|ENTRYPOINT|[$#%!({>]|\S+[$#]|\w+:"
)
_OPTION = re.compile(r"-.*|\d\S*|\w+=.*", re.S)
_ENGINES = ("docker", "podman", "nerdctl")
_IMAGE = re.compile(rf"(?:^|/)({'|'.join(BINARIES)})(?:-(?:amd|arm)\d*)?(?:[:@][^/]*)?$")
_FLAG = re.compile(r"--([A-Za-z][\w.-]*)(?:[= ](.*))?", re.S)
# The next word is its value, even if that begins with dashes.
_TAKES_A_SECRET = re.compile(r"--[\w-]{0,80}(?:password|token|secret)")
# How EKS's and k3s' own commands pass flags on.
_PASSED_ON = re.compile(r"--(kube[a-z-]{1,30}?)-(?:extra-args|arg)(?:=(.*))?", re.S)
# What `ps`, `pgrep` and `systemctl status` print just before a command: a time or a process id.
_BEFORE_A_PROCESS = re.compile(r"[^\w\s]{0,4}\d[\d:.-]*")
# These take a binary's name, and flags of their own.
_TAKES_A_NAME = re.compile(
    r"systemctl|journalctl|service|docker|podman|nerdctl|crictl|ctr|kubectl|kubeadm|helm|apt(?:-\w+)?"
    r"|yum|dnf|zypper|snap|apk|dpkg|rpm|mkdir|rm|cp|mv|ln|ls|ch(?:mod|own|con)|install|curl|wget|tar"
    r"|mount|umount|pkill|pgrep|killall|which|go|make|git|aws|gsutil|sha\d+sum|useradd|test|\[+"
)
_SED = re.compile(
    r"(?m)^[ \t]*(?:sudo )?sed .{0,80}?\bs([/|#@])(?:\\.|(?!\1).){0,500}+\1"
    r"(?P<new>(?:\\.|(?!\1).){0,2000}+)\1.*"
)
_ENVIRONMENT_FILE = re.compile(r"(?m)^[ \t]*EnvironmentFile[ \t]*=[ \t]*(/\S+)")
_NAMELESS = ("stdin", "pasted")
_OF_A_SERVICE = re.compile(r"(?i)(?:kube|daemon)_\w+")
_OF_ANYTHING = re.compile(r"(?i)(?:extra_)?(?:args|opts|options|flags)")


def binary_of_image(image: str) -> str | None:
    found = _IMAGE.search(image)
    return found[1] if found else None


def _program(word: str) -> str:
    """Also from a path of Windows, or a variable such as `$KUBELET_BIN`."""
    if variable := re.fullmatch(r"\$\{?(KUBE\w+?)(?:_BIN|_BINARY|_PATH)?\}?", word, re.I):
        return binary_called(variable[1].lower()) or word
    return word.replace("\\", "/").rpartition("/")[2].removesuffix(".exe")


def started_by(words: Sequence[Word]) -> tuple[str, Sequence[Word]] | None:
    """The binary that a command starts, and its arguments."""
    programs = [_program(word.text) for word in words]
    for index, (word, program) in enumerate(zip(words, programs, strict=True)):
        if index and programs[index - 1] == "hyperkube":
            program = binary_called(program) or program
        if _OPTION.fullmatch(word.text):
            continue
        if (binary := program.removesuffix("-wrapper")) in BINARIES:
            return binary, words[index + 1 :]
        if program in _ENGINES and "run" in programs[index : index + 3]:
            return _in_container(words[index + 1 :])
        if not _WRAPPER.fullmatch(program) and not _WRAPPER.fullmatch(word.text):
            return None if _TAKES_A_NAME.fullmatch(program) else _further_on(words, programs)
    return None


def _further_on(words: Sequence[Word], programs: list[str]) -> tuple[str, Sequence[Word]] | None:
    """In a list of processes, or after a wrapper that is not known."""
    for index in range(1, len(words) - 1):
        is_called = "bin/" in words[index].text or not words[index - 1].text.startswith("-")
        is_listed = _BEFORE_A_PROCESS.fullmatch(words[index - 1].text)
        has_flags = words[index + 1].text.startswith("--")
        if programs[index] in BINARIES and (is_listed or (is_called and has_flags)):
            return programs[index], words[index + 1 :]
    return None


def _of_kubeadm(words: list[Word]) -> list[Use]:
    """Its other flags differ from one subcommand to the next, and no reference lists them."""
    is_kubeadm = any(word.text.rpartition("/")[2] == KUBEADM for word in words[:3])
    return [use for use in flags_of(KUBEADM, words) if use.kind == GATE] if is_kubeadm else []


def _in_container(words: Sequence[Word]) -> tuple[str, Sequence[Word]] | None:
    """The options before the image are the engine's own."""
    for index, word in enumerate(words[1:], 1):
        is_value = words[index - 1].text in ("--name", "--entrypoint", "-v", "--volume", "-w")
        is_variable = word.text.startswith("$") and "IMAGE" in word.text
        binary = binary_in(word.text) if is_variable else binary_of_image(word.text)
        if binary and not is_value and not word.text.startswith("-"):
            return binary, words[index + 1 :]
    return None


def flags_of(binary: str, words: Sequence[Word]) -> Iterator[Use]:
    before = ""
    for word, following in zip(words, [*words[1:], Word("", 0)], strict=False):
        is_secret, before = _TAKES_A_SECRET.fullmatch(before), word.text
        if not is_secret and (flag := _FLAG.fullmatch(word.text.strip())):
            value = following if flag[2] is None else word._replace(text=flag[2])
            for use in flag_uses(flag[1], value.text, word.line, binary):
                yield use if use.kind == FLAG else use._replace(line=value.line)


def _passed_on(words: list[Word]) -> Iterator[Use]:
    # Also within quotes, as in INSTALL_K3S_EXEC="server --kubelet-arg=…".
    words = [
        one._replace(text=part)
        for one in words
        for part in (
            one.text.split() if re.search(r"\s--kube[a-z-]+-arg\b", one.text) else [one.text]
        )
    ]
    for word, following in zip(words, [*words[1:], Word("", 0)], strict=False):
        if option := _PASSED_ON.fullmatch(word.text):
            binary, value = binary_in(option[1]), (option[2] or following.text).strip()
        elif word.text.partition("=")[0] == "--extra-config":
            name, _, value = (word.text.partition("=")[2] or following.text).partition(".")
            binary = binary_called(name)
        else:
            continue
        flags = value.split() if value.startswith("-") else [f"--{value}"]
        yield from flags_of(binary, [Word(flag, word.line) for flag in flags]) if binary else ()


def _of_edits(text: str) -> Iterator[Use]:
    """The flags that `sed` puts into a binary's file."""
    for edit, line in with_lines(_SED.finditer(text) if "sed " in text else ()):
        binary, added = binary_in(edit[0].rpartition(" ")[2]) or binary_in(edit[0]), edit["new"]
        flags = [Word(one, line) for one in re.findall(r"--[a-z][\w-]*(?:=[^\s\"'\\]*)?", added)]
        yield from flags_of(binary, flags) if binary else ()


def _of_environment_files(text: str, binaries: set[str]) -> Iterator[Use]:
    """With `-` before its path, a unit can do without the file."""
    for found, line in with_lines(_ENVIRONMENT_FILE.finditer(text) if binaries else ()):
        yield Use(NEEDED_FILE, found[1].rpartition("/")[2], line, min(binaries))


def in_script(text: str, path: str) -> list[Use]:
    """`path` may tell whose flags an unused variable holds."""
    script = Script(text)
    uses = list(_of_edits(text))
    # The binary whose command has each variable, or None for another program.
    takers: dict[str, str | None] = {}
    for words in script.commands:
        binary, arguments = started_by(words) or (None, words)
        uses += flags_of(binary, arguments) if binary else [*_passed_on(words), *_of_kubeadm(words)]
        takers |= {name: binary or takers.get(name) for name in variables_in(words)}
    for name, words in reversed(script.variables):
        takers |= dict.fromkeys(variables_in(words) if takers.get(name) else (), takers.get(name))
    defined = {name for name, _ in script.variables}
    uses += _of_environment_files(
        text, {one for name, one in takers.items() if one and name not in defined}
    )
    owner = _binary_of(path)
    for name, words in script.variables:
        is_ours = _OF_A_SERVICE.fullmatch(name) and name not in takers
        is_open = is_ours or _OF_ANYTHING.fullmatch(name) or ".service" in path
        fallback = owner if is_open and name not in takers else None
        if binary := takers.get(name) or binary_in(name) or fallback:
            uses += flags_of(binary, words)
        elif passed := list(_passed_on(words)):
            uses += passed
        elif is_ours and words and name.upper().startswith("DAEMON"):
            uses.append(_unowned(f"the flags in {name}", words[0].line))
    if script.commands and all(_FLAG.fullmatch(words[0].text) for words in script.commands):
        words = [word for own in script.commands for word in own]
        uses += (
            flags_of(owner, words) if owner else [_unowned("these flags", 1)] * (path in _NAMELESS)
        )
    return sorted(uses, key=lambda use: use.line)


def _unowned(what: str, line: int) -> Use:
    advice = "Give them in a file that is named for it, or after its name"
    return Use(UNREAD, f"nothing tells which binary takes {what}. {advice}", line)


def _binary_of(path: str) -> str | None:
    *folders, name = path.split("/")[-2:]
    unit = "".join(folder for folder in folders if folder.endswith(".service.d"))
    return binary_in(name) or binary_called(name.partition(".")[0]) or binary_in(unit)
