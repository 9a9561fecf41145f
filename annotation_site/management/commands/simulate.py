"""`pssa simulate`, which runs a plan on a file whose labels are known."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from annotation_site.management.file_command import (
    FileCommand,
    add_dictionary,
    add_encoder,
    add_target,
    cached_vectors,
    dictionary_at,
    whole_number,
)
from pssa_core.estimation import Share
from pssa_core.patterns import check_patterns, typed_patterns
from pssa_core.plan import OPINION_CUES
from pssa_core.plans.loop import DrawnBlock
from pssa_core.plans.registry import PLANS
from pssa_core.pool import Pool
from pssa_core.prefilters.patterns import BUILTIN_PATTERNS
from pssa_core.readers.labelled import LabelledPost
from pssa_core.sampling import Pick
from pssa_core.simulation import BERT_PLANS, Simulation
from pssa_core.text import normalize
from pssa_core.writers import json_lines


class Command(FileCommand):
    help = "Runs a plan on a labelled file, revealing a row's labels only once it is drawn."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pool", type=Path)
        parser.add_argument("--plan", choices=[*PLANS, *BERT_PLANS], default="adaptive")
        parser.add_argument("--budget", type=whole_number(1), required=True, help="posts to draw")
        parser.add_argument(
            "--check",
            type=whole_number(0),
            default=0,
            metavar="N",
            help="more posts to draw at random, as a project's evaluation sample",
        )
        parser.add_argument(
            "--seed-words", default="", metavar="WORDS", help="for the adaptive plan, with commas"
        )
        parser.add_argument(
            "--all-stages", action="store_true", help="the paper's plan goes on past the target"
        )
        parser.add_argument(
            "--cues",
            nargs="+",
            choices=("dictionary", *BUILTIN_PATTERNS),
            default=OPINION_CUES,
            help="of block 1",
        )
        add_encoder(parser)
        add_target(parser)
        add_dictionary(parser)

    def run(self, out: IO[bytes], options: dict[str, Any]) -> None:
        rows, rare_labels = self.labelled(options["pool"], options["target"])
        simulation = self._simulation(rows, rare_labels, options)
        so_far = Share()
        sample = Share()
        self.stdout.write("block  posts  ratio  so far")
        for block in simulation.run(options["plan"]):
            own = simulation.share(block.draw.picks)
            so_far += own
            sample += simulation.share(block.sample)
            self.stdout.write(f"{block.number:5}  {own.labelled:5}  {own.ratio:.3f}   {so_far.ratio:.3f}")
            out.write(json_lines(_records(rows, block)).encode())
        if sample.labelled:
            self.stdout.write(f"evaluation sample {_in_words(sample)}")
        positives = sum(1 for row in rows if set(rare_labels).intersection(row.labels))
        self.stdout.write(f"ratio {_in_words(so_far)}; the pool has {positives / len(rows):.4f}")

    def _simulation(
        self, rows: Sequence[LabelledPost], rare_labels: list[str], options: dict[str, Any]
    ) -> Simulation:
        seed_words = typed_patterns(options["seed_words"])
        check_patterns(seed_words)
        texts = [normalize(row.post.text) for row in rows]
        domains = [row.post.domain for row in rows]
        return Simulation(
            pool=Pool.of(texts, domains, self.analyzer),
            labels=[row.labels for row in rows],
            rare_labels=rare_labels,
            dictionary=dictionary_at(options["dictionary"]),
            budget=options["budget"],
            seed=options["seed"],
            seed_words=seed_words,
            all_stages=options["all_stages"],
            cues=options["cues"],
            encoder=cached_vectors(options["encoder"]) if options["plan"] in BERT_PLANS else None,
            evaluation_size=options["check"],
        )


def _in_words(share: Share) -> str:
    return f"{share.ratio:.4f}: {share.positives} of {share.labelled} drawn"


def _records(rows: Sequence[LabelledPost], block: DrawnBlock) -> list[dict[str, object]]:
    """Return the rows to write. Those of the evaluation sample have no block, as in a project's export."""
    of_sample = [_record(rows[pick.position], None, pick) for pick in block.sample]
    of_block = [_record(rows[pick.position], block.number, pick) for pick in block.draw.picks]
    return of_sample + of_block


def _record(row: LabelledPost, block: int | None, pick: Pick) -> dict[str, object]:
    post = row.post
    optional = {"domain": post.domain, "created_at": post.date}
    return {
        "id": post.id or post.place,
        "text": post.text,
        "labels": row.labels,
        **{name: value for name, value in optional.items() if value},
        **row.more,
        "block": block,
        "stratum": pick.stratum,
        "probability": pick.probability,
    }
