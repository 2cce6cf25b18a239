"""The only code that reads the graph. Each loader gives named rows, by a query in rq/."""
