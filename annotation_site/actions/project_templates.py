"""What a new project starts with. Definitions are written in the manager's language."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

from django.utils.translation import gettext as _

from pssa_core.labels import Label


@dataclass(frozen=True)
class ProjectTemplate:
    guideline: str
    labels: list[Label]
    notice: str
    checks: list[
        dict[str, object]
    ]  # the fields of Check. They are written for this project, and model-labelled.


def _notice() -> str:
    return _(
        "You will read real posts, which may be offensive or upsetting. "
        "You can skip any post, and stop at any time.\n"
        "Do not copy the posts or pass them on. Your answers, and the time that each takes, are recorded."
    )


def _checks(name: str, practice: list[tuple[str, list[str], str]]) -> list[dict[str, object]]:
    by_label = json.loads(files("annotation_site").joinpath(f"data/{name}-checks.json").read_bytes())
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
    return ProjectTemplate(guideline, labels, _notice(), _checks("opinion", practice))


TEMPLATES: dict[str, Callable[[], ProjectTemplate]] = {"adaptive": opinions, "paper": opinions}
