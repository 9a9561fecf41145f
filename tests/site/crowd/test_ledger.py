import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from tests.support.api import ApiProject
from tests.support.result_files import Row, check, code_of, mistyped, result_file, verdicts

APPROVED, CONTESTED = ("approve", "complete"), ("check", "contested")
REUSED, UNKNOWN = ("reject", "reused_code"), ("reject", "unknown_code")


@pytest.fixture
def project():
    """Six links, of which the last is not used."""
    project = ApiProject(
        block_sizes=[30], quota=2, price=100, evaluation_size=0, quality_checks=False
    ).start()
    people = project.hire(6)
    project.codes = list(map(code_of, people[:5]))
    project.links = [person.details["link"] for person in people]
    project.names = [person.details["name"] for person in people]
    return project


def ledger(project):
    return sorted((row["worker"], row["link"] or "", row["verdict"]) for row in project.export("payments"))


def test_each_code_gets_its_verdict_and_the_same_file_the_same_ones(project):
    good, failed, typo, *_ = project.codes
    project.post(f"annotators/{project.get('links')[1]['annotator']}/discard")
    wide = good.lower().translate({code: code + 0xFEE0 for code in range(33, 127)})
    rows = [
        Row(code, worker)
        for code, worker in zip([wide, failed, mistyped(typo), "AAAAAAAA"], "甲乙丙丁", strict=True)
    ]
    for _ in range(2):
        response = project.send(result_file(*rows), "結果.csv", "payments")
        assert verdicts(response) == [APPROVED, ("check", "failed_checks"), ("check", "mistyped"), UNKNOWN]
    assert [row["likely_code"] for row in response.json()["results"]] == [None, None, typo, None]
    assert [link["name"] for link in response.json()["unclaimed"]] == project.names[3:5]
    assert (len(project.export("payments")), len(response.json()["lists"])) == (4, 1)


def test_a_file_with_nothing_but_a_typo_is_read(project):
    assert check(project, Row(mistyped(project.codes[0]), "甲")) == [("check", "mistyped")]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("with_links", [True, False])
def test_the_link_decides_between_two_who_hand_in_one_code(project, with_links, step):
    code = project.codes[0]
    rows = [Row(code, "写した人", "1", project.links[5]), Row(code, "本人", "2", project.links[0])]
    rows = [row if with_links else row._replace(link="") for row in rows]
    assert check(project, *rows[::step])[::step] == ([REUSED, APPROVED] if with_links else [CONTESTED] * 2)


def test_the_workers_id_decides_where_their_other_link_was_in_the_same_browser(client, project):
    for link in project.links[:2]:
        client.get(link)
    first, second, *_ = project.codes
    assert check(project, Row(second, "写した人"), Row(second, "本人"), Row(first, "本人")) == [
        REUSED,
        APPROVED,
        APPROVED,
    ]


def test_a_worker_who_hands_in_one_code_for_two_tasks_is_paid_once(project):
    code = project.codes[0]
    assert check(project, Row(code, "甲", "2"), Row(code, "甲", "1")) == [REUSED, APPROVED]


def test_a_typo_is_a_rival_to_an_exact_copy(project):
    code = project.codes[0]
    assert check(project, Row(code, "写した人"), Row(mistyped(code), "本人")) == [CONTESTED] * 2


def test_a_wrong_code_is_not_rejected_if_the_workers_own_link_was_done(project):
    first, links = project.codes[0], project.links
    rows = [
        Row(first, "甲", "", links[0]),
        Row(first, "乙", "", links[1]),
        Row("なし", "丙", "", links[2]),
        Row("なし", "丁", "", links[5]),
    ]
    assert check(project, *rows) == [APPROVED, ("check", "other_link"), ("check", "no_code"), UNKNOWN]
    [row] = (each for each in project.export("payments") if each["worker"] == "乙")
    assert "already approved" in project.post(f"payments/{row['id']}", verdict="approve").json()["error"]
    project.post(f"payments/{row['id']}", verdict="approve", link=project.names[1])
    assert check(project, *rows[:2]) == [APPROVED, ("approve", "overruled")]
    assert project.get("costs")["spent"]["approved"] == 200


