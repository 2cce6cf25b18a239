"""What knows nothing of releases: errors, files, processes, text, JSON and YAML."""
