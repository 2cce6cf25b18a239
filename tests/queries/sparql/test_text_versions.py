import shutil

import pytest
from support import ROOT, history, run

from relgraph.queries.sparql.text_versions import advice_on_versions
from relgraph.queries.sparql.tokens import tokens_of


def test_line_numbers_compare_and_sort_as_lines_do(build):
    built = build(
        history(
            *(
                (f"v{v}.0", "A fix.", 100 + n)
                for n, v in enumerate(["1.3", "1.9", "1.28", "1.100", "2.0"])
            )
        )
    )
    query = (
        "SELECT ?line { [] rg:line ?line ; rg:lineNumber ?n FILTER (?n >= 1028) } ORDER BY DESC(?n)"
    )
    assert built.rows(query) == [("2.0",), ("1.100",), ("1.28",)]
    assert "Note" not in built.run("sparql", query).stderr
    as_text = built.run("sparql", 'SELECT ?line { [] rg:line ?line FILTER(?line >= "1.28") }')
    assert "?line is text" in as_text.stderr and "rg:lineNumber" in as_text.stderr


@pytest.mark.parametrize(
    ("query", "is_as_text"),
    [
        ("SELECT * { [] rg:line ?l } ORDER BY DESC(?l)", True),
        ("select * { [] rg:release/rg:version $v ; rg:text ?t } order by ?t str(?v) limit 3", True),
        ("SELECT (MAX(?l) AS ?last) { [] rg:removedIn ?l }", True),
        ("SELECT (?l AS ?x) { [] rg:inLine ?l } ORDER BY ?x", True),
        ("SELECT * { [] rg:line ?l FILTER (1.28 < ?l) }", True),
        ("SELECT * { [] ?p ?o FILTER (STR(?o) > 'v1.28.3') }", True),
        ("PREFIX r: <urn:relgraph:vocab:> SELECT * { [] r:line ?l } ORDER BY ?l", True),
        ('SELECT * { [] rg:line ?l FILTER (?l = "1.28" || ?l != "1.29") }', False),
        ("SELECT ?l (COUNT(*) AS ?n) { [] rg:line ?l } GROUP BY ?l ORDER BY ?n", False),
        ("SELECT (COUNT(?l) AS ?n) { [] rg:line ?l } ORDER BY ?n", False),
        ('SELECT * { [] rg:line ?l } ORDER BY DESC(xsd:integer(STRAFTER(?l, ".")))', False),
        ("SELECT * { { SELECT ?r { ?r rg:rank ?k } ORDER BY ?k } ?r rg:line ?l }", False),
        ('SELECT * { [] rg:date ?d ; rg:confidence ?c FILTER (?d > "2024-01-01" && ?c > 0.9) }', False),
        ("SELECT * { [] rg:line ?l } # ORDER BY ?l", False),
    ],
)  # fmt: skip
def test_what_orders_versions_as_text(query, is_as_text):
    assert bool(advice_on_versions(tokens_of(query))) == is_as_text


def test_an_older_graph_says_that_it_lacks_the_numbers(tmp_path):
    old = shutil.copytree(ROOT / "tests/fixtures/format-2", tmp_path / "old")
    result = run("sparql", "SELECT ?n { [] rg:lineNumber ?n }", "--graph", old)
    assert "`relgraph build` again" in result.stderr
