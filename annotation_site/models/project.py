"""A project and its plan."""

import secrets
from typing import TYPE_CHECKING, Any

import orjson
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from pssa_core.domains import KeywordDomains
from pssa_core.labels import Label, LabelSet
from pssa_core.plan import OPINION_CUES, PAPER_TARGET, Combine, Filter, Matching
from pssa_core.plan import Stage as PlannedStage
from pssa_core.stopping import Decision
from pssa_core.text import digest_of

if TYPE_CHECKING:
    from annotation_site.models.people import Annotator
    from pssa_core.plans.base import Plan

MAX_BLOCK_SIZE = 100_000
MAX_VOTES = 10
SIZE_LIMITS = [MinValueValidator(1), MaxValueValidator(MAX_BLOCK_SIZE)]  # for a block and for a budget

DECISIONS = {
    Decision.CONTINUE.value: _("Continue"),
    Decision.TARGET_REACHED.value: _("Target reached"),
    Decision.STAGES_USED_UP.value: _("Stages used up"),
    Decision.BUDGET_SPENT.value: _("All wanted posts labelled"),
    Decision.POOL_EMPTY.value: _("No posts left"),
}
FILTERS = {
    Filter.DICTIONARY.value: _("Dictionary"),
    Filter.REQUESTS.value: _("Request patterns"),
    Filter.REASONS.value: _("Reason patterns"),
    Filter.FUTURE.value: _("Future patterns"),
    Filter.BERT.value: _("BERT, taught by the dictionary"),
    Filter.LEARNED.value: _("Learned from the answers"),
}
PARTS_OF_SPEECH = {
    "形容詞": _("Adjective (形容詞)"),
    "助動詞": _("Auxiliary verb (助動詞)"),
    "副詞-助詞類接続": _("Adverb that takes a particle (副詞-助詞類接続)"),
    "名詞-副詞可能": _("Adverbial noun (名詞-副詞可能)"),
    "名詞-形容動詞語幹": _("Adjectival noun (名詞-形容動詞語幹)"),
    "動詞": _("Verb (動詞)"),
    "副詞": _("Any adverb (副詞)"),
    "名詞": _("Any noun (名詞)"),
}


def opinion_cues() -> list[str]:
    return list(map(str, OPINION_CUES))


def new_disguise_key() -> int:
    return 2**50 + secrets.randbits(50)


class Project(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", _("Not started")
        RUNNING = "running", _("Running")
        PAUSED = "paused", _("Paused")
        FINISHED = "finished", _("Finished")

    class DomainsBy(models.TextChoices):
        COLUMN = "column", _("The file's domain column")
        KEYWORDS = "keywords", _("Keywords in the text")
        NONE = "none", _("No domains")

    class Consensus(models.TextChoices):
        MAJORITY = "majority", _("By majority")
        DAWID_SKENE = "dawid-skene", _("Weighted by each annotator's reliability (Dawid-Skene)")

    STOPPED = "stopped"

    managers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="projects")
    name = models.CharField(_("Project name"), max_length=200)
    guideline = models.TextField(_("Guideline"), max_length=20_000, blank=True)
    labels = models.JSONField()  # the fields of pssa_core.labels.Label
    fixed_choices = models.JSONField(default=list, blank=True)  # the buttons from before a label was added
    votes = models.PositiveSmallIntegerField(
        _("People per post"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_VOTES)],
        help_text=_("When their answers differ, more people are asked. Choose 1 if you work alone."),
    )
    target_ratio = models.FloatField(
        _("Target ratio"),
        default=PAPER_TARGET,
        validators=[MinValueValidator(0.001), MaxValueValidator(1)],
        help_text=_("The share of the labelled posts that you want to be opinions. 0.5 means 50%."),
    )
    # A name in pssa_core.plans.registry. It has no choices, so that a new plan needs no migration.
    plan = models.CharField(max_length=40, default="adaptive")
    budget = models.PositiveIntegerField(  # Empty if the plan has stages, which have sizes of their own.
        _("Labelled posts wanted"),
        null=True,
        blank=True,
        validators=SIZE_LIMITS,
    )
    block_sizes = models.JSONField(default=list, blank=True)  # of the first adaptive blocks, where fixed
    seed_words = models.JSONField(default=list, blank=True)
    cues = models.JSONField(default=opinion_cues)  # the filters of the first adaptive block
    use_encoder = models.BooleanField(
        _("Let the prefilter use BERT too"),
        default=False,
        help_text=_("Each post is encoded once, in the background. Blocks do not wait for it."),
    )
    evaluation_size = models.PositiveIntegerField(
        _("Evaluation sample"),
        default=0,
        validators=[MaxValueValidator(MAX_BLOCK_SIZE)],
        help_text=_(
            "Posts drawn at random and labelled as well as the blocks. They show what the whole pool is "
            "like, and test the model."
        ),
    )
    seed = models.PositiveIntegerField(
        _("Random seed"),
        validators=[MaxValueValidator(2**31 - 1)],
        help_text=_("The same seed, posts and stages draw the same blocks."),
    )
    domains_by = models.CharField(
        _("Domains"),
        max_length=10,
        choices=DomainsBy,
        default=DomainsBy.COLUMN,
        help_text=_(
            "A domain is a group of posts, such as a brand or a shop. The paper's plan draws evenly from "
            "them. The adaptive plan gives a twentieth of its posts to those that have the fewest."
        ),
    )
    domain_keywords = models.JSONField(default=list, blank=True)  # [{"name", "keywords"}], first match wins
    quality_checks = models.BooleanField(
        _("Use the practice, check items and speed rule"),
        default=True,
        help_text=_("Careless annotators are paused. Your own answers are never checked."),
    )
    consensus = models.CharField(
        _("Final labels"), max_length=20, choices=Consensus, default=Consensus.MAJORITY
    )
    recheck = models.BooleanField(
        _("Ask annotators who disagree to answer again"),
        default=False,
        help_text=_("As in the paper. They see the definitions, and not each other's answers."),
    )
    notice = models.TextField(_("Notice shown before the work"), max_length=5000, blank=True)
    contact = models.CharField(
        _("Contact for workers"),
        max_length=300,
        blank=True,
        help_text=_(
            "Shown to a worker who is paused. If blank, they are told to write through the platform."
        ),
    )
    quota = models.PositiveIntegerField(
        _("Answers for each link"), default=50, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )
    price = models.PositiveIntegerField(
        _("Yen for each link"),
        default=150,
        validators=[MaxValueValidator(1_000_000)],
        help_text=_("Include the platform's fee."),
    )
    cap = models.PositiveIntegerField(
        _("Cap in yen"), null=True, blank=True, help_text=_("Optional. No link is issued beyond it.")
    )
    pilot_size = models.PositiveIntegerField(default=0)  # The project pauses once so many posts are decided.
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    end_reason = models.CharField(
        max_length=20, blank=True, choices={**DECISIONS, STOPPED: _("Stopped by a manager")}
    )
    disguise_key = models.BigIntegerField(
        default=new_disguise_key
    )  # for the item numbers that annotators see
    by_sentence = models.BooleanField(default=False)  # what an import does unless it is told
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(state="finished") ^ models.Q(end_reason=""), name="finished_with_a_reason"
            )
        ]

    @property
    def plan_class(self) -> "type[Plan]":
        # The plans need SciPy, which would add half a second to the start of every command.
        from pssa_core.plans.registry import PLANS

        return PLANS[self.plan]

    @property
    def has_stages(self) -> bool:
        return self.plan_class.has_stages

    @property
    def label_set(self) -> LabelSet:
        return LabelSet(Label(**label) for label in self.labels)

    @property
    def keyword_domains(self) -> KeywordDomains:
        return KeywordDomains({domain["name"]: domain["keywords"] for domain in self.domain_keywords})

    @property
    def choices(self) -> list[list[str]]:
        return self.label_set.choices(self.fixed_choices)

    @property
    def guideline_version(self) -> str:
        """Changes with the guideline and the labels, so that an open page can tell that its own are old."""
        shown = orjson.dumps([self.guideline, self.labels], option=orjson.OPT_SORT_KEYS)
        return str(digest_of(shown.decode()))

    def screens(self, annotator: "Annotator") -> bool:
        return self.quality_checks and annotator.manager_id is None

    @property
    def serves_items(self) -> bool:
        """A project that ended by itself still serves the items that a correction reopens."""
        return self.state in (self.State.RUNNING, self.State.FINISHED) and self.end_reason != self.STOPPED


