import io
import re

import pandas as pd
import pytest
from driving import open_page, problems
from streamlit.testing.v1 import AppTest

from hedgerow import core

TABLE = b"who,smokes,age\n" + b"".join(
    b"p%d,%s,%d.5\n" % (i, [b"Yes", b"yes", b"no"][i % 3], i) for i in range(40)
)


def script():
    import streamlit as st

    from hedgerow.ui.uploads.picker import pick_upload

    if kind := st.session_state["kind"]:
        st.session_state["picked"] = pick_upload(kind)


def session(kind="table"):
    app = AppTest.from_function(script, default_timeout=60)
    app.session_state["kind"] = kind
    return app.run()


def upload(app, content, name="mine.csv"):
    app.file_uploader[0].set_value((name, content, "text/csv")).run()
    app.button(key=f"review:{app.session_state['kind']}").click().run()
    assert not app.exception
    return app.session_state["picked"]


def correct(app, label, value):
    widgets = [*app.selectbox, *app.multiselect, *app.number_input, *app.toggle]
    next(widget for widget in widgets if widget.label == label).set_value(value).run()
    app.run()  # The dialog reruns alone; the page follows.
    assert not app.exception
    return app.session_state["picked"]


def shown(elements):
    return re.sub(r"\\(.)|\u2060", r"\1", " ".join(element.value for element in elements))


def test_what_was_understood_is_shown():
    app = session()
    upload(app, TABLE)
    for part in ["40 rows and 2 columns", "'who' is left out", "are one state", "'age' is binned"]:
        assert part in shown([*app.caption, *app.text])


def test_a_bad_file_gets_a_message_and_the_previous_data_stays():
    app = session()
    good = upload(app, TABLE)
    assert upload(app, b"", "empty.csv") == good
    assert re.search("empty.csv: The file is empty.*Still using mine.csv", shown(app.error))
    app.button(key="remove:table").click().run()
    assert not app.error
    assert app.session_state["picked"] == good


@pytest.mark.slow
def test_an_upload_outlasts_its_page_and_is_private():
    app = session()
    key = upload(app, TABLE)
    for kind in (None, "table"):
        app.session_state["kind"] = kind
        app.run()
    assert app.session_state["picked"] == key
    other = session()
    assert other.session_state["picked"] is None
    # Results are cached by key, and they quote the file's name.
    assert upload(other, TABLE, "theirs.csv") != key


def test_corrections_are_in_the_code_which_gives_the_same_table(tmp_path, monkeypatch):
    app, name = session(), "it's mine.csv"
    keys = {upload(app, TABLE, name)}
    for label, value in [
        ("Separator", ","),
        ("Keep as written", ["who"]),
        ("Leave out", ["smokes"]),
        ("Bin", ["age"]),
        ("Bins", 2),
    ]:
        picked = correct(app, label, value)
        keys.add(picked)
    assert len(keys) == 6
    assert picked.value.nunique().to_dict() == {"who": 40, "age": 2}
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(TABLE)
    pd.testing.assert_frame_equal(eval(picked.code, vars(core).copy()), picked.value)
    assert len(correct(app, "First row", False).value) == 41


def test_a_refused_file_can_be_corrected():
    app = session("coins")
    assert upload(app, b"heads,count\n0,5\n1,7\n") is None
    picked = correct(app, "Or, tosses of each coin", 3)
    assert picked.code == "read_coins('mine.csv', tosses=3)"
    assert picked.value.values.tolist() == [[0, 3, 5], [1, 3, 7]]
    assert not app.error


def test_a_sheet_can_be_chosen():
    app, book = session(), io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        for name in ("first", "second"):
            pd.DataFrame({name: [1, 2, 1]}).to_excel(writer, sheet_name=name, index=False)
    assert list(upload(app, book.getvalue(), "book.xlsx").value) == ["first"]
    assert list(correct(app, "Sheet", "second").value) == ["second"]


def test_documents_may_be_text_or_counts():
    app = session("counts")
    assert upload(app, b"cat,dog\n1,2\n", "pets.txt").code == "read_text('pets.txt')"
    assert correct(app, "Read as", "counts").value.matrix.toarray().tolist() == [[1, 2]]