def test_a_corrected_list_repairs_the_verdicts_and_keeps_the_approvals(project):
    good, copied, typo, *_ = project.codes
    first = [Row(good, "甲"), Row(copied, "写した人"), Row(copied, "乙"), Row(mistyped(typo), "丙")]
    assert check(project, *first) == [APPROVED, CONTESTED, CONTESTED, ("check", "mistyped")]
    approved_at = project.export("payments")[0]["approved_at"]
    assert check(project, Row(good, "甲"), Row(copied, "乙"), Row(typo, "丙")) == [APPROVED] * 3
    assert check(project, *first) == [APPROVED, ("reject", "left_out"), APPROVED, ("check", "corrected")]
    assert sorted(row["verdict"] for row in project.export("payments")) == [*["approve"] * 3, "reject"]
    assert project.export("payments")[0]["approved_at"] == approved_at


def test_a_further_download_that_lacks_one_rival_approves_neither(project):
    code, other, *_ = project.codes
    check(project, Row(code, "本人", "1"), Row(code, "写した人", "2"))
    assert check(project, Row(code, "写した人", "2"), Row(other, "別の人", "3")) == [CONTESTED, APPROVED]


def test_a_rival_that_a_correction_leaves_out_is_announced_and_can_come_back(client, project):
    rivals = [Row(project.codes[0], worker) for worker in "甲乙"]
    check(project, *rivals)
    client.force_login(project.owner)
    file = SimpleUploadedFile("訂正.csv", result_file(rivals[0]))
    page = client.post(f"/projects/{project.id}/approval/", {"file": file}, follow=True)
    assert "乙" in str(list(page.context["messages"])[-1])
    assert project.get("log")["results"][0]["details"] == {
        "file": "訂正.csv",
        "codes": 1,
        "approved": 1,
        "corrected": 1,
    }
    assert check(project, rivals[1]) == [("check", "claimed_before")]


def test_an_approval_that_a_later_file_shows_to_be_a_copy_says_so(project):
    copier, worker = Row(project.codes[0], "写した人"), Row(project.codes[0], "本人")
    check(project, copier)
    later = [copier._replace(link=project.links[5]), worker._replace(link=project.links[0])]
    assert check(project, *later) == [("approve", "approved_a_copy"), ("check", "proven_owner")]
    project.post(f"payments/{project.export('payments')[0]['id']}", verdict="reject")
    assert check(project, *later) == [("reject", "overruled"), APPROVED]


def test_ids_that_excel_has_stripped_of_zeros_are_the_same_row(project):
    for worker, task in (("0001008", "00112"), ("1008", "112")):
        assert check(project, Row(project.codes[0], worker, task)) == [APPROVED]


def test_every_list_stays_in_the_ledger_and_can_be_exported(project):
    for code, worker in zip(project.codes, "甲乙", strict=False):
        check(project, Row(code, worker))
    latest, earlier = project.get("payments")["lists"]
    exports = [
        project.export("payments", query) for query in ("", f"?list={earlier['id']}", f"?list={latest['id']}")
    ]
    assert [[row["worker"] for row in rows] for rows in exports] == [["甲", "乙"], ["甲"], ["乙"]]


def test_a_link_is_approved_once_however_its_code_comes_again(project):
    code = project.codes[0]
    assert verdicts(project.post("payments", codes=code)) == [APPROVED]
    assert check(project, Row(code, "甲"), Row(code, "乙")) == [("check", "claimed_before")] * 2
    assert check(project, Row(code, "甲", "1")) == [("check", "claimed_before")]
    assert [row["verdict"] for row in project.export("payments")].count("approve") == 1


def test_a_pasted_approval_gets_its_workers_name_from_a_later_file(project):
    project.post("payments", codes=project.codes[0])
    assert check(project, Row(project.codes[0], "甲", "1")) == [APPROVED]
    assert verdicts(project.post("payments", codes="\n".join(project.codes[:2]))) == [APPROVED] * 2
    assert ledger(project) == [("", project.names[1], "approve"), ("甲", project.names[0], "approve")]


