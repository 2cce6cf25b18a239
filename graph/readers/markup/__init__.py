"""Brings a text into plain markdown, and finds its headings, bullets and paragraphs."""
