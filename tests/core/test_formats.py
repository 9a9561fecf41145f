import gzip
import io
import json
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pssa_core.dates import JAPAN, parse_date
from pssa_core.documents import sentences
from pssa_core.errors import InputError
from pssa_core.readers import READERS, Row, lines, read_posts, read_rows
from pssa_core.readers.ids import read_ids
from pssa_core.readers.labelled import read_labelled
from pssa_core.sifting import Rules, Sieve
from pssa_core.text import normalize
from pssa_core.writers import write_xlsx
from tests.support.posts import BOTH, OTHER, jsonl

FIXTURES = Path(__file__).parents[1] / "fixtures"
LONG = "列が長い & 日陰がない。\n屋根を付けてほしい &copy=1"
KEYS = ["data", "text", "meta", "id_str", "content", "reblog", "uri", "record", "post", "annotations"]
TEXT = st.text(st.sampled_from('あ高😊a1 ,;"\\\t\n=[]{}\x01_'), min_size=1).filter(str.strip)


def read(content, name):
    return list(read_posts(io.BytesIO(content.encode() if isinstance(content, str) else content), name))


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def reasons(content, name="a.jsonl", **rules):
    sieve = Sieve(Rules(**rules))
    return [
        sieve.reason_to_drop(row, normalize(row.post.text)) for row in read_rows(io.BytesIO(content), name)
    ]


@pytest.mark.parametrize(
    "name",
    ["x-v2.json", "twarc.jsonl", "twarc.csv", "x-v1.json", "tweets.js", "bluesky.json", "mastodon.json"],
)
def test_a_services_export_gives_whole_posts_and_their_kinds(name):
    content = (FIXTURES / name).read_bytes()
    first, *rest = posts = read(content, name)
    assert (first.text, first.id, parse_date(first.date)) == (
        LONG,
        "1478720000000000001",
        datetime(2026, 4, 3, 9, 5, tzinfo=JAPAN),
    )
    assert reasons(content, name) == [None, "repost", "reply", "private"][: len(posts)]
    assert len(rest) >= 2
    assert "内緒" not in repr(rest)
    assert (
        read(gzip.compress(content), f"{name}.gz")
        == read(zipped({f"書き出し/{name}": content}), "a.zip")
        == posts
    )


@pytest.mark.parametrize("name", ["doccano.csv", "doccano.jsonl", "label-studio.json"])
def test_other_tools_labels(name):
    with (FIXTURES / name).open("rb") as file:
        assert [row.labels for row in read_labelled(file, name)] == [BOTH, OTHER, []]


def test_an_x_archive_gives_long_posts_whole_and_never_a_direct_message():
    short = {
        "id_str": "1",
        "full_text": "列が長い &amp; 日陰がない。… https://t.co/a",
        "created_at": "Fri Apr 03 00:05:00 +0000 2026",
    }
    note = {"noteTweet": {"createdAt": "2026-04-03T00:04:59.000Z", "core": {"text": LONG}}}
    others = {
        "data/manifest.js": "",
        "data/direct-messages.js": '[{"text": "内緒"}]',
        "data/tweets_media/a.txt": "x",
    }
    own = {
        "data/tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": short}]),
        "data/note-tweet.js": "window.YTD.note_tweet.part0 = " + json.dumps([note]),
    }
    assert [post.text for post in read(zipped(others | own), "archive.zip")] == [LONG]
    with pytest.raises(InputError, match="no file of posts"):
        read(zipped(others), "archive.zip")


def test_a_mastodon_archive_gives_public_posts_alone():
    audiences = ["https://www.w3.org/ns/activitystreams#Public", "https://example.com/followers"]
    items = [
        {"type": "Create", "actor": "a", "to": [each], "object": {"content": "<p>声</p>"}}
        for each in audiences
    ]
    archive = zipped(
        {"outbox.json": json.dumps({"type": "OrderedCollection", "orderedItems": items}), "likes.json": "{}"}
    )
    assert [(post.text, post.kind) for post in read(archive, "a.zip")] == [("声", ""), ("", "private")]


def test_a_zip_is_read_whole_and_a_fault_names_its_member():
    members = {
        "1.csv": "text\n一",
        "2.jsonl": '{"text": "二"}',
        "README.txt": "説明",
        "__MACOSX/._1.csv": "\0",
    }
    assert [(post.text, post.place) for post in read(zipped(members), "a.zip")] == [
        ("一", "1.csv-line2"),
        ("二", "2.jsonl-line1"),
    ]
    with pytest.raises(InputError, match=r"^3\.csv: Line 1 has no column"):
        read(zipped({**members, "3.csv": "a,b\n1,2"}), "a.zip")


def test_a_zip_that_has_lost_bytes_is_called_damaged():
    with pytest.raises(InputError, match="damaged"):
        read(zipped({"a.csv": "text\n一"})[5:], "a.zip")


