"""`relgraph mcp`, through the SDK's own client."""

import asyncio
import json
import os
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters
from support import COMMAND, note, release

from relgraph.queries.catalogue import QUESTIONS

# Arguments with which each question gives rows on the sample.
ASKED = {
    "status": ["prod=v1.29.6 stage=1.30.2"],
    "backports": [126044],
    "contains": ["v1.29.7", 125767],
    "upgrade": ["v1.28.9", "v1.31.2"],
    "search": ["kubelet"],
    "show": [126044],
    "history": ["kubelet"],
    "cves": ["v1.29.6"],
    "regressions": ["v1.31.2"],
    "experts": ["kubelet"],
    "collaborators": ["sig/node"],
    "path": [125767, "kube-proxy"],
    "stats": [],
}


def talk(built, *calls):
    """The tools, and the result of each call."""

    async def session():
        arguments = [*COMMAND[1:], "mcp", "--graph", str(built.folder)]
        server = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            return {tool.name: tool for tool in tools}, [
                await client.call_tool(*one) for one in calls
            ]

    # Playwright keeps a loop running in the main thread.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, session()).result()


def test_every_question_is_a_read_only_tool_with_the_same_answer(sample):
    def named(name):
        names = (one.name for one in QUESTIONS[name].parameters)
        return dict(zip(names, map(str, ASKED.get(name, [])), strict=False))

    tools, results = talk(sample, *((name, named(name)) for name in QUESTIONS))
    assert set(tools) == {*QUESTIONS, "audit", "sparql", "vocabulary"}
    assert all(tool.annotations.read_only_hint for tool in tools.values())
    assert tools["contains"].input_schema["required"] == ["version", "pr"]
    for name, result in zip(QUESTIONS, results, strict=True):
        answer, said = sample.graph.ask(name, **named(name)), result.structured_content
        assert (said["status"], said["headline"]) == (answer.status, answer.headline)
        assert said["total"] == len(answer) and set(answer.notes) <= set(said["notes"])
        assert json.loads(result.content[0].text) == said
    # An assistant may not have the server read a file or ask a cluster.
    assert set(tools["status"].input_schema["properties"]).isdisjoint(
        ("fleet", "cluster", "context")
    )
    assert results[2].structured_content["rows"][0]["evidence"].startswith("listed in v1.29.7")


def test_a_result_is_bounded_and_says_so_and_can_be_paged(build):
    notes = [note(f"Pump {n}: " + "long words " * 300, 70000 + n) for n in range(150)]
    asked = {"since": "1.30"}
    _, (large, later) = talk(
        build(release("v1.30.0", *notes)),
        ("search", asked | {"limit": 200}),
        ("search", asked | {"limit": 2, "offset": 148}),
    )
    said = large.structured_content
    assert len(large.content[0].text) <= 50_000 and said["rows"][0]["text"].endswith("…")
    assert f"rows: {len(said['rows'])} of 150 rows are here" in said["notes"][-1]
    assert [row["prs"] for row in later.structured_content["rows"]] == [[70001], [70000]]


def test_sparql_and_the_vocabulary(sample):
    _, (rows, terms, typo) = talk(
        sample,
        ("sparql", {"query": "SELECT ?n { [] rg:login 'carlory' BIND (1 AS ?n) }"}),
        ("vocabulary", {"words": "cherryPickOf"}),
        ("sparql", {"query": "SELECT * { ?s rg:logn ?n }"}),
    )
    assert rows.structured_content["rows"] == [{"n": 1}]
    assert "rg:cherryPickOf" in [row["term"] for row in terms.structured_content["rows"]]
    assert "Did you mean rg:login?" in typo.structured_content["notes"][-1]


def test_it_reads_no_file_and_refuses_bad_calls_in_words(sample, tmp_path):
    manifest = "apiVersion: batch/v1beta1\nkind: CronJob\n"
    (tmp_path / "job.yaml").write_text(manifest)
    (tmp_path / "q.rq").write_text("ASK {}")
    versions = {"from_version": "1.28", "to_version": "1.30"}
    _, (text, path, *refused) = talk(
        sample,
        ("audit", versions | {"text": manifest}),
        ("audit", versions | {"text": str(tmp_path / "job.yaml")}),
        ("audit", versions | {"paths": str(tmp_path / "job.yaml")}),
        ("sparql", {"query": str(tmp_path / "q.rq")}),
        ("sparql", {"query": "DROP ALL"}),
        ("contains", {"version": "1.29.7"}),
        ("stats", {"limit": -1}),
        ("build", {}),
    )
    assert text.structured_content["rows"][0]["verdict"] == "breaks"
    assert "CronJob" not in path.content[0].text
    assert [result.is_error for result in refused] == [True] * 6
    assert "Give pr" in refused[3].content[0].text
