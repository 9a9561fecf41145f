"""Run a labelled JSONL file through a site's paper plan, answering from its labels, and print the ratios."""

import json
from pathlib import Path
from statistics import mean

from site_client import Project, next_items, site_arguments

from pssa_core.plan import paper_sizes


def main() -> None:
    parser = site_arguments(__doc__)
    parser.add_argument("posts", type=Path)
    parser.add_argument("--dictionary", type=Path, help="the built-in one if left out")
    parser.add_argument("--matching", default="substring")
    parser.add_argument("--budget", type=int, default=900)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.posts.read_bytes().splitlines()]
    labels = {row["text"]: row["labels"] for row in reversed(rows)}  # An import keeps the first duplicate.

    results = []
    for seed in range(options.seeds):
        sizes = paper_sizes(options.budget)
        project = Project(options.url, options.token, votes=1, seed=seed, block_sizes=sizes, target_ratio=1)
        project.import_posts(options.posts)
        if options.dictionary:
            project.send("dictionaries/", options.dictionary)
        for stage in project.get("")["stages"]:
            project.call("PATCH", f"stages/{stage['id']}/", json={"matching": options.matching})
        annotator = project.annotator("the file's labels")
        project.post("start/")
        items = next_items(annotator, [], 100)
        while items:
            answers = [{"item": item["item"], "labels": labels[item["text"]]} for item in items]
            items = next_items(annotator, answers, 100)
        results.append(project.get("progress/"))

    for blocks in zip(*(result["blocks"] for result in results), strict=False):
        hits = {key: mean(block["strata"]["hit"][key] for block in blocks) for key in ("taken", "wanted")}
        print(
            f"stage {blocks[0]['number']}: {blocks[0]['size']} posts, "
            f"{hits['taken']:.0f} of {hits['wanted']:.0f} hits, ratio {mean(b['ratio'] for b in blocks):.3f}"
        )
    ratios = [result["ratio"] for result in results]
    print(f"all blocks: {mean(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})")
    pool = [json.loads(line) for line in project.call("GET", "export/posts.jsonl").content.splitlines()]
    print(f"whole pool: {mean(labels[post['text']] != ['その他'] for post in pool):.3f} of {len(pool)} posts")


if __name__ == "__main__":
    main()
