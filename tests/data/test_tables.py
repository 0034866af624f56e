import csv
import gzip
import io
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hedgerow.core import InputError, csv_bytes, example_path, inspect_file, read_table
from hedgerow.core.data.files import content
from hedgerow.core.encoding import encode_table
from hedgerow.core.encoding.blanks import BLANK
from hedgerow.core.inspection import KINDS

HEADER = ["city", "smokes", "dose"]
ROWS = [
    ["Zürich", "yes", 1.5],
    ["São Paulo", "no", 2],
    ["Paris, TX", "no", 1.5],
    ["Zürich", "no", 2],
    ["São Paulo", "yes", 1.5],
    ["Paris, TX", "yes", 2],
] * 2


def read(text, **options):
    return read_table(io.BytesIO(text.encode() if isinstance(text, str) else text), **options)


def notes(text, **options):
    return " ".join(inspect_file(io.BytesIO(text.encode()), **options).notes)


def workbook(**sheets):
    file = io.BytesIO()
    book = openpyxl.Workbook(write_only=True)  # which states no sheet's extent
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.slow
@settings(max_examples=150)
@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(
        [[], [["Survey"]], [["Survey, 2024"], []], [["Survey", "", ""]], [["By", "me"], [], []]]
    ),
    habits=st.sets(st.sampled_from(["index", "spaces", "empty", "quotes", "trailing", "comma"])),
)
def test_any_mix_of_habits_reads_as_the_clean_file(separator, encoding, end, title, habits):
    rows = [list(map(str, row)) for row in [HEADER, *ROWS]]
    if "comma" in habits and separator != ",":
        rows = [[*row[:2], row[2].replace(".", ",")] for row in rows]
    if "spaces" in habits:
        rows = [[f" {cell}\u00a0" for cell in row] for row in rows]
    if "index" in habits:
        rows = [[str(place - 1) if place else "", *row] for place, row in enumerate(rows)]
    if "trailing" in habits:
        rows = [[*row, ""] for row in rows]
    if "empty" in habits:
        rows = [*rows[:2], [], *rows[2:], [""] * len(rows[0]), []]
    text = io.StringIO()
    quoting = csv.QUOTE_ALL if "quotes" in habits else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(
        title + rows
    )
    # No-break spaces join plain words to the accented ones, which leaves a code page in doubt.
    stated = {"encoding": encoding} if encoding == "cp1252" and "spaces" in habits else {}
    table = read(text.getvalue().encode(encoding), **stated)
    assert (list(table), table.values.tolist()) == (HEADER, ROWS)


@pytest.mark.parametrize("word", ["café", "señor", "€5", "Größe", "O’Brien", "œuf"])
def test_short_windows_files(word):
    assert read(f"a,b\n{word},1\n".encode("cp1252"))["a"].iloc[0] == word


@pytest.mark.parametrize("name", ["BMI", "BM", "MZ", "ID3", "PK", "RIFF", "GIF", "OTTO", "BZh"])
def test_a_heading_is_not_taken_for_a_binary_signature(name):
    assert list(read(f"{name},b\n1,2\n3,4\n5,6\n7,8\n")) == [name, "b"]


def test_workbook_with_a_cover_sheet_and_a_title():
    data = workbook(cover=[["Read me"]], data=[["Survey"], [], HEADER, *ROWS], other=[["a"], [1]])
    table = read(data)
    assert (list(table), table.values.tolist()) == (HEADER, ROWS)
    assert read(data, sheet="other").values.tolist() == [[1]]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("0,1\n1,1\n0,0\n", ["column 1", "column 2"], 3),
        ("red,small\nblue,big\nred,small\n", ["column 1", "column 2"], 3),
        ("0.31,1.7\n0.52,2.9\n", ["column 1", "column 2"], 2),
        ("x,,\ny,1,2\nx,1,3\ny,2,2\n", ["column 1", "column 2", "column 3"], 4),
        ("0 1\n 1  1\n0 0\n", ["column 1", "column 2"], 3),
        ("0,a,b\n" + "1,x,u\n0,y,u\n" * 9, ["0", "a", "b"], 18),
        ("0,1,2\n" + "0,1,1\n1,0,0\n" * 20, ["0", "1", "2"], 40),
        ("2019,2020\n" + "0,1\n1,0\n" * 20, ["2019", "2020"], 40),
        ("a,a,\n1,2,1\n2,1,1\n", ["a", "a (2)", "column 3"], 2),
        ("city\nNew York\nLos Angeles\n", ["city"], 2),
        ("My data\n\ncolour\nred\nblue\nred\n", ["colour"], 3),
        ("size\nNA\n1\n2\n1\n", ["size"], 4),
        ("Survey, 2024\n\ntown,born\nx,1990\ny,1985\nx,2001\ny,1979\n", ["town", "born"], 4),
        ("a,b\n\nx,1\ny,2\nx,2\n", ["a", "b"], 3),
        ('"a","b"\n"1","x",3\n"2","y",3\n', ["a", "b"], 2),
        ('a, b\n1, "x, y"\n2, "z"\n', ["a", "b"], 2),
        ("a,b\n1,2,\n3,4\n5,6\n", ["a", "b"], 3),
        ("a,b\n(kg),[cm]\n" + "1,2\n3,4\n" * 3 + "Total,18\n", ["a", "b"], 6),
        (("a,b\n" + "x,1\ny,2\n" * 20) * 2, ["a", "b"], 80),
        ("sep=;\na;b\n1,5;2\n", ["a", "b"], 1),
    ],
)
def test_header_and_rows(text, names, rows):
    table = read(text)
    assert (list(table), len(table)) == (names, rows)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["titanic", "house_votes_1984", "digits"])
