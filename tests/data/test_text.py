"""`read_text`: its sources, its words, what it leaves out, and each document's place."""

import io

import pandas as pd
import pytest

from hedgerow.core import InputError, example_path, read_text
from hedgerow.core.data.documents import text_column

ENGLISH = "The dog is in the garden, and it was with a cat that they have seen."
GERMAN = "Der Hund ist mit der Katze in dem Garten, und sie wird nicht gezeigt."


def file(text, encoding="utf-8"):
    return io.BytesIO(text.encode(encoding))


def words(text):
    return set(read_text([text], keep_all=True).letters)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lines_keep_their_numbers_and_first_words(encoding):
    text = file("Café, 'café' isn’t!\r\n\r\n...\risn't   tea\n", encoding)
    texts = read_text(text, keep_all=True, encoding=encoding)
    assert texts.letters == ("café", "isn't", "tea")
    assert texts.matrix.toarray().tolist() == [[2, 1, 0], [0, 0, 0], [0, 1, 1]]
    assert texts.first_words.to_dict() == {1: "Café, 'café' isn’t!", 3: "...", 4: "isn't tea"}
    assert "no topic: 1 document." in texts.notes[0]


def test_leading_blank_and_skipped_lines_shift_no_number():
    assert read_text(file("Title\n\n\ncat\n \ncat\n"), skip_rows=1).index.tolist() == [4, 6]


def test_a_list_a_series_a_frame_and_a_column_agree():
    rows = ["oil paint, canvas", None, "oil\non canvas", "paint"]
    series = pd.Series(rows, index=[*"wxyz"], name="medium")
    sources = [
        (read_text(rows), [0, 1, 2, 3]),
        (read_text(iter(rows)), [0, 1, 2, 3]),
        (read_text(series.astype("category")), [*"wxyz"]),
        (read_text(series.to_frame(), "medium"), [*"wxyz"]),
        (read_text(file(series.to_csv(index_label="name")), column="Medium"), [2, 3, 4, 5]),
    ]
    for texts, index in sources:
        assert texts.letters == ("canvas", "oil", "paint")
        assert texts.matrix.toarray().tolist() == [[1, 1, 1], [0, 0, 0], [1, 1, 0], [0, 0, 1]]
        assert texts.index.tolist() == index
        assert texts.first_words.tolist() == ["oil paint, canvas", "", "oil on canvas", "paint"]


def test_the_example_is_read_by_its_column():
    texts = read_text(example_path("tate_media"), "medium")
    assert texts.matrix.shape[0] == 4284
    assert texts.first_words[3] == "Etching on paper"
    assert "paper" in texts.letters
    assert "on" not in texts.letters
    assert "name it" in " ".join(read_text(example_path("tate_media")).notes)


def test_first_words_end_between_words():
    (start,) = read_text(["hedgerow " * 100]).first_words
    assert start == " ".join(["hedgerow"] * 8) + "…"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hy\u00adphen hy\u200dphen", {"hyphen"}),
        ("cafe\u0301 CAFÉ ｃａｆé", {"café"}),
        ("one\u200btwo\u00a0three—four/five", {"one", "two", "three", "four", "five"}),
        ("tea &amp; cake<br />caf&eacute; pens&notes", {"tea", "cake", "café", "pens", "notes"}),
        ("x<y and z>w", {"x", "y", "and", "z", "w"}),
        ("U.S. 3.5 10:30 end.Next", {"u.s", "3.5", "10:30", "end", "next"}),
        ("#tag @name ❤️", {"tag", "name"}),
        pytest.param("cut short\ud83d", {"cut", "short"}, id="half an emoji"),
        ("机器学习，好。GPU加速", {"机器", "器学", "学习", "好", "gpu", "加速"}),
        ("東京でコーヒーを", {"東京", "で", "コーヒー", "を"}),
        ("น้ำมัน", {"น้ำมั", "มัน"}),
        ("हिन्दी भाषा 한국어 İzmir", {"हिन्दी", "भाषा", "한국어", "izmir"}),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    "link",
    ["https://t.co/Ab1", "www.cats.org", "bit.ly/x_y?z=1", "(http://a.b/c)", "ann@cats.org"],
)
def test_no_piece_of_a_link_is_a_word(link):
    texts = read_text([f"cats {link}"] * 2)
    assert texts.letters == ("cats",)
    assert texts.notes == ("Left out: 2 links.",)


@pytest.mark.parametrize(
    ("documents", "kept", "named"),
    [
        ([ENGLISH], {"dog", "garden", "cat", "seen"}, "English"),
        ([GERMAN], {"hund", "katze", "garten", "gezeigt"}, "German"),
        ([ENGLISH + " Hat, war."], {"dog", "garden", "cat", "seen", "hat", "war"}, "English"),
        (["dog dog dog on men"], {"dog", "men"}, "English"),
    ],
)
def test_stop_words_are_those_of_the_texts_language(documents, kept, named):
    texts = read_text(documents * 2)
    assert set(texts.letters) == kept
    assert f" {named} stop word" in texts.notes[0]


def test_two_languages_lose_the_stop_words_of_both():
    letters = read_text([ENGLISH, GERMAN] * 2).letters
    assert not {"the", "der", "und"} & set(letters)
    assert {"garden", "garten"} <= set(letters)


def test_lone_letters_and_small_numbers_are_stop_words_unless_they_are_the_text():
    texts = read_text(["film, 16 mm, b and w, 1970 print"] * 2)
    assert texts.letters == ("1970", "film", "mm", "print")
    assert read_text(["a b 7", "b a 7 i i"]).letters == ("7", "a", "b", "i")


def test_options_keep_or_leave_out_more():
    documents = ["the oil oil oil paint paint ink ink zinc www.a.org"]
    assert read_text(documents).letters == ("ink", "oil", "paint")
    assert read_text(documents, keep_all=True).matrix.sum() == 10
    assert read_text(documents, extra_stop_words=["Oil"]).letters == ("ink", "paint")
    assert read_text(documents, max_words=2).letters == ("ink", "oil")
    assert read_text(["one new sentence"]).letters == ("new", "one", "sentence")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "no words"),
        (["...", None], {}, "no words"),
        (["the and"], {}, "only 2 English stop words"),
        (["cat", 3], {}, "Document 1 is 3"),
        ([["cat", "dog"]], {}, "not text"),
        (7, {}, "not a int"),
        (["cat"], {"column": "a"}, "Only a table"),
        (["cat"], {"skip_rows": 1}, "only be set for a file"),
        (pd.DataFrame({"a": ["cat"]}), {}, "one of 'a'"),
        (file("a,b\nx,y\n"), {"column": "c"}, "no column 'c'"),
    ],
)
def test_bad_texts_are_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        read_text(source, **options)


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("id,title,post\n1,Red fox,The fox ran off today\n2,Sea,Waves broke on it\n", "post"),
        ("n,句子\n1,机器学习很有用\n2,今天天气很好\n", "句子"),
        ("name,cat,dog,ant\nAnn Lee,1,2,0\nBo Ek,0,3,1\n", None),
        ("doc,word,count\nA Tale of Two Cities,wine,3\nA Room with a View,sun,2\n", None),
        ("user,item\nann,tea\nbo,jam\n", None),
    ],
)
def test_a_table_is_text_only_if_a_column_has_more_words_than_it_has_numbers(table, column):
    assert text_column(file(table)) == column
