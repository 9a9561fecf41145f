"""What a new project starts with. Definitions are written in the manager's language."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from pssa_core.labels import Label


@dataclass(frozen=True)
class ProjectTemplate:
    guideline: str
    labels: list[Label]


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
    return ProjectTemplate(guideline, labels)


TEMPLATES: dict[str, Callable[[], ProjectTemplate]] = {"adaptive": opinions, "paper": opinions}
