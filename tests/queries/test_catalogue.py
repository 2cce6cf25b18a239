import shutil
import subprocess
import sys

from support import ROOT, run, write_files


def test_a_new_module_is_a_question_everywhere(sample, tmp_path):
    """In a copy of the package, as no list has to be edited."""
    for name, source in {
        "": "app",
        "graph": "graph",
        "queries": "queries",
        "exports": "exports",
    }.items():
        shutil.copytree(ROOT / source, tmp_path / "relgraph" / name)
    question = (ROOT / "queries/questions/stats.py").read_text("utf-8")
    write_files(
        tmp_path,
        {"relgraph/queries/questions/census.py": question.replace("def stats(", "def census(")},
    )
    assert "kubernetes/kubernetes" in run("census", "--graph", sample.folder).stdout
    script = "import sys, relgraph; print(relgraph.open(sys.argv[1]).census()[0].newest)"
    assert (
        subprocess.check_output([sys.executable, "-c", script, sample.folder], text=True)
        == "v1.32.1\n"
    )
