"""A seeded search for each function's worst error.

`proposals` makes starts and moves, `screens` picks the most suspect of thousands of inputs near
each, and `climb` has Arb judge that one, and moves on from the worst so far.
"""
