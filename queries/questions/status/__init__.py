"""Which patch should this version, or each of a fleet, take?"""
