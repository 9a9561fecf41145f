"""The example in docs/method.md of commit 8bee6f9, word for word."""

import numpy as np

from pssa_core.plan import Stage
from pssa_core.prefilters import hits
from pssa_core.prefilters.dictionary import DictionaryFilter
from pssa_core.readers.dictionary import builtin_dictionary
from pssa_core.sampling import draw_block
from pssa_core.stopping import stopping_check
from pssa_core.text import normalize

posts = ["値段が高い", "駅に着いた", "店員が親切", "雨が降った"]
domains = ["shop", "station", "shop", "station"]

passed = hits(DictionaryFilter(builtin_dictionary()), [normalize(post) for post in posts])
draw = draw_block(passed, domains, Stage(size=3, hit_weight=2, miss_weight=1), np.random.default_rng(0))
print([(posts[pick.position], pick.stratum) for pick in draw.picks])

print(stopping_check(1608, 6664, target=0.5, stages_left=0, posts_left=1))  # stages_used_up
