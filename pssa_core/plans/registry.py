"""Every plan, by the name that a project stores and that `pssa simulate --plan` takes."""

from pssa_core.plans import adaptive, paper, random
from pssa_core.plans.base import Plan

PLANS: dict[str, type[Plan]] = {
    "random": random.RandomPlan,
    "paper": paper.PaperPlan,
    "adaptive": adaptive.AdaptivePlan,
}
