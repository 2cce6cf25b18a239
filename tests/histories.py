"""Makes git histories in GitHub's real layouts. All people and numbers are made up."""

import os
import subprocess
from itertools import count

from support import history, need, note, release, write_files
from werkzeug import Response

KUBERNETES = "kubernetes/kubernetes"
ADDRESS = "test-ann@example.invalid"
IDENTITY = ("-c", "user.name=Test Ann", "-c", f"user.email={ADDRESS}")
# 2024-01-01, at noon.
START, DAY = 1_704_110_400, 86_400


def git(folder, *arguments, **options):
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = [need("git"), "-C", folder, *arguments]
    done = subprocess.run(command, capture_output=True, check=True, env=environment, **options)
    return done.stdout.decode().strip()


class Repo:
    """Each merge or push comes `step` seconds after the one before."""

    def __init__(self, folder, step=DAY):
        self.folder, self.now, self._step = folder, START, step
        self._marks, self._stream, self._tips, self._work = count(1), [], {}, {}
        folder.mkdir(parents=True)
        git(folder, "init", "--quiet", "--bare")
        self._tips["master"] = self._commit("master", "Begin", [])

    def _commit(self, branch, message, parents, written=None):
        mark, content = next(self._marks), message.encode()
        links = "".join(
            f"{word} :{p}\n" for word, p in zip(("from", "merge"), parents, strict=False)
        )
        head = (
            f"commit refs/heads/{branch}\nmark :{mark}\n"
            f"author Test Ann <{ADDRESS}> {written or self.now + mark} +0000\n"
            f"committer Test Bot <{ADDRESS}> {self.now} +0000\ndata {len(content)}\n"
        )
        self._stream.append(head.encode() + content + f"\n{links}\n".encode())
        return mark

    def push(self, message, on="master"):
        """A commit with no merge. With "(#N)" at the end of its subject, it is a squashed PR."""
        self.now += self._step
        self._tips[on] = self._commit(on, message, [self._tips[on]])
        return self._tips[on]

    def merge(self, number, title, on="master", source="work", commits=None, copies=()):
        """`copies` are commits of `work`, which keep their author, date and subject."""
        self.now += self._step
        side, own = self._tips[on], [] if copies else [f"Work on {number}"]
        self._work[number] = [(m, self.now + number + n) for n, m in enumerate(commits or own)]
        for message, written in [*copies, *self._work[number]]:
            side = self._commit(on, message, [side], written)
        message = f"Merge pull request #{number} from Test-Ann/{source}\n\n{title}"
        self._tips[on] = self._commit(on, message, [self._tips[on], side])
        return self._tips[on]

    def work(self, number):
        return self._work[number]

    def pick(self, number, line, *origins):
        source = (
            f"automated-cherry-pick-of-{'-'.join(f'#{n}' for n in origins)}-upstream-release-{line}"
        )
        return self.merge(
            number, f"Automated cherry pick of #{origins[0]}: as before", f"release-{line}", source
        )

    def tag(self, name, on="master"):
        self._stream.append(f"reset refs/tags/{name}\nfrom :{self._tips[on]}\n\n".encode())

    def tag_aside(self, name, message, on="master"):
        mark = self._commit(on, message, [self._tips[on]])
        self._stream.append(f"reset refs/tags/{name}\nfrom :{mark}\n\n".encode())
        return mark

    def cut(self, line):
        self.tag(f"v{line}.0")
        self._tips[f"release-{line}"] = self._tips["master"]

    def patch(self, version):
        branch = f"release-{version[1:].rpartition('.')[0]}"
        self.push(f"Release {version}", branch)
        self.tag(version, branch)

    def merge_back(self, line):
        parents = [self._tips["master"], self._tips[f"release-{line}"]]
        self._tips["master"] = self._commit("master", f"Merge branch 'release-{line}'", parents)

    def save(self, project=KUBERNETES):
        """Gives the argument of --git."""
        tips = (f"reset refs/heads/{name}\nfrom :{mark}\n\n" for name, mark in self._tips.items())
        stream = b"".join(self._stream) + "".join(tips).encode()
        git(self.folder, "fast-import", "--quiet", "--force", "--export-marks=marks", input=stream)
        return f"{project}={self.folder}"

    def hash(self, mark):
        self.save()
        lines = (self.folder / "marks").read_text().splitlines()
        return dict(line.split() for line in lines)[f":{mark}"]


