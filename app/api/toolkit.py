"""The declarations and writers that front ends share. None of them touches a graph."""

from relgraph.exports.answers import ANSWER_FORMATS, DATA_FORMATS, REPORT_FORMATS, write_sheet
from relgraph.exports.tabular.cells import heading
from relgraph.exports.tabular.results import RESULT_FORMATS, short, standard, write_result
from relgraph.exports.tabular.sheets import Sheet, sheet_of, whole_answer
from relgraph.exports.views.budget import DEFAULT_NODES, MOST_NODES
from relgraph.graph.errors import reason
from relgraph.graph.files import output_file
from relgraph.graph.rdf.vocabulary import GRAPH, ONTOLOGY, SHAPES, Iri
from relgraph.graph.text import clean, counted
from relgraph.queries.engine.dataset import AS_WRITTEN, Dataset
from relgraph.queries.engine.results import LimitError, Limits, Result, has_left, stop_if_abandoned
from relgraph.queries.engine.session import SAMPLE_NOTICE
from relgraph.queries.questions.answer import Table
from relgraph.queries.questions.catalogue import QUESTIONS, Lazy
from relgraph.queries.questions.declaration import Question
from relgraph.queries.questions.parameters import Parameter, convert, filter_parameters
from relgraph.queries.records.examples import Example, all_examples, example
from relgraph.queries.records.labels import KINDS
from relgraph.queries.records.matching import KINDS_WITH_CHANGES
from relgraph.queries.records.names import UnknownNameError
from relgraph.queries.records.terms import Term, all_terms

__all__ = [
    "ANSWER_FORMATS",
    "AS_WRITTEN",
    "DATA_FORMATS",
    "DEFAULT_NODES",
    "GRAPH",
    "KINDS",
    "KINDS_WITH_CHANGES",
    "MOST_NODES",
    "ONTOLOGY",
    "QUESTIONS",
    "REPORT_FORMATS",
    "RESULT_FORMATS",
    "SAMPLE_NOTICE",
    "SHAPES",
    "Dataset",
    "Example",
    "Iri",
    "Lazy",
    "LimitError",
    "Limits",
    "Parameter",
    "Question",
    "Result",
    "Sheet",
    "Table",
    "Term",
    "UnknownNameError",
    "all_examples",
    "all_terms",
    "clean",
    "convert",
    "counted",
    "example",
    "filter_parameters",
    "has_left",
    "heading",
    "output_file",
    "reason",
    "sheet_of",
    "short",
    "standard",
    "stop_if_abandoned",
    "whole_answer",
    "write_result",
    "write_sheet",
]
