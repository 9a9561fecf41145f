"""Erasure takes all of what was asked, and nothing else."""

import re
from unittest import mock

import pytest

from annotation_site.jobs.handlers import erase_posts
from annotation_site.models import Item, Job
from pssa_core.text import normalize
from tests.support import traces
from tests.support.api import ApiProject, demo_project, run_jobs
from tests.support.posts import FEELING, OTHER, jsonl, numbered_posts

SECRET = "消された投稿の値段が高いという本文"
LONG = "".join(f"秘密その{number}は待ち時間です。" for number in range(11))

pytestmark = pytest.mark.usefixtures("own_files")


def posts(*pairs):
    return jsonl({"id": post_id, "text": text} for post_id, text in pairs)


def kept(project):
    return traces.in_tables() + traces.in_exports(project)


class Manager:
    """At the pages."""

    def __init__(self, client, project):
        client.force_login(project.owner)
        client.cookies["pssa_language"] = "en"
        self.client, self.browse = client, f"/projects/{project.id}/posts/browse/"
        self.begin = f"/projects/{project.id}/posts/erase/"

    def preview(self, **form):
        with mock.patch("annotation_site.jobs.lifecycle._pause", run_jobs):
            self.path = self.client.post(self.begin, form)["Location"]
        return self.client.get(self.path).text

    def confirm(self, **form):
        self.client.post(self.path, {"erase": "", **form})
        run_jobs()
        return self.client.get(self.browse).text


def test_erased_posts_leave_no_text_and_no_stuck_block(django_capture_on_commit_callbacks):
    project = ApiProject(budget=4, block_sizes=[2], votes=1)
    content = posts(("1", SECRET), ("2", "残る投稿"), ("3", f"@a {SECRET}とは"))
    with django_capture_on_commit_callbacks(execute=True):
        project.upload(content)
    [person] = project.start(posts=0).people(1)
    project.upload(numbered_posts(5, start=10))
    person.take()
    removed, other = (Item.objects.get(post__source_id=each).pk for each in "12")
    project.post(f"review/{removed}", labels=FEELING, example=True)
    project.post(f"review/{removed}/promote")
    project.finished(project.post("preview"))
    project.send(content, endpoint="staged")
    assert all(SECRET in each for each in (traces.in_tables(), traces.in_files()))
    with django_capture_on_commit_callbacks(execute=True):
        assert project.erase("1", "2", "99") == {"removed": 2, "other_rows": 2, "unknown": 1}
        assert project.upload(content)["result"]["dropped"] == {"removed": 3}
    assert SECRET not in kept(project) + traces.in_files()
    assert person.answer(project.shown(other), OTHER)["rejected"][0]["reason"] == "not_yours"
    assert (len(project.progress()["blocks"]), project.progress()["pool"], len(person.take())) == (2, 5, 4)


@pytest.mark.parametrize("drop", ["repost,reply,mention,duplicate", ""])
def test_copies_go_and_stay_out(drop):
    project, others = ApiProject(), [("8", "今日は極秘の話をした"), ("9", "秘密その0は別の話です。")]
    content = posts(
        ("1", f"{SECRET} https://t.co/a"),
        ("2", f"{SECRET} https://t.co/b"),
        ("3", f"RT @a: {SECRET}"),
        ("4", LONG),
        ("5", f"RT @somebody: {LONG}"[:139] + "…"),
        ("6", "極秘"),
        ("7", "RT @a: 極秘"),
        *others,
    )
    project.upload(content, drop=drop)
    assert project.erase("1", "4", "6")["removed"] == (3 if drop else 7)
    new_copies = jsonl({"text": text} for text in (SECRET, f"RT @b: {LONG}"[:139] + "…", "RT @b: 極秘"))
    assert [project.upload(each, drop=drop)["result"]["kept"] for each in (content, new_copies)] == [0, 0]
    assert project.pool() == others
    assert not re.search(f'{SECRET}|待ち時間です|極秘"', kept(project))


@pytest.mark.parametrize("named", ["duplicate", "seed", "second seed", "check"])
def test_the_id_of_any_copy_erases_the_text(named):
    project = ApiProject()
    project.upload(posts(("1", SECRET), ("duplicate", SECRET), ("2", "残る")))
    for use, ids in (("seeds", ["seed", "second seed"]), ("checks", ["check"])):
        labelled = jsonl({"id": each, "text": SECRET, "labels": OTHER} for each in ids)
        project.upload(labelled, use=use)
    assert project.erase(named) == {"removed": 1, "other_rows": 4, "unknown": 0}
    assert project.upload(labelled, use="seeds")["result"]["dropped"] == {"removed": 1}
    assert (project.pool(), SECRET in kept(project)) == ([("2", "残る")], False)