class Dictionary(models.Model):
    """Never changed, so a drawn stage keeps the entries that it was drawn with."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="dictionaries")
    name = models.CharField(max_length=255)
    entries = models.JSONField()

    def __str__(self) -> str:
        return self.name


def _dictionary_alone() -> list[str]:
    return [Filter.DICTIONARY.value]


class Stage(models.Model):
    """Stages are drawn in the order of their ids."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="stages")
    size = models.PositiveIntegerField(_("Block size"), validators=SIZE_LIMITS)
    filters = models.JSONField(default=_dictionary_alone, blank=True)
    patterns = models.JSONField(default=list, blank=True)
    combine = models.CharField(
        _("A post is a hit when it passes"),
        max_length=3,
        default=Combine.ANY.value,
        choices={Combine.ANY.value: _("Any of these"), Combine.ALL.value: _("All of these")},
    )
    dictionary = models.ForeignKey(
        Dictionary, models.RESTRICT, null=True, blank=True, related_name="+", verbose_name=_("Dictionary")
    )
    matching = models.CharField(
        _("Matching"),
        max_length=10,
        default=Matching.SUBSTRING.value,
        choices={
            Matching.SUBSTRING.value: _("Substring"),
            Matching.BASE_FORM.value: _("Base form"),
        },
        help_text=_("Substring is the paper's way. Base form finds 高い in 高かった, and not 楽 in 音楽."),
    )
    parts_of_speech = models.JSONField(default=list, blank=True)
    min_length = models.PositiveSmallIntegerField(
        _("Minimum length"),
        default=0,
        validators=[MaxValueValidator(10_000)],
        help_text=_("Posts with fewer characters count as misses."),
    )
    hit_weight = models.PositiveSmallIntegerField(
        _("Share of hits"), validators=[MinValueValidator(1), MaxValueValidator(1000)]
    )
    miss_weight = models.PositiveSmallIntegerField(
        _("Share of misses"),
        validators=[MaxValueValidator(1000)],
        help_text=_("7 and 3 draw seven hits for every three misses. Misses keep the data varied."),
    )

    class Meta:
        ordering = ["id"]

    @staticmethod
    def settings_of(planned: PlannedStage) -> dict[str, Any]:
        """Return its settings with lists, as the JSON fields hold them."""
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in vars(planned).items()
        }

    def as_plan(self) -> PlannedStage:
        return PlannedStage(
            self.size,
            self.hit_weight,
            self.miss_weight,
            tuple(self.parts_of_speech),
            self.min_length,
            Matching(self.matching),
            tuple(map(Filter, self.filters)),
            tuple(self.patterns),
            Combine(self.combine),
        )
