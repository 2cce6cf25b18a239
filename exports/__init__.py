"""Pages, reports and file formats."""
