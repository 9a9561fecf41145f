"""The dashboard's figures, counted from the exported answers without any of the product's code."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from scipy.stats import binomtest

OTHER = "その他"
STRATA = {"hit": "該当", "unsure": "境界付近", "miss": "非該当"}


@dataclass
class Post:
    id: str
    block: int | None
    stratum: str
    domain: str
    answers: list[list[str]]

    @property
    def lead(self):
        """Of the answers in the rare class over the others."""
        return sum(-1 if answer == [OTHER] else 1 for answer in self.answers)

    @property
    def winners(self):
        return [answer for answer in self.answers if (answer != [OTHER]) == (self.lead > 0)]

    @property
    def labels(self):
        chosen = Counter(name for answer in self.winners for name in answer)
        return {name for name, count in chosen.items() if 2 * count >= len(self.winners)} or set(chosen)

    @property
    def standing(self):
        if self.lead == 0:
            return "保留"
        has_a_majority = all(
            2 * sum(name in answer for answer in self.winners) > len(self.winners) for name in self.labels
        )
        is_agreed = abs(self.lead) >= 2 and has_a_majority and self.labels in map(set, self.winners)
        return "確定" if is_agreed else "判断割れ"


def posts_of(answers, domains):
    posts = {}
    for row in answers:
        new = Post(row["id"], row["block"], row["stratum"], domains[row["id"]], [])
        if row["counted"]:
            posts.setdefault(row["id"], new).answers.append(row["labels"])
    return list(posts.values())


def positives(posts):
    return sum(post.lead > 0 for post in posts)


def percent(posts):
    return f"{positives(posts) / len(posts):.1%}" if posts else "–"


def share(count, total):
    return [f"{count / total:.1%}", f"{count:,} / {total:,}"]


def shares_by(posts, name_of):
    groups = defaultdict(list)
    for post in posts:
        groups[name_of(post)].append(post)
    return {name: share(positives(own), len(own)) for name, own in groups.items()}


def interval(low, high, style):
    return f"95%信頼区間：{low:{style}}〜{high:{style}}"


def recount(posts, pool, label_names):
    """The rows of each of the dashboard's tables, by the id of its element."""
    labelled = [post for post in posts if post.lead and post.block]
    standings = Counter(post.standing for post in posts)
    return {
        "counts": {name: [f"{standings[name]:,}"] for name in ("確定", "判断割れ", "保留", "残り")},
        "strata": shares_by(labelled, lambda post: STRATA[post.stratum]),
        "domains": shares_by(labelled, lambda post: post.domain or "（ドメインなし）"),
        "label-shares": {
            name: share(sum(name in post.labels for post in labelled), len(labelled)) for name in label_names
        },
        "outlook": outlook([post for post in posts if not post.block], labelled, pool),
    }


def possible(shares, known, posts):
    """The shares, moved to what the labels of the `known` posts allow."""
    least, most = positives(known) / posts, (positives(known) + posts - len(known)) / posts
    return [min(max(share, least), most) for share in shares]


def outlook(whole_sample, labelled, pool):
    sample, sample_size = [post for post in whole_sample if post.lead], len(whole_sample)
    estimates = [positives(sample) / len(sample), *binomtest(positives(sample), len(sample)).proportion_ci()]
    prevalence, low, high = possible(estimates, sample + labelled, pool)
    at_random, at_worst, at_best = possible(estimates, labelled, pool - sample_size)
    found = positives(labelled)
    gains = [found / len(labelled) / rate for rate in (at_random, at_best, at_worst)]
    saved = [round(min(pool, found / rate)) - len(labelled) for rate in (at_random, at_best, at_worst)]
    return {
        "投稿全体の意見率": [f"{prevalence:.1%}", interval(low, high, ".1%")],
        "無作為抽出との比": [f"× {gains[0]:.1f}", interval(*gains[1:], ".1f")],
        "節約できたラベル": [f"{saved[0]:,}", interval(*saved[1:], ",")],
    }


def block_rows(posts, strata):
    """The posts of each of the `strata`, the block's ratio, and the ratio so far."""
    rows = {}
    for number in sorted({post.block for post in posts} - {None}):
        own = [post for post in posts if post.block == number]
        so_far = [post for post in posts if post.block and post.block <= number and post.lead]
        rows[str(number)] = [
            " : ".join(f"{sum(post.stratum == name for post in own):,}" for name in strata),
            percent([post for post in own if post.lead]),
            percent(so_far),
        ]
    return rows
