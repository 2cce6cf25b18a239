"""Whether a CVE affects a version."""