def test_the_manager_overrules_and_that_outlasts_later_lists(project):
    code = project.codes[0]
    check(project, Row(code, "写した人"))
    assert check(project, Row(code, "本人")) == [("check", "claimed_before")]
    copier, worker = (f"payments/{row['id']}" for row in project.export("payments"))
    assert project.post(worker, verdict="approve").status_code == 400
    project.post(copier, verdict="reject")
    assert check(project, Row(code, "写した人"), Row(code, "本人")) == [("reject", "overruled"), APPROVED]
    assert project.post(copier, verdict="").json()["reason"] == "claimed_before"
    assert project.get("log")["results"][0]["details"] == {
        "link": project.names[0],
        "worker": "写した人",
        "verdict": "",
    }


def test_the_manager_decides_on_a_link_that_nobody_has_claimed(project):
    path = f"links/{project.get('links')[0]['id']}"
    assert [project.post(path, verdict="approve").status_code for _ in range(2)] == [204, 400]
    assert check(project, Row(project.codes[0], "甲")) == [("approve", "overruled")]
    assert len(project.export("payments")) == 1


def test_undoing_the_decision_on_an_unclaimed_link_leaves_it_unclaimed(project):
    project.post(f"links/{project.get('links')[0]['id']}", verdict="reject")
    project.post(f"payments/{project.export('payments')[0]['id']}", verdict="")
    assert (project.export("payments"), len(project.get("payments")["unclaimed"])) == ([], 5)


def test_a_typo_that_the_manager_approved_is_the_same_row_once_it_is_mended(project):
    code = project.codes[0]
    check(project, Row(mistyped(code), "甲"))
    project.post(f"payments/{project.export('payments')[0]['id']}", verdict="approve")
    assert check(project, Row(code, "甲")) == [("approve", "overruled")]
    assert len(project.export("payments")) == 1


def test_a_pasted_code_mends_a_lone_typo_and_settles_no_contest(project):
    lone, contested, *_ = project.codes
    check(project, Row(mistyped(lone), "甲"), Row(mistyped(contested), "本人"), Row(contested, "写した人"))
    assert verdicts(project.post("payments", codes=f"{lone}\n{contested}")) == [APPROVED, CONTESTED]


def test_a_link_that_a_worker_pasted_for_a_code_is_matched_and_not_stored(project):
    assert check(project, Row(project.links[0], "甲"), Row(project.codes[1], "乙")) == [
        ("check", "mistyped"),
        APPROVED,
    ]
    assert project.links[0][-41:] not in str(project.export("payments"))


def test_shuffled_repeated_and_corrected_files_end_in_the_same_ledger(project):
    """The right file has honest workers, and may have a copier and a made-up code."""

    def ledger_after(files):
        with transaction.atomic():
            for rows in files:
                check(project, *rows)
                approved = [link for _, link, verdict in ledger(project) if verdict == "approve"]
                assert len(approved) == len(set(approved))
            result = ledger(project)
            transaction.set_rollback(True)
        return result

    for seed in range(25):
        chance = random.Random(seed)
        right = [Row(code, f"w{at}", str(at), project.links[at]) for at, code in enumerate(project.codes)]
        right += chance.sample(
            [Row(project.codes[0], "copier", "8", project.links[5]), Row("QQQQQQQQ", "liar", "9")],
            chance.randint(0, 2),
        )
        blank = dict.fromkeys(chance.sample(["task", "link"], chance.randint(0, 2)), "")
        right = [row._replace(**blank) for row in right]

        def faulty(chance=chance, right=right, blank=blank):
            """Some codes are mistyped, and some rows are missing. The first link's rivals stay together."""
            rivals = [row for row in right if row.code == project.codes[0]]
            rest = [row for row in right if row not in rivals and chance.random() < 0.8]
            rows = rivals + [
                row._replace(code=mistyped(row.code))
                if row.code in project.codes and chance.random() < 0.4
                else row
                for row in rest
            ]
            rows += [] if "task" in blank else chance.sample(rows, 1)
            return chance.sample(rows, len(rows))

        earlier = [faulty() for _ in range(chance.randint(1, 3))]
        sent = [*earlier, chance.sample(right, len(right))]
        sent += [chance.sample(rows, len(rows)) for rows in chance.choices(sent, k=2)]
        assert ledger_after(sent) == ledger_after([right]), seed
