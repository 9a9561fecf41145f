"""Blocks, their items, and who holds or has answered each."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation_site.models.crowd import Check, Link
from annotation_site.models.people import Annotator
from annotation_site.models.pool import Post
from annotation_site.models.project import DECISIONS, Dictionary, Project, Stage


class Block(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="blocks")
    stage = models.OneToOneField(Stage, models.RESTRICT, null=True, related_name="block")  # None if adaptive
    dictionary = models.ForeignKey(
        Dictionary, models.RESTRICT, null=True, related_name="+"
    )  # None if built in
    number = models.PositiveIntegerField()
    seed = models.BigIntegerField()
    size = models.PositiveIntegerField()
    strata = models.JSONField()  # {stratum: {"available", "wanted", "taken", "domains": {name: the same}}}
    drawn_at = models.DateTimeField(auto_now_add=True)
    # What the stopping check saw and decided. Later corrections leave these as they are.
    closed_at = models.DateTimeField(null=True)
    decision = models.CharField(max_length=20, choices=DECISIONS, blank=True)
    decision_ratio = models.FloatField(null=True)
    decision_target = models.FloatField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="block_drawn_once"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(closed_at__isnull=True), name="one_open_block"
            ),
        ]


class Item(models.Model):
    """An item is a drawn post. Those of the evaluation sample have no block."""

    class State(models.TextChoices):
        OPEN = "open"
        SETTLED = "settled"
        SET_ASIDE = "set_aside"
        RULED = "ruled"

    project = models.ForeignKey(Project, models.CASCADE, related_name="items")
    block = models.ForeignKey(Block, models.CASCADE, null=True, related_name="items")
    post = models.OneToOneField(Post, models.RESTRICT, related_name="item")
    stratum = models.CharField(max_length=10)
    domain = models.CharField(max_length=200, blank=True)
    probability = models.FloatField()
    turn = models.PositiveIntegerField(default=0)  # Items are served by turn, then by id.
    votes = models.PositiveSmallIntegerField()
    abandoned = models.BooleanField(default=False)  # no annotator was left to answer it
    excluded = models.BooleanField(default=False)  # a ruling has set it aside for good
    ruling_number = models.PositiveIntegerField(null=True)  # A project's later rulings have higher ones.
    # The rest follows from its assignments, or from a ruling; see actions/labelling/settling.py.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    missing = models.PositiveSmallIntegerField()  # answers still needed
    unleased = models.PositiveSmallIntegerField()  # of those, how many nobody has leased
    labels = models.JSONField(default=list)
    rare = models.BooleanField(null=True)  # None keeps it outside the ratio
    disputed = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    confidence = models.FloatField(null=True)  # Dawid-Skene's

    class Meta:
        indexes = [
            models.Index(
                fields=["project", "turn", "id"], condition=models.Q(state="open"), name="open_in_turn"
            ),
            models.Index(
                fields=["project", "turn", "id"],
                condition=models.Q(state="open", unleased__gt=0),
                name="free_in_turn",
            ),
            models.Index(fields=["block"], condition=models.Q(state="open"), name="open_in_block"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state__in=["open", "set_aside"]) ^ models.Q(rare__isnull=False),
                name="only_decided_items_have_a_class",
            )
        ]


class Assignment(models.Model):
    """It is an annotator's lease on an item, and then their answer. A released one can still be answered."""

    class State(models.TextChoices):
        HELD = "held"
        RELEASED = "released"
        ANSWERED = "answered"
        SKIPPED = "skipped"

    class Flag(models.TextChoices):
        UNREADABLE = "unreadable", _("Unreadable")
        PERSONAL = "personal_data", _("Personal data")
        UNSURE = "unsure", _("Unsure")

    HANDLED = (State.ANSWERED, State.SKIPPED)

    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="assignments", db_index=False)
    check_item = models.ForeignKey(
        Check, models.CASCADE, null=True, related_name="assignments", db_index=False
    )
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="assignments", db_index=False)
    # The paid link that holds it, or that answered it. One person may have several open.
    link = models.ForeignKey(
        Link, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    state = models.CharField(max_length=10, choices=State, default=State.HELD)
    labels = models.JSONField(default=list)
    revision = models.BigIntegerField(null=True)
    answered_at = models.DateTimeField(null=True)  # a correction keeps its place in the order
    counted = models.BooleanField(default=False)
    seconds = models.FloatField(null=True)  # to the first answer, on the annotator's device
    correct = models.BooleanField(null=True)  # for a check or practice item
    first_labels = models.JSONField(null=True)  # set when it is asked again, and held again meanwhile
    flag = models.CharField(max_length=20, choices=Flag, blank=True, db_default="")
    comment = models.TextField(blank=True, db_default="")
    discarded = models.BooleanField(db_default=False)  # by a manager, or as one person's second answer

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "annotator"], name="one_answer_each"),
            models.UniqueConstraint(
                fields=["check_item", "annotator"],
                condition=models.Q(check_item__isnull=False),
                name="one_check_answer_each",
            ),
            models.CheckConstraint(
                condition=models.Q(item__isnull=True) ^ models.Q(check_item__isnull=True),
                name="assigns_one_thing",
            ),
        ]
        indexes = [models.Index(fields=["annotator", "state", "answered_at"], name="work_by_annotator")]
