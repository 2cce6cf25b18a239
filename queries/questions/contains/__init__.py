"""Is that fix in my version?"""