def test_erasing_a_repost_leaves_the_original():
    project = ApiProject()
    project.upload(posts(("1", SECRET), ("2", f"RT @a: {SECRET}")))
    project.erase("2")
    assert (project.pool(), project.export("dropped")) == ([("1", SECRET)], [])


def test_a_common_phrase_of_other_people_stays_and_is_not_doubled():
    project, content = ApiProject(), posts(*((each, "特になし") for each in "123"))
    project.upload(content, drop="")
    assert project.erase("1")["removed"] == 1
    project.upload(content, drop="")
    assert project.pool() == [("2", "特になし"), ("3", "特になし")]


@pytest.mark.parametrize("document_id", ["7", None])
def test_a_sentence_goes_from_its_document_which_is_not_doubled(document_id):
    project = ApiProject(by_sentence=True, votes=1, quality_checks=False)
    content = jsonl([{"id": document_id, "text": "朝に着いた。極秘だ。@a 内緒です。夜に帰った。"}])
    project.upload(content + posts(("8", "別の話。極秘だ。")))
    stem = project.pool()[-1 if document_id is None else 0][0].partition("#")[0]
    assert project.erase(f"{stem}#2", f"{stem}#3")["removed"] == 2
    assert [project.upload(content, sentences=each)["result"]["kept"] for each in (True, False)] == [0, 0]
    assert sorted(text for _, text in project.pool()) == [
        "別の話。",
        "夜に帰った。",
        "朝に着いた。",
        "極秘だ。",
    ]
    items = project.start(posts=0).people(1)[0].work()["items"]
    assert {each["text"]: each["context"]["before"] for each in items}["夜に帰った。"] == ""
    assert "内緒" not in kept(project)


def test_a_document_goes_with_its_title_and_copies_and_others_keep_the_same_sentence():
    project, thanks = ApiProject(by_sentence=True), "どうもありがとうございました。"
    rows = [{"id": each, "title": "極秘の題", "text": f"極秘の話。{thanks}"} for each in "12"]
    content = jsonl(
        [*rows, {"id": "3", "text": f"RT @a: {rows[0]['text']}"}, {"id": "4", "text": f"別。{thanks}"}]
    )
    project.upload(content)
    project.upload(content, sentences=False)
    project.erase("2")
    project.upload(content)
    assert project.pool() == [("4", f"別。{thanks}"), ("4#1", "別。"), ("4#2", thanks)]
    assert "極秘" not in kept(project)


def test_the_api_refuses_an_id_of_different_posts_unless_the_upload_is_named():
    project = ApiProject()
    uploads = [project.send(posts(("1", text), ("2", "同じ投稿"))).json()["upload"] for text in ("甲", "乙")]
    early = project.post("removals", ids=["1"])  # The imports are still waiting.
    assert "several different posts: 1." in project.finished(early)["error"]
    refusal = project.post("removals", ids=["2", "1"])
    assert (refusal.status_code, len(project.pool())) == (400, 3)
    assert project.erase("1", "2", upload=uploads[1])["removed"] == 2
    assert project.erase("2")["unknown"] == 1
    project.upload(posts(("1", "丙"), ("2", "丁")))
    assert project.pool() == [("1", "丙"), ("1", "甲"), ("2", "丁")]


def test_a_services_id_stays_out_with_any_text_and_so_does_an_unknown_id():
    project, on_x = ApiProject(), "1478720123456789012"
    project.upload(posts((on_x, SECRET)))
    project.erase(f"X.com/a/status/{on_x}", '"later"')
    assert project.upload(posts((on_x, "編集された本文"), ("later", "後から")))["result"]["dropped"] == {
        "removed": 2
    }


def test_a_stored_id_with_a_space_is_one_id(client):
    project = ApiProject()
    project.upload(posts(("12 34", "甲"), ("12", "乙"), ("34", "丙"), ("56 78", "丁")))
    project.erase("12 34")
    manager = Manager(client, project)
    assert "erased earlier: 1" in manager.preview(ids="56 78\n12 34")
    manager.confirm()
    assert project.pool() == [("12", "乙"), ("34", "丙")]


def test_the_page_shows_what_will_go_and_takes_only_what_is_ticked(client):
    project, rounded = ApiProject(), "1.47872E+18"
    project.upload(posts(("1", SECRET), ("2", f"RT @a: {SECRET}"), *((rounded, f"{n}番") for n in range(50))))
    manager = Manager(client, project)
    page = manager.preview(ids=f"1, {rounded}, 404")
    assert all(part in page for part in (SECRET, "Copies besides: 1", "49番", "not found: 1"))
    assert len(project.pool()) == 51
    keys = re.findall(r'name="key" value="(\S+)"', page)
    assert "Posts erased: 3." in manager.confirm(key=keys[:2], copies="on")
    assert "already" in client.post(manager.path, {"erase": "", "key": keys}).text
    run_jobs()
    assert sorted(text for _, text in project.pool()) == sorted(f"{n}番" for n in range(2, 50))
    assert project.upload(posts(("404", "後から"), (rounded, "新しい")))["result"]["kept"] == 2