def test_examples_keep_their_first_row_without_a_header(name):
    lines = example_path(name).read_text().splitlines()
    for start in range(1, 30, 4):
        assert len(read("\n".join(lines[start : start + 50]))) == 50
    assert read(gzip.compress("\n".join(lines).encode())).shape[0] == len(lines) - 1


def test_summary_names_all_that_was_changed():
    rows = [
        f"p{i},{['Yes', 'yes', 'Yes', 'no'][i % 4]},{['AA', 'Aa', 'aa'][i % 3]},{i / 7},k,"
        f"{['None', 'NA', ''][i % 3]},{i % 2},{i % 2}"
        for i in range(60)
    ]
    text = "\n".join(["who,smokes,gene,x,same,pain,b,c", *rows])
    table = read(text, blanks="state")
    assert table["smokes"].value_counts().to_dict() == {"Yes": 45, "no": 15}
    assert list(table["pain"].cat.categories) == ["NA", "None", BLANK]
    for part in [
        "'who' is left out",
        "'Yes' and 'yes' are one state",
        "'AA', 'Aa' and 'aa' are kept apart",
        "'x' is binned",
        "'same' is always 'k'",
        "Blank cells in 'pain'",
        "'b' and 'c' have the same state",
    ]:
        assert part in notes(text, blanks="state")

    table = read(text, keep=["WHO", "smokes"], leave_out="same", bins={"x": 2}, blanks="state")
    schema, _ = encode_table(table)
    assert schema.columns == ("who", "smokes", "gene", "x", "pain", "b", "c")
    assert schema.sizes.tolist() == [60, 3, 3, 2, 3, 2, 2]
    assert (
        schema.encode(read(text, keep=["who", "smokes"], blanks="state")) == schema.encode(table)
    ).all()


@pytest.mark.slow
def test_a_wide_table_with_commas_in_its_names():
    lines = [[f"weight, {i}" for i in range(900)], *[["1,5"] * 900] * 3]
    assert read("\n".join(map(";".join, lines))).shape == (3, 900)


def test_rows_joined_by_stray_quotes_are_reported():
    assert "5 lines make 3 rows" in notes('a,b\n1,"x\n2,y\n3,"z\n4,w\n')


def test_layout_can_be_corrected():
    assert read("a,b\nb,a\na,b\n", header=True).shape == (2, 2)
    assert read("a,b\nx,y\n", header=False).shape == (2, 2)
    assert list(read("p,q\na,b\nx,y\n", skip_rows=1)) == ["a", "b"]
    assert read("x\n1,5\n2,5\n", separator="")["x"].tolist() == [1.5, 2.5]
    assert read("x;y\n1.234;a\n", decimal=",")["x"].iloc[0] == 1234
    assert read("a\nда\n".encode("cp1251"), encoding="cp1251")["a"].iloc[0] == "да"


def test_held_out_rows_may_hold_the_only_rare_state_or_blank():
    table = read("a,x\n" + "".join(f"u,{i}.5\n" for i in range(50)) + "rare,NA\n", blanks="missing")
    for rows in (15, 50):
        schema, _ = encode_table(table[:rows], "missing")
        assert schema.encode(table[50:]).tolist() == [[0], [4]]