def story(folder):
    """Three lines, of which STORY_NOTES tell a part, and one thing wrongly."""
    repo = Repo(folder)
    repo.merge(70001, "Add a dial")
    repo.cut("1.29")
    repo.merge(70002, "Add a gauge")
    repo.cut("1.30")
    repo.merge(70010, "Mend the pump")
    repo.merge(70020, "Tidy the <b>boiler</b> tests")
    repo.merge(70030, "Speed up the fan")
    repo.merge(70031, 'Revert "Speed up the fan"', source="revert-70030-work")
    repo.merge(70040, "Seal the hatch")
    repo.merge(70050, "Drain the tank")
    repo.pick(70011, "1.30", 70010)
    repo.pick(70051, "1.29", 70050)
    repo.patch("v1.29.1")
    repo.patch("v1.30.1")
    repo.pick(70041, "1.30", 70040)
    repo.merge(
        70060, "Oil the hinge", "release-1.30", copies=repo.work(70020)[:1], commits=["a", "b"]
    )
    repo.patch("v1.30.2")
    repo.patch("v1.29.2")
    repo.tag_aside("v1.31.0-rc.0", "Set the version")
    repo.push("Mend a typo")
    repo.cut("1.31")
    repo.merge(70070, "Paint the door")
    return repo


STORY_NOTES = release(
    "v1.31.0",
    note("Kubelet: fixed a 1.29 regression that stalled the pump.", 70010, sigs="Node"),
    note("The fan is faster.", 70030, sigs="Node"),
    note("Kubelet: the tank drains, which fixes CVE-2030-1001.", 70050, sigs="Node"),
    note("A change that git does not have.", 70099),
) + history(
    "v1.30.2",
    "v1.30.1",
    ("v1.30.0", "There is a gauge.", 70002),
    ("v1.30.0", "The hatch is sealed.", 70040),
    "v1.29.2",
    ("v1.29.1", "Water leaves again.", 70051, "test-bob"),
    ("v1.29.0", "There is a dial.", 70001),
)


def every_git_fact(folder):
    """A history to go beside the sample's notes, with each class and property that git gives."""
    repo = Repo(folder)
    repo.merge(70010, "Mend the pump")
    repo.merge(70020, "Tidy the tests", commits=["One", "Two"])
    repo.push("Mend a typo")
    repo.tag_aside("v1.40.0-rc.0", "Set the version")
    repo.cut("1.40")
    repo.merge(70030, "Speed up the fan", commits=["Blades", "Motor"])
    repo.merge(70031, 'Revert "Speed up the fan"', source="revert-70030-work")
    repo.merge(70040, "Seal the hatch")
    repo.pick(70041, "1.40", 70040)
    repo.merge(
        70060, "Oil the hinge", "release-1.40", copies=repo.work(70030)[:1], commits=["a", "b"]
    )
    repo.patch("v1.40.1")
    repo.cut("1.41")
    repo.push("Begin the next line")
    return repo.save()


def commit(folder, branch, files):
    """To a repository that has files, and that can be served."""
    if not folder.exists():
        folder.mkdir(parents=True)
        git(folder, "init", "--quiet")
        git(folder, "config", "uploadpack.allowFilter", "true")
    git(folder, "symbolic-ref", "HEAD", f"refs/heads/{branch}")
    git(folder, "read-tree", "--empty")
    git(folder, "add", *write_files(folder, files))
    git(folder, *IDENTITY, "commit", "-m", "x")


def serve_git(httpserver, folder, root=None):
    """Serves a repository under its path from `root`, with git's own HTTP program."""
    root = root or folder.parent

    def backend(request):
        variables = {
            "GIT_PROJECT_ROOT": str(root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "PATH_INFO": request.path,
            "QUERY_STRING": request.query_string.decode(),
            "REQUEST_METHOD": request.method,
            "CONTENT_TYPE": request.content_type or "",
            "HTTP_CONTENT_ENCODING": request.content_encoding or "",
        }
        command = [need("git"), "http-backend"]
        done = subprocess.run(
            command, input=request.get_data(), env=os.environ | variables, capture_output=True
        )
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Response(body, headers.pop("Status", "200"), headers)

    for path in ("info/refs", "git-upload-pack"):
        httpserver.expect_request(f"/{folder.relative_to(root)}/{path}").respond_with_handler(
            backend
        )


def fix_that_skips_a_line(folder):
    """#70010 is on the main branch and in v1.29.1, and not in v1.30.1."""
    repo = Repo(folder)
    repo.cut("1.29")
    repo.merge(70001, "Add a dial")
    repo.cut("1.30")
    repo.merge(70010, "Mend the pump")
    repo.pick(70011, "1.29", 70010)
    repo.patch("v1.29.1")
    repo.patch("v1.30.1")
    return repo
