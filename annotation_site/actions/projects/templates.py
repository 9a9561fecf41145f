"""What a new project starts with. Definitions are written in the manager's language."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import Any

from django.utils.translation import gettext as _

from pssa_core.labels import Label
from pssa_core.plan import Filter


@dataclass(frozen=True)
class ProjectTemplate:
    guideline: str
    labels: list[Label]
    notice: str
    # Each holds the fields of a Check. They are written for this project, and model-labelled.
    checks: list[dict[str, object]]
    settings: dict[str, object] = field(default_factory=dict)
    plan: str = "adaptive"  # a name in pssa_core.plans.registry
    stage_filter: Filter = Filter.DICTIONARY  # if that plan has stages


def _notice() -> str:
    return _(
        "You will read real posts, which may be offensive or upsetting. "
        "You can skip any post, and stop at any time.\n"
        "Do not copy the posts or pass them on. Your answers, and the time that each takes, are recorded."
    )


def _checks(
    practice: list[tuple[str, list[str], str]], by_label: dict[str, list[str]]
) -> list[dict[str, Any]]:
    return [
        *(
            {"kind": "practice", "text": text, "labels": labels, "explanation": why}
            for text, labels, why in practice
        ),
        *({"text": text, "labels": [label]} for label, texts in by_label.items() for text in texts),
    ]


def opinions() -> ProjectTemplate:
    guideline = _(
        "Read each post and choose the label that fits. Judge only by what is written.\n"
        "A feeling with no reason given is その他. If a post has both a reasoned feeling and a request, "
        "choose both.\n"
        "Skip a post that you cannot read or cannot decide."
    )
    labels = [
        Label(
            "感情・批評",
            rare=True,
            description=_("A feeling, judgement or wish, together with its reason."),
            examples="スタッフさんが傘を貸してくれて、うれしかった\n"
            "日陰がほとんどないから、夏の待ち時間はつらい\n"
            "新しいパレードが始まるらしいので、また行きたい",
        ),
        Label(
            "要望",
            rare=True,
            description=_(
                "A command or request to someone, 〜すべき included. "
                "Not the writer's own wish to do something."
            ),
            examples="ベンチをもっと増やしてほしい\n入場の列は二つに分けるべき\nアプリの不具合、早く直せ",
        ),
        Label(
            "その他",
            alone=True,
            description=_("Events, adverts, feelings with no reason, and everything else."),
            examples="朝いちばんで入園した\n本日限定、チケットが2割引！\n楽しかったー！\nまた行きたいな",
        ),
    ]
    feeling, request, other = ([label.name] for label in labels)
    practice = [
        ("案内の人が親切で、気持ちよく過ごせた", feeling, _("It gives a feeling, and the reason for it.")),
        ("今日はほんとに最高だった！", other, _("It gives a feeling but no reason, so it is その他.")),
        ("入口に傘立てを置いてほしい", request, _("It asks somebody to do something.")),
        (
            "いつか北海道に行ってみたい",
            other,
            _("The writer's own wish is not a request, and it has no reason."),
        ),
        (
            "【期間限定】おいしさアップの新バーガー、ぜひお試しください！",
            other,
            _("An advert is その他, even when it praises or asks."),
        ),
        (
            "運営は混雑の予想を前もって出すべき",
            request,
            _("〜すべき tells somebody what to do, so it is a request."),
        ),
        (
            "夜景がきれいだったから、また泊まりたい",
            feeling,
            _("The writer's own wish is 感情・批評 when it has a reason."),
        ),
        (
            "レジが一つしかなくて待たされてうんざり。台数を増やしてください",
            feeling + request,
            _("It has a feeling with its reason, and a request. Choose both."),
        ),
    ]
    checks = json.loads(files("annotation_site").joinpath("data/opinion-checks.json").read_bytes())
    return ProjectTemplate(guideline, labels, _notice(), _checks(practice, checks))


def future() -> ProjectTemplate:
    """Return a template without check items, which would stand out among sentences in their context."""
    guideline = _(
        "Is the sentence in large type about the time after it was written? If so, choose its type. "
        "The title, the date and the sentences around it are there to help.\n"
        "A story about the past is その他, even where it says 次の日. "
        "So are habits, and guesses about the present."
    )
    types = [
        ("予定", _("Something planned or decided."), "来月、沖縄へ行きます\n続きは次回書くつもり"),
        ("予想", _("A guess at what will happen."), "値段はもっと下がるだろう"),
        ("願望", _("A wish for the future."), "いつか自分の店を持ちたい\n晴れますように"),
        ("心情", _("A feeling about what is to come."), "来週の発表が不安だ"),
        ("呼掛", _("Urging readers to do something."), "日曜はみんなで応援しましょう"),
        ("疑問", _("A question about the future."), "この先どうなるのだろうか"),
        ("伝聞", _("What the writer has heard will happen."), "来年から値上げされるらしい"),
        ("記号", _("A forecast made with marks such as ◎○▲△×."), "◎ホシクジラ ○アサナギ"),
    ]
    labels = [Label(name, rare=True, description=about, examples=examples) for name, about, examples in types]
    labels.append(
        Label(
            "その他",
            alone=True,
            description=_("Not about the future."),
            examples="昨日は雨だった\n毎朝走っている",
        )
    )
    practice = [
        ("明日は朝から病院に行ってきます。", ["予定"], _("It is decided, and has not happened yet.")),
        ("次の日は朝から病院に行った。", ["その他"], _("次の日 is a day in a story about the past.")),
        ("十年後には、現金を使う人はほとんどいないだろう。", ["予想"], _("It guesses at what will happen.")),
        ("それが人気の理由なのだろう。", ["その他"], _("It is a guess about the present.")),
        (
            "機会があれば、また訪れたい。",
            ["願望"],
            _("A wish is about the future even with no word for a time."),
        ),
        ("ずっと行きたいと思っていた店だった。", ["その他"], _("The wish lies in the past.")),
        (
            "駅前に、秋には新しい店ができるそうだ。",
            ["伝聞"],
            _("The writer passes on what somebody else says will happen."),
        ),
        (
            "皆さんも、今度の連休にぜひ行ってみてください。",
            ["呼掛"],
            _("It urges the readers to do something later."),
        ),
    ]
    settings: dict[str, object] = {"by_sentence": True, "cues": [Filter.FUTURE.value]}
    return ProjectTemplate(guideline, labels, _notice(), _checks(practice, {}), settings)


TEMPLATES: dict[str, Callable[[], ProjectTemplate]] = {
    "adaptive": opinions,
    "paper": lambda: replace(opinions(), plan="paper"),
    "bert": lambda: replace(opinions(), plan="paper", stage_filter=Filter.BERT),
    "future": future,
}
