from argparse import ArgumentParser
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
from pssa_core.patterns import check_patterns, typed_patterns
from pssa_core.plan import OPINION_CUES
from pssa_core.pool import Pool
from pssa_core.prefilters.patterns import BUILTIN_PATTERNS
from pssa_core.readers.labelled import LabelledPost
from pssa_core.sampling import Pick
from pssa_core.simulation import BERT_PLANS, PLANS, Simulation
from pssa_core.text import normalize
from pssa_core.writers import json_lines


class Command(FileCommand):
    help = "Runs a plan on a labelled file, revealing a row's labels only once it is drawn."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pool", type=Path)
        parser.add_argument("--plan", choices=PLANS + BERT_PLANS, default="adaptive")
        parser.add_argument("--budget", type=whole_number(1), required=True, help="posts to draw")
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
        rows, labels = self.labelled(options["pool"], options["target"])
        check_patterns(seed_words := typed_patterns(options["seed_words"]))
        pool = Pool.of(
            [normalize(row.post.text) for row in rows], [row.post.domain for row in rows], self.analyzer
        )
        simulation = Simulation(
            pool,
            [row.labels for row in rows],
            labels,
            dictionary_at(options["dictionary"]),
            options["budget"],
            options["seed"],
            seed_words=seed_words,
            all_stages=options["all_stages"],
            cues=options["cues"],
            encoder=cached_vectors(options["encoder"]) if options["plan"] in BERT_PLANS else None,
        )
        drawn = positives = 0
        self.stdout.write("block  posts  ratio  so far")
        for number, block in enumerate(simulation.blocks(options["plan"]), 1):
            found = simulation.positives(block)
            drawn, positives = drawn + len(block), positives + found
            self.stdout.write(
                f"{number:5}  {len(block):5}  {found / len(block):.3f}   {positives / drawn:.3f}"
            )
            out.write(json_lines(_record(rows[pick.position], number, pick) for pick in block).encode())
        prevalence = sum(not set(labels).isdisjoint(row.labels) for row in rows) / len(rows)
        self.stdout.write(
            f"ratio {positives / drawn:.4f}: {positives} of {drawn} drawn; the pool has {prevalence:.4f}"
        )


def _record(row: LabelledPost, block: int, pick: Pick) -> dict[str, object]:
    post = row.post
    optional = {name: value for name, value in (("domain", post.domain), ("created_at", post.date)) if value}
    drawn = {"block": block, "stratum": pick.stratum, "probability": pick.probability}
    return {
        "id": post.id or post.place,
        "text": post.text,
        "labels": row.labels,
        **optional,
        **row.more,
        **drawn,
    }