def test_a_new_reader_needs_only_its_line_even_inside_an_archive(monkeypatch):
    def read_words(file, columns):
        for number, word in enumerate(file.read().decode().split(), 1):
            yield Row(columns.post(number, [word, "", "", ""]), ["text"], [word])

    monkeypatch.setitem(READERS, ".words", read_words)
    content = "一 二".encode()
    files = {"a.words": content, "a.words.gz": gzip.compress(content), "a.zip": zipped({"a.words": content})}
    for name, packed in files.items():
        assert [post.text for post in read(packed, name)] == ["一", "二"]


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip"])
def test_a_file_that_unpacks_too_large_is_refused_before_any_row(name, monkeypatch):
    monkeypatch.setattr("pssa_core.readers.archives.MAX_UNPACKED_BYTES", 1000)
    content = b"text\n" + b"a\n" * 1000
    with pytest.raises(InputError, match="Unpacked"):
        next(
            read_rows(
                io.BytesIO(zipped({"a.csv": content}) if name == "a.zip" else gzip.compress(content)), name
            )
        )


@pytest.mark.parametrize("start", ["", "本文\r\n"])
def test_plain_lines(start):
    content = f'{start}高い, でも"うまい\r\n\r\nコメント\r\n'.encode("cp932")
    assert [post.text for post in read(content, "a.txt")] == ['高い, でも"うまい', "コメント"]


@given(st.lists(TEXT, max_size=5), st.sampled_from([None, 2]), st.booleans(), st.integers(1, 30))
def test_json_reads_the_same_wherever_it_is_cut_into_pieces(texts, indent, as_array, piece):
    rows = [{"id": 10**18 + at, "text": text, "more": [None, True, -1.5e3]} for at, text in enumerate(texts)]
    content = "".join(json.dumps(each, indent=indent) + "\n" for each in ([rows] if as_array else rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_PIECE_LENGTH", piece)
        assert [(post.text, post.id) for post in read(content, "a.json")] == [
            (row["text"], str(row["id"])) for row in rows
        ]


@given(
    st.recursive(
        st.none() | st.booleans() | st.sampled_from(["<![a", "文"]),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(
                st.sampled_from(KEYS),
                inner,
                max_size=4,
            )
        ),
    )
)
def test_any_json_gives_posts_or_an_input_error(value):
    try:
        assert all(isinstance(post.text, str) for post in read(json.dumps(value), "a.json"))
    except InputError as error:
        assert "Line" in str(error)


@given(st.lists(TEXT, max_size=3))
def test_a_workbook_reads_back(texts):
    write_xlsx(["text", "id"], [[(text, "1478720000000000001") for text in texts]], file := io.BytesIO())
    assert [post[1:3] for post in read(file.getvalue(), "a.xlsx")] == [
        (text, "1478720000000000001") for text in texts
    ]


def test_campaign_templates_go_only_when_asked():
    texts = [
        *(
            f"私は{name}に投票しました！あなたも投票して、抽選で限定グッズを当てよう #総選挙"
            for name in ("くじら", "ラッコ", "いるか")
        ),
        "投票に行った",
    ]
    content = jsonl({"text": text} for text in texts)
    assert reasons(content) == [None] * 4
    assert reasons(content, drop=["near_duplicate"]) == [None, "near_duplicate", "near_duplicate", None]


def test_the_cap_counts_each_keywords_different_posts():
    rows = [("USJ 1", "a"), ("USJ 1", "a"), ("ｕｓｊ 2", "b"), ("usj 3", "a"), ("海", "a")]
    content = jsonl({"text": text, "キーワード": keyword} for text, keyword in rows)
    assert reasons(content, keyword_cap=2, keywords=["USJ"]) == [None, None, None, "over_cap", None]
    assert reasons(content, keyword_cap=2) == [None, None, None, None, "over_cap"]


def test_sentences_end_outside_brackets():
    text = "彼は「行く。必ず。」と言った。本当！？\n\n見て https://example.com/?a=1 ね。３．５倍"
    assert sentences(text) == [
        "彼は「行く。必ず。」と言った。",
        "本当！？",
        "見て https://example.com/?a=1 ね。",
        "３．５倍",
    ]


@given(st.text("あ。「」！\n（1．"))
def test_splitting_loses_no_character(text):
    assert "".join(sentences(text)) == text.replace("\n", "")


def test_files_of_ids():
    for name, content in (
        ("a.txt", "12\n34\n"),
        ("a.csv", "12\n34\n"),
        ("a.txt", "id\n12\n34"),
        ("a.csv", "No,URL\n1,12\n2,34\n"),
        ("a.csv", "メモ,ID\na,12\nb,34\n"),
    ):
        assert read_ids(io.BytesIO(content.encode()), name) == ["12", "34"]
