"""The commands by what people come to do, each with an example for its help."""

# The few that most people need come first.
TASKS: dict[str, dict[str, str]] = {
    "The main ones": {
        "status": "v1.29.6",
        "contains": "v1.29.7 125767",
        "upgrade": "1.29 1.31",
        "search": "endpoints stale --version v1.29.6",
        "serve": "--port 8080",
    },
    "Get a graph": {
        "demo": "-o relgraph-demo",
        "pull": "https://example.org/notes/",
        "fetch": "--git",
        "build": "etcd-io/etcd=CHANGELOG/",
    },
    "Look into a fix or a version": {
        "backports": "126044",
        "cves": "v1.29.6",
        "regressions": "v1.31.0",
        "show": "124544",
        "history": "SidecarContainers",
    },
    "Prepare an upgrade or a release": {"audit": "1.29 1.31 manifests/", "gaps": "1.29"},
    "See who did what": {
        "report": "sig network --year 2024",
        "experts": "kube-proxy",
        "collaborators": "sig/network",
    },
    "Explore and query": {
        "view": "125767 -o family.html",
        "sparql": "--example top-authors",
        "examples": "--format csv",
        "vocabulary": "--format markdown",
        "path": "125767 sig/storage",
    },
    "Share the graph": {
        "site": "-o public/ --base-url https://example.org/notes/",
        "export": "-o graph.ttl",
        "push": "http://localhost:7878/store",
        "mcp": "--graph relgraph-demo/graph",
    },
    "Check and set up": {"stats": "--table lines", "check": "--code unread", "completion": "bash"},
}
EXAMPLES = {name: f"relgraph {name} {own[name]}" for own in TASKS.values() for name in own}