def test_files_read_apart_work_together():
    train = read("a,x,n\n" + "".join(f"{['yes', 'no'][i % 2]},{i}.5,{i % 3}\n" for i in range(99)))
    schema, _ = encode_table(train)
    assert schema.encode(read("N;X;A\n2,0;1000,5;YES\n")).tolist() == [[1], [3], [2]]
    with pytest.raises(InputError, match="'a' has the unknown state 'maybe'"):
        schema.encode(read("a,x,n\nmaybe,1,1\n"))


def test_long_columns_of_measurements_and_names():
    values = np.random.default_rng(0).normal(size=6000)
    lines = [f"id{i};{value!r}".replace(".", ",") for i, value in enumerate(values.tolist())]
    table = read("\n".join(["who;x", *lines, "last;n/a"]), blanks="state")
    assert list(table) == ["x"]
    assert table["x"][:-1].tolist() == values.tolist()
    assert encode_table(table)[0].states[0][-1] == BLANK


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \r\n,,\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"a" * 10**6, "characters long"),
        (b"a,b,c\n1,2,3\n4,5,6\n7,", "Row 4 has 2 cells.*cut short"),
        (b"a,b\n1,2\n\n3,4,5\n6,7\n", "Row 4 has 3 cells"),
        (b"x\n1,5\n2,5\n", "Row 2 has 2 cells"),
        (b'a,b\n1,"x\n2,y\n3,z\n', "quotation mark in row 2"),
        (b'a,b\n1,"x\n2,"y"\n3,z\n', "quotation mark in row 2"),
        (np.random.default_rng(0).bytes(5000), "binary"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "binary"),
        (b'[{"a": 1}]', "JSON"),
        (workbook(data=ROWS)[:2000], "cut short"),
        (gzip.compress(b"a,b\n" * 999)[:-12], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_a_message(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize(
    "options",
    [{"sep": ";"}, {"header": 0}, {"separator": "ab"}, {"keep": ["z"]}, {"encoding": "z"}],
)
def test_bad_options_get_a_message(options):
    with pytest.raises(InputError):
        read("a,b\n1,2\n", **options)


def test_formatting_far_from_the_data_is_harmless():
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        pd.DataFrame(ROWS, columns=HEADER).to_excel(writer)
        writer.sheets["Sheet1"]["CA1000000"].number_format = "0.00"
    assert read_table(file).values.tolist() == ROWS


def test_limits(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_table(tmp_path / "absent.csv")
    padded = io.BytesIO(workbook(data=ROWS))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 2**25)
    with pytest.raises(InputError, match="unpacks to 32 MB"):
        read_table(padded)
    with pytest.raises(InputError, match="2,001 rows by 16,000 columns"):
        read(workbook(data=[*[[1]] * 2000, [None] * 15_999 + [1]]))
    monkeypatch.setattr(content, "MAX_CELLS", 100)
    with pytest.raises(InputError, match="60 rows and 2 columns"):
        read("a,b\n" + "1,2\n" * 60)
    monkeypatch.setattr(content, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        read(gzip.compress(b"1,2\n" * 999))


PIECES = [
    "a",
    "H",
    "heads",
    "word",
    "1",
    "2.5",
    "é",
    " ",
    "-",
    '"',
    ",",
    ",",
    ";",
    "\n",
    "\n",
    "\r",
]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from([*KINDS]),
    st.binary(max_size=30) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode),
)
@example(kind="table", data=b"\x81\xad\x88")
def test_any_bytes_are_read_or_refused(kind, data):
    try:
        outcome = inspect_file(io.BytesIO(data), kind).summary
    except InputError as error:
        outcome = error.args[0]  # which is what the app shows
    assert outcome.endswith(".")
    assert not re.search(r"[a-z]{3}[=_]", re.sub("'.*'", "", outcome))


AWKWARD = ["<b>x</b>", "a<b & c>d", "$x$", "*x*", "href", "</script>", "=1+1", "@a", "-x", "'=b"]
AWKWARD += ["+", "a;=1", 'say "é"', "x,y"]


@given(st.permutations(AWKWARD), st.integers(1, 4))
def test_export_has_no_formula_and_reads_back(words, width):
    frame = pd.DataFrame(dict.fromkeys(words[:width], pd.Categorical(words[width:] * 2)))
    data = csv_bytes(frame)
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert not any(re.match(r"\s*[-=+@]", cell) for cell in cells)
    back = read(data)
    assert (list(back), back.values.tolist()) == (list(frame), frame.values.tolist())


def test_export_keeps_numbers_and_a_named_index():
    frame = pd.DataFrame({"x": [-1.5, 2], "s": pd.Categorical([-1, BLANK])}, index=["=a", "b"])
    assert csv_bytes(frame) == b",x,s\n'=a,-1.5,-1\nb,2.0,(blank)\n"
