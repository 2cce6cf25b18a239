"""The decisions that commands share. Each is made here, and nowhere else.

Does a version contain a change? containment.py, and losses.py for how sure its absence is.
Does a CVE or regression affect it? cves.py and regressions.py.
What stops working in it? lifecycles/.
Which release should it move to? target.py.
"""