def visit_another_page(app):
    kind = app.session_state["kind"]
    for each in (None, kind):
        app.session_state["kind"] = each
        app.run()


@pytest.mark.parametrize("corrected", [False, True])
def test_the_cross_removes_the_file(corrected):
    app = session()
    upload(app, TABLE)
    if corrected:
        correct(app, "Rows to skip", 5000)  # which is refused
    app.button(key="remove:table").click().run()
    assert app.session_state["picked"] is None
    assert not [*app.button, *app.caption, *app.error]


def test_a_removed_file_does_not_stand_in_for_the_next():
    app = session()
    upload(app, TABLE)
    app.button(key="remove:table").click().run()
    assert upload(app, b"", "empty.csv") is None


@pytest.mark.slow
def test_a_page_says_that_a_file_waits_for_an_answer():
    app = open_page("coins", data="upload")
    app.file_uploader[0].set_value(("a.csv", b"passed,failed\n3,7\n1,4\n", "text/csv")).run()
    assert "not read yet" in shown(app.info)
    app.button(key="answer:coins:sidebar:1").click().run()
    assert (problems(app), list(app.info)) == ([], [])


def test_a_file_can_be_removed_on_another_page():
    app = session()
    upload(app, TABLE)
    visit_another_page(app)
    app.button(key="remove:table").click().run()
    assert app.session_state["picked"] is None
    assert not app.button


def test_choices_of_columns_outlast_a_change_of_layout():
    app = session()
    upload(app, b"Survey\n\n" + TABLE.replace(b"who", "wer·".encode()))
    correct(app, "Leave out", ["smokes", "wer·"])
    correct(app, "Bin", ["age"])
    assert "leave_out=['smokes'], bins={'age': 4}" in correct(app, "Encoding", "cp1252").code
    correct(app, "Encoding", None)
    assert "bins" not in correct(app, "Rows to skip", 3).code  # which passes over the names
    picked = correct(app, "Rows to skip", 2)
    assert "leave_out=['smokes', 'wer·']" in picked.code
    assert picked.value.nunique().to_dict() == {"age": 4}


def test_blanks_can_be_made_a_state():
    app = session()
    assert upload(app, b"a,b\nx,1\n,2\nNA,1\nx,2\n").value["a"].isna().sum() == 2
    assert "2 missing cells" in shown(app.caption)
    picked = correct(app, "A blank is a state of its own", True)
    assert picked.value["a"].tolist() == ["x", "(blank)", "NA", "x"]


@pytest.mark.parametrize("place", ["sidebar", "review"])
def test_a_doubt_is_one_click(place):
    app = session("coins")
    assert upload(app, b"school,passed,failed\na,30,70\nb,10,40\n") is None
    words = shown(app.warning) + re.sub(r"\\", "", " ".join(each.label for each in app.button))
    assert "row 2 is 30 of 70" in words
    assert "row 2 is 30 of 100" in words
    assert not re.search("[=_]", words)
    app.button(key=f"answer:coins:{place}:1").click().run().run()
    picked = app.session_state["picked"]
    assert picked.code == "read_coins('mine.csv', heads='passed', tails='failed')"
    assert picked.value.values.tolist() == [[30, 100, 1], [10, 50, 1]]
    assert not app.warning


def test_an_unsure_encoding_is_one_click():
    app = session()
    assert upload(app, "fee,paid\n£20,yes\n£35,no\n£20,no\n".encode("cp1252")) is None
    next(each for each in app.button if "£20" in each.label).click().run()
    assert app.session_state["picked"].value["fee"].tolist() == ["£20", "£35", "£20"]


def test_answers_to_two_doubts_add_up():
    app = session()
    upload(app, b"x,y\n1.10,2.10\n" + b"".join(b"%.1f,%.1f\n" % (n / 10, n / 9) for n in range(40)))
    for _ in "xy":
        app.button(key="answer:table:sidebar:1").click().run()
    assert app.session_state["picked"].code == "read_table('mine.csv', keep=['x', 'y'])"