def test_browse_erases_exactly_one_post(client):
    project, content = ApiProject(), posts(("1", SECRET), ("1", "別の投稿"), ("2", SECRET))
    project.upload(content, drop="")
    manager = Manager(client, project)
    first = re.findall(r'name="post" value="(\d+)"', client.get(manager.browse).text)[0]
    assert "別の投稿" not in manager.preview(post=first)
    client.post(manager.path, {"cancel": ""})
    assert "(2 with the copies in the pool)" in manager.preview(post=first)
    assert "Posts erased: 1." in manager.confirm()
    project.upload(content, drop="")
    assert project.pool() == [("1", "別の投稿"), ("2", SECRET)]
    assert "no longer" in manager.preview(post=first)


def test_the_report_is_the_same_after_a_restart_and_other_examples_stay():
    project = ApiProject()
    report = project.upload(posts(("1", SECRET), ("2", f"RT @a: {SECRET}"), ("3", "RT @a: 残る例")))
    asked = project.post("removals", ids=["1"])
    with (
        mock.patch.object(erase_posts, "advance", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        run_jobs()
    Job.objects.filter(state="running").update(state="queued")
    assert project.finished(asked)["result"] == {"removed": 1, "other_rows": 1, "unknown": 0}
    examples = project.client.get(f"/api/jobs/{report['id']}/").json()["result"]["examples"]
    assert examples == {"repost": [{"line": 3, "text": "RT @a: 残る例"}]}


@pytest.mark.parametrize("erased", ["1", "7"])
def test_a_common_answer_of_a_survey_stays_in_the_pool_and_is_not_barred(erased):
    project = ApiProject()
    project.upload(posts(*((str(number), "特になし") for number in range(1, 21))))
    assert project.erase(erased) == {"removed": 1, "other_rows": 0, "unknown": 0}
    assert project.pool() == [("2" if erased == "1" else "1", "特になし")]
    assert project.upload(posts(("100", "特になし")))["result"]["dropped"] == {"duplicate": 1}


def test_a_duplicate_that_is_not_to_be_erased_takes_the_posts_place(client):
    project = ApiProject()
    project.upload(posts(("a", SECRET), ("b", SECRET)))
    (manager := Manager(client, project)).preview(ids="a")
    manager.confirm()
    assert (project.pool(), project.export("dropped")) == ([("b", SECRET)], [])


def test_an_id_that_one_upload_lacks_keeps_nothing_out():
    project = ApiProject()
    assert project.erase("8", upload=project.send(posts(("1", "甲"))).json()["upload"])["unknown"] == 1
    assert project.upload(posts(("8", "乙")))["result"]["kept"] == 1


def test_a_preview_is_made_again_if_the_posts_have_changed(client):
    project = ApiProject()
    project.upload(posts(("1", SECRET)))
    (manager := Manager(client, project)).preview(ids="1")
    project.upload(posts(("2", f"{SECRET} https://t.co/a")))
    with mock.patch("annotation_site.jobs.lifecycle._pause", run_jobs):
        page = client.post(manager.path, {"erase": "", "copies": ""}, follow=True).text
    assert ("Check once more" in page, "Copies besides: 1" in page, len(project.pool())) == (True, True, 2)


def test_a_text_that_was_pasted_as_an_id_goes_with_its_post(client):
    project = ApiProject()
    project.upload(posts(("1", SECRET)))
    Manager(client, project).preview(ids=SECRET)
    project.erase("1")
    assert SECRET not in kept(project)


def test_models_and_their_results_keep_no_erased_post(client, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        project = demo_project(budget=60)
        models = [project.post("models", kind=kind).json()["id"] for kind in ("fast", "paper")]
        run_jobs()
        project.post(f"models/{models[0]}/apply")
        labelled = project.export("labels")[::2]
        table = "\n".join(["text", *(row["text"] for row in labelled)]).encode()
        assert project.upload(table, "a.csv", f"models/{models[0]}/files")["state"] == "done"
        assert project.erase(*(row["id"] for row in labelled))["removed"] == len(labelled)
    client.force_login(project.owner)
    pages = [client.get(f"/projects/{project.id}/models/{model}/").text for model in models]
    everything = "".join([kept(project), traces.in_files(), traces.in_pages(client, project), *pages])
    texts = [text for row in labelled for text in (row["text"], normalize(row["text"]))]
    assert [text for text in texts if text in everything] == []
