"""Any mix of annotators' and managers' actions keeps the queue's rules, and can still be finished."""

from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from annotation_site.actions.labelling.answering import Answer
from annotation_site.actions.labelling.references import Reference
from annotation_site.actions.labelling.work import Visit, work_together
from annotation_site.models import Annotator, Assignment, Item, Project
from annotation_site.queries.accounts.token_holders import annotator_with
from pssa_core.consensus import MOST_ANSWERS
from tests.support.api import ApiProject, run_jobs
from tests.support.posts import BOTH, FEELING, OTHER

PEOPLE = st.integers(0, 3)
LABELS = st.sampled_from([FEELING, BOTH, OTHER, OTHER, None])


class Queue(RuleBasedStateMachine):
    @initialize(votes=st.integers(1, 3))
    def start(self, votes):
        self.before = transaction.savepoint()
        self.project = ApiProject(
            votes=votes,
            block_sizes=[2, 3, 2],
            target_ratio=1,
            template="paper",
            evaluation_size=0,
            quality_checks=False,
        ).start(posts=20)
        self.people = self.project.people(4)
        self.seen, self.held = [[] for _ in self.people], [[] for _ in self.people]
        self.acknowledged, self.decisions, self.revision = {}, {}, 1

    def visit(self, answers, want, leaving=False):
        """`answers` are by person, and all of those people come at once."""
        visits = {
            who: Visit(annotator_with(self.people[who].details["token"]), own, want, leaving)
            for who, own in answers.items()
        }
        serves = Project.objects.get().serves_items
        work_together(list(visits.values()))
        for who, visit in visits.items():
            self.held[who] = [lease.item for lease in visit.result.items]
            assert visit.result.saved.rejections == []
            assert len(self.held[who]) <= (want if serves and not visit.annotator.suspension else 0)
            assert not any((visit.annotator.pk, item.id) in self.acknowledged for item in self.held[who])
            self.seen[who] += self.held[who]
        run_jobs()

    def answer(self, who, item, labels):
        self.revision += 1
        self.acknowledged[self.people[who].details["id"], item.id] = labels or []
        return Answer(item, labels, self.revision)

    @rule(
        choices=st.dictionaries(PEOPLE, LABELS, min_size=1), want=st.integers(1, 3), rounds=st.integers(1, 3)
    )
    def work(self, choices, want, rounds):
        for _ in range(rounds):
            self.visit(
                {
                    who: [self.answer(who, item, labels) for item in self.held[who][:1]]
                    for who, labels in choices.items()
                },
                want,
            )

    @rule(who=PEOPLE, back=st.integers(1, 5), labels=LABELS)
    def correct_or_answer_late(self, who, back, labels):
        self.visit({who: [self.answer(who, item, labels) for item in self.seen[who][-back:][:1]]}, 0)

    @rule(who=PEOPLE)
    def replay_old_answers(self, who):
        own = [item for person, item in self.acknowledged if person == self.people[who].details["id"]]
        self.visit({who: [Answer(Reference(item), BOTH, revision=0) for item in own]}, 0)

    @rule(who=PEOPLE, closes_the_page=st.booleans())
    def go_away(self, who, closes_the_page):
        if closes_the_page:
            self.visit({who: []}, 0, leaving=True)
        self.people[who].fall_silent(minutes=1)

    @rule(who=PEOPLE, decisions=st.sampled_from([["suspend"], ["discard"], ["restore", "reinstate"]]))
    def decide(self, who, decisions):
        for name in decisions:
            assert self.project.post(f"annotators/{self.people[who].details['id']}/{name}").status_code == 204

    @rule(control=st.sampled_from(["pause", "resume", "resume"]))
    def pause_or_resume(self, control):
        self.project.post(control)

    @invariant()
    def items_get_what_they_need_and_no_more(self):
        for item in Item.objects.prefetch_related("assignments__annotator"):
            own = list(item.assignments.all())
            held, counted = (
                [each for each in own if each.state == "held"],
                [each for each in own if each.counted],
            )
            assert len(held) + item.unleased == item.missing
            assert (item.state == "open") == (item.missing > 0)
            assert len(counted) + item.missing <= MOST_ANSWERS
            assert not any(each.annotator.suspension for each in held)
            valid = [each for each in own if each.state == "answered" and not each.annotator.discarded]
            assert {*counted} == {
                *sorted(valid, key=lambda each: (each.answered_at, each.pk))[: len(counted)]
            }
            assert not item.missing or len(counted) == len(valid)

    @invariant()
    def every_acknowledged_answer_is_kept(self):
        rows = Assignment.objects.filter(state__in=Assignment.HANDLED)
        assert {(each.annotator_id, each.item_id): each.labels for each in rows} == self.acknowledged
        for person in Annotator.objects.all():
            assert person.answer_count == sum(each.annotator_id == person.pk for each in rows if each.labels)

    @invariant()
    def a_block_closes_once_as_soon_as_it_is_complete(self):
        for block in Project.objects.get().blocks.all():
            has_open_items = block.items.filter(state="open").exists()
            if block.number not in self.decisions:
                assert has_open_items == (block.closed_at is None)
            if block.closed_at:
                decision = (block.closed_at, block.decision, block.decision_ratio)
                assert self.decisions.setdefault(block.number, decision) == decision

    def teardown(self):
        if not hasattr(self, "before"):
            return
        try:
            for who in range(len(self.people)):
                self.decide(who, ["restore", "reinstate"])
            self.project.post("resume")
            for person in self.people * 5:
                run_jobs()
                person.label_all(OTHER)
            progress = self.project.progress()
            assert (progress["state"], progress["items"]["to_go"]) == ("finished", 0)
        finally:
            transaction.savepoint_rollback(self.before)


def test_any_mix_of_actions_keeps_the_rules():
    run_state_machine_as_test(Queue, settings=settings(max_examples=15, stateful_step_count=30))
