"""What holds for every plan in the registry."""

import pytest

from annotation_site.models import Item, Project
from pssa_core.plans.registry import PLANS
from pssa_core.readers.dictionary import builtin_dictionary
from pssa_core.simulation import Simulation
from tests.support.api import ApiProject
from tests.support.posts import BOTH, demo_examples, demo_file, demo_pool

BUDGET = 60
SAMPLE = 20
SEED = 7
TARGET = 0.5


@pytest.mark.parametrize("plan", PLANS)
def test_the_site_and_the_simulator_draw_the_same_posts(plan):
    template = "paper" if PLANS[plan].has_stages else "adaptive"
    project = ApiProject(
        template=template, budget=BUDGET, evaluation_size=SAMPLE, seed=SEED, target_ratio=TARGET, votes=1
    )
    Project.objects.update(plan=plan)
    project.upload(demo_file())
    assert project.finished(project.post("preview"))["state"] == "done"
    project.start(posts=0).label_truly()
    fields = ("block__number", "post__normalized", "stratum", "probability")
    on_site = list(Item.objects.order_by("id").values_list(*fields))

    examples = demo_examples()
    labels = [example.labels for example in examples]
    simulation = Simulation(
        demo_pool(), labels, BOTH, builtin_dictionary(), BUDGET, SEED, TARGET, evaluation_size=SAMPLE
    )

    def described(number, picks):
        return [(number, examples[pick.position].text, pick.stratum, pick.probability) for pick in picks]

    blocks = list(simulation.run(plan))
    in_blocks = [row for block in blocks for row in described(block.number, block.draw.picks)]
    sample = [row for block in blocks for row in described(None, block.sample)]
    assert in_blocks
    assert len(sample) == SAMPLE
    assert [row for row in on_site if row[0]] == in_blocks
    assert {row for row in on_site if not row[0]} == set(sample)


@pytest.mark.parametrize(("template", "budget"), [("adaptive", None), ("paper", 10)])
def test_only_a_plan_without_stages_has_a_budget(template, budget):
    project = ApiProject(template=template)
    assert project.change(budget=budget).status_code == 400
    assert project.change(plan="random").json()["plan"] == template
