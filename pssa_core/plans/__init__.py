"""The plans, which say how large the next block is, what goes into it, and when to stop.

`base.py` has the interface, `registry.py` names each plan, and `loop.py` runs any of them.
"""
