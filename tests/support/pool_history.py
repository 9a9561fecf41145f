"""A random history of one project, and what should be left of it. Each text has a word of its own."""

import random
from collections import Counter
from functools import partial
from itertools import chain
from typing import NamedTuple
from unittest import mock

from django.conf import settings
from django.test import Client

from annotation_site.jobs.runner import run_job
from annotation_site.jobs.sweeping import sweep
from annotation_site.models import DroppedRow, Job, Post, SeedExample
from annotation_site.server.backups import back_up
from tests.support import forks, traces
from tests.support.api import ApiProject
from tests.support.posts import FEELING, OTHER, jsonl

_KANJI = [chr(number) for number in range(0x4E00, 0x9000)]
_WORD = 4  # characters
_MOST_KILLS_A_JOB = 3


class Row(NamedTuple):
    id: str
    text: str
    words: tuple  # one for each sentence
    is_repost: bool = False


class File(NamedTuple):
    rows: list
    use: str
    keeps_all: bool
    sentences: bool


class History:
    def __init__(self, seed):
        self.chance, self.events = random.Random(seed), Counter()
        self.project = ApiProject(
            f"owner{seed}", block_sizes=[3], evaluation_size=0, quality_checks=False, votes=1
        )
        self.browser = Client()
        self.browser.force_login(self.project.owner)
        self.posts = [self._kanji(self.chance.choice([_WORD, 15, 40, 140])) for _ in range(14)]
        self.documents = [[self._kanji(self.chance.choice([_WORD, 15])) for _ in range(3)] for _ in range(4)]
        self.files, self.erased, self.finish_backup = {}, set(), None
        self.told = []  # for a failure's message

    def live(self, steps):
        weights = {self.upload: 5, self.undo: 2, self.erase: 4, self.work: 6, self.back_up: 2, self.check: 1}
        # As a web server would, so that SQLite does not drop its log whenever a process ends.
        end_idler = forks.frozen(lambda: (Job.objects.count(), Post.objects.count()), "annotation_site_post")
        for step in range(steps):
            [act] = self.chance.choices(list(weights), list(weights.values()))
            (self.label if step == steps * 2 // 3 else act)()
        self.check()
        end_idler()
        return self.events

    def upload(self):
        chance = self.chance
        use, sentences = chance.choice([("pool", False)] * 3 + [("pool", True), ("seeds", False)])
        make = self._document_row if sentences else self._post_row
        file = File(
            [make(line) for line in range(chance.randint(3, 25))], use, chance.random() < 0.3, sentences
        )
        if self.files and chance.random() < 0.3:
            file = chance.choice(list(self.files.values()))
        content = jsonl({"id": row.id, "text": row.text, "labels": OTHER} for row in file.rows)
        options = {"use": file.use, "sentences": file.sentences, **({"drop": ""} if file.keeps_all else {})}
        upload = self.project.send(content, **options).json()["upload"]
        self.files[upload] = file
        self.told.append(("import", upload, options))
        self.events["imports"] += 1

    def undo(self):
        if self.files:
            upload = self.chance.choice(list(self.files))
            with mock.patch("annotation_site.api.pool.imports._UNDO_WAIT_SECONDS", 0):
                if self.project.undo(upload).status_code != 400:
                    del self.files[upload]
                    self.told.append(("undo", upload))
                    self.events["undos"] += 1

    def erase(self):
        named = [
            (upload, post_id, words)
            for upload, file in self.files.items()
            for row in file.rows
            for post_id, words in _ways_to_name(row)
            if row.id and not row.is_repost and not self.erased.issuperset(words)
        ]
        if named:
            upload, post_id, words = self.chance.choice(named)
            assert self.project.post("removals", ids=[post_id], upload=upload).status_code == 202
            self.erased.update(words)
            self.told.append(("erase", upload, post_id, words))
            self.events["erasures"] += 1

    def label(self):
        """So that there are answers, examples, check items and a preview to erase."""
        self.check()
        self.project.post("preview")
        self.project.post("start")
        self._drain()
        self.project.people(1)[0].label_all(FEELING)
        for item in (
            Post.objects.filter(project=self.project.id).exclude(item=None).values_list("item", flat=True)
        ):
            self.project.post(f"review/{item}", labels=FEELING, example=True)
            self.project.post(f"review/{item}/promote")

    def work(self):
        """The next job, unless it is killed. Returns False if there is none."""
        job = Job.objects.filter(state__in=Job.PENDING).order_by("id").first()
        if job is None:
            return False
        Job.objects.filter(pk=job.pk).update(heard_at="2020-01-01T00:00Z")  # as after the sweep's wait
        is_doomed = job.attempt < _MOST_KILLS_A_JOB and self.chance.random() < 0.6
        at_step = self.chance.randrange(self.chance.choice([30, 120])) if is_doomed else None
        if job.kind == Job.Kind.UNDO and not self.events["kills in undo"]:  # Few histories have many undos.
            at_step = (at_step or 5) % 10
        self.events[f"kills in {job.kind}"] += forks.was_killed(partial(run_job, job.pk), at_step)
        return True

    def back_up(self):
        """One begins and stands still in the middle of its reading, or the one that has begun ends."""
        if self.finish_backup:
            self.finish_backup(kill=self.chance.random() < 0.3)
            self.finish_backup = None
        else:
            self.finish_backup = forks.frozen(back_up, 'FROM "annotation_site_post"')
            self.events["backups"] += 1

    def check(self):
        self._drain()
        if self.finish_backup:
            self.back_up()
        sweep()
        failed = Job.objects.filter(project=self.project.id, state="failed").exclude(kind="preview")
        assert not failed, [job.error for job in failed]
        self._check_what_is_gone()
        self._check_what_is_left()

    def _check_what_is_gone(self):
        words = {text[:_WORD] for text in chain(self.posts, *self.documents)}
        left = {word for file in self.files.values() for row in file.rows for word in row.words} - self.erased
        places = {
            "tables": traces.in_tables(),
            "exports": traces.in_exports(self.project),
            "pages": traces.in_pages(self.browser, self.project),
            "files": traces.in_paths(
                each for each in settings.DATA_DIR.rglob("*") if "backups" not in each.parts
            ),
            "a new backup": traces.in_paths([back_up(prefix="now")]),
        }
        found = [(place, word) for place, text in places.items() for word in words - left if word in text]
        assert not found, (found, self.told, self._rows_with(found[0][1]))

    def _check_what_is_left(self):
        wanted = {"pool": set(), "seeds": set()}
        for upload, file in self.files.items():
            left = [(word, row) for row in file.rows for word in row.words if word not in self.erased]
            keeps_reposts = file.keeps_all or file.use == "seeds"
            wanted[file.use] |= {word for word, row in left if keeps_reposts or not row.is_repost}
            tables = (Post.objects, SeedExample.objects, DroppedRow.objects.exclude(reason="removed"))
            assert sum(rows.filter(upload=upload).count() for rows in tables) == len(left), file
        pool = [text for _, text in self.project.pool()]
        seeds = SeedExample.objects.filter(project=self.project.id).values_list("normalized", flat=True)
        assert {"pool": set(map(_word_of, pool)), "seeds": set(map(_word_of, seeds))} == wanted
        assert self.project.get("progress")["pool"] == len(pool)
        assert [each["id"] for each in self.project.get("imports")] == list(self.files)

    def _rows_with(self, word):
        rows = Post.objects.filter(text__contains=word)
        return list(rows.values_list("upload", "source_id", "text"))

    def _drain(self):
        while self.work():
            pass

    def _kanji(self, length):
        return "".join(self.chance.sample(_KANJI, length))

    def _post_row(self, line):
        number = self.chance.randrange(len(self.posts))
        text, any_id = self.posts[number], self.chance.choice([str(line), str(line), ""])
        words, repost = (text[:_WORD],), f"RT @{'abcdefghij'[: self.chance.randint(1, 10)]}: {text}"
        rows = [
            Row(f"14787201234567{number:02}123", text, words),
            Row(any_id, repost if len(repost) <= 140 else repost[:139] + "…", words, is_repost=True),
        ]
        if len(text) > _WORD:  # A short text under another id is another person's post.
            rows += [Row(any_id, text, words), Row(any_id, f"{text} https://t.co/{line}", words)]
        return self.chance.choice(rows)

    def _document_row(self, line):
        sentences = self.chance.choice(self.documents)
        text = "".join(f"{each}。" for each in sentences)
        return Row(self.chance.choice([str(line), ""]), text, tuple(each[:_WORD] for each in sentences))


def _ways_to_name(row):
    yield row.id, row.words
    if len(row.words) > 1:
        yield from ((f"{row.id}#{number}", (word,)) for number, word in enumerate(row.words, 1))


def _word_of(text):
    return "".join(character for character in text if character >= _KANJI[0])[:_WORD]
