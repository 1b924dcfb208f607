"""A new selection rule, scored beside the published one on tasks that neither saw.

Usage: python new_rule.py GRID
"""

import sys

import numpy as np
from priorfit import meta

scores = meta.Grid(sys.argv[1]).scores().complete()
even = np.arange(len(scores.names)) % 2 == 0
train, held_out = scores.take(even), scores.take(~even)

# The rule: the least mean share of the pool that beats what the set deploys.
ours = meta.greedy(
    train, 10, lambda losses: -(train.test < losses[..., np.newaxis]).mean(axis=(1, 2))
)

for name, ids in {"mean rank": ours, "published": meta.climb(train, 10)}.items():
    print(name, round(meta.win_rate(held_out, ids).rate, 3))
