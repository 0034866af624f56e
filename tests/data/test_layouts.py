"""Files that are easy to misread, each with its right value or the question that it raises."""

import io
import pickle
import re
from datetime import date, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from saved_files import outcome, random_file

from hedgerow.core import InputError, inspect_file, read_coins, read_counts, read_table
from hedgerow.core.encoding import encode_table
from hedgerow.core.errors import Doubt


def file(*lines, encoding="utf-8"):
    return io.BytesIO("\n".join(lines).encode(encoding))


def states(table):
    schema, _ = encode_table(table)
    return dict(zip(schema.columns, schema.states, strict=True))


def test_qualtrics():
    ids = r'"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"'
    table = read_table(file("Q1,Q2", "Do you cycle?,How often?", ids, *["Yes,1", "No,2"] * 10))
    assert (len(table), states(table)) == (20, {"Q1": ("No", "Yes"), "Q2": (1, 2)})


@pytest.mark.parametrize(
    ("head", "answers", "names"),
    [
        (
            ["RespondentID,Do you cycle?,Do you swim?", ",Response,Response"],
            ["Yes,No", "No,Yes"],
            ["Do you cycle?", "Do you swim?"],
        ),
        (
            ["RespondentID,Do you swim?,Travel?,,", ",Response,Bike,Bus,Car"],
            ["Yes,Bike,,Car", "No,,Bus,"],
            ["Do you swim?", "Travel?: Bike", "Travel?: Bus", "Travel?: Car"],
        ),
        (
            ["Our survey", "", "RespondentID,Travel?,,,", ",Bike,Bus,Car,Tram"],
            ["Bike,,Car,", ",Bus,,Tram"],
            ["Travel?: Bike", "Travel?: Bus", "Travel?: Car", "Travel?: Tram"],
        ),
    ],
)
def test_surveymonkey(head, answers, names):
    table = read_table(file(*head, *(f"{7001 + 13 * i},{answers[i % 2]}" for i in range(30))))
    assert (list(table), list(table.index)) == (names, [7001 + 13 * i for i in range(30)])


@pytest.mark.parametrize("options", [{}, {"keep": ["ticks"]}])
@pytest.mark.parametrize("more", [[], [f"{a},{b}" for a in range(2, 6) for b in range(6, 12)]])
def test_tick_boxes(options, more):
    answers = ["1", "1,2", "1,20", *more] * 3
    table = read_table(file("ticks,x", *(f'"{answer}",a' for answer in answers)), **options)
    assert [*map(str, table["ticks"])] == answers
    assert len(states(table)["ticks"]) == 3 + len(more)


def test_decimal_commas_in_a_comma_separated_file():
    numbers = [n / 20 for n in range(60)]
    table = read_table(file("x,y", *(f'"{x}",a'.replace(".", ",") for x in numbers)))
    assert table["x"].tolist() == numbers


def test_codes_that_differ_by_a_zero():
    codes = ["250.1", "250.10", "401.9"] * 4
    table = read_table(file("code,x", *(f"{code},a" for code in codes)))
    assert states(table)["code"] == states(pd.DataFrame({"code": codes}))["code"] == (*codes[:3],)
    with pytest.raises(InputError, match="unknown state"):
        encode_table(table)[0].encode({"code": 250.1, "x": "a"})


def test_a_leading_zero_marks_a_column_of_codes():
    codes = [f"{n:05d}" for n in range(9000, 50000, 1000)]
    assert [*map(str, read_table(file("zip", *codes * 2))["zip"])] == codes * 2


def test_prices_with_three_places():
    table = read_table(file("price,x", *(f"${n / 1000:.3f},a" for n in range(1019, 1419, 10))))
    assert table["price"].tolist() == [n / 1000 for n in range(1019, 1419, 10)]


def test_odd_first_and_last_rows_are_kept():
    rows = [f"site {n % 4},{n % 3},{n % 5}" for n in range(20)]
    table = read_table(file("site,lead,zinc", "upstream,BDL,BDL", *rows, "Total,1,2"))
    assert table.iloc[[0, -1]].values.tolist() == [["upstream", "BDL", "BDL"], ["Total", 1, 2]]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["table", "counts", "edges"])
def test_no_way_of_saving_a_file_changes_it_unasked(kind):
    outcomes = [outcome(kind, seed, [4, 8], [12, 40]) for seed in range(200)]
    assert set(outcomes) <= {"same", "asked"}
    assert outcomes.count("asked") < 40


@pytest.mark.slow
def test_coins_are_never_misread():
    outcomes = [outcome("coins", seed, [1], [12, 40]) for seed in range(200)]
    assert "misread" not in outcomes
    assert outcomes.count("same") > 160


@pytest.mark.parametrize("seed", range(20))
def test_a_reader_encodes_its_table_as_a_learner_would(seed):
    clean, layout, _ = random_file("table", seed, [8], [15, 100, 1500])
    reading = inspect_file(io.BytesIO(clean), blanks=["missing", "state"][seed % 2], **layout)
    (schema, codes), (again, recoded) = map(encode_table, (reading.encoded, reading.data))
    assert (schema, codes.tolist()) == (again, recoded.tolist())


PAIRS = ["red,1", "blue,2", "red,2", "blue,1"] * 3


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Results,,", *(f"{pair},x" for pair in PAIRS)], ["column 1", "column 2", "column 3"]),
        (["Our results,", *PAIRS], ["column 1", "column 2"]),
        (
            ["Table 3: hue, size", "", *(f"{n % 3},5;a" for n in range(12))],
            ["column 1", "column 2"],
        ),
        (["Title", "", "red,", "blue,", "", *PAIRS[2:]], ["column 1", "column 2"]),
        (["S1,dark", *(f"S{n + 2},{PAIRS[n][:3]}" for n in range(11))], None),
        (["2,,9.5", ",3,8.5", *(f"{n % 3},{n % 4},{n % 2}.5" for n in range(10))], None),
        (["hue,n", *PAIRS, "", "All figures are rounded"], ["hue", "n"]),
        (["hue,n", *PAIRS, '"Note: rounded"', "to the nearest"], ["hue", "n"]),
        (["hue,n", *PAIRS, "", "Source: a survey, by us"], ["hue", "n"]),
        (["hue,n", *PAIRS, "Total,18", "as of May"], ["hue", "n"]),
        (["why,n", *["Other: none,1", "cost,2"] * 5, "cost,1", "Other: none,"], ["why", "n"]),
        (["n,why", *["1,cost", "2,time"] * 5, "1,time", '2,"so\n\nNote: it was"'], ["n", "why"]),
    ],
)
def test_no_row_is_lost_or_gained_at_either_end(lines, names):
    options = {}
    try:
        read_table(file(*lines))
    except Doubt:
        assert names is None
        options = {"header": False}
    table = read_table(file(*lines), **options)
    assert len(table) == 12
    assert names in (None, list(table))


@pytest.mark.parametrize(
    ("lines", "cells"),
    [
        (["grade", "A", "", "B", *"CCCCCCC"], "ABCCCCCCC"),
        ([",B", *(f"{n},{cell}" for n, cell in enumerate("BBABAB")), "Note: rounded,"], "BBABAB"),
        (["Table 3: grades, spring", '""', "grade", *"ABABABAB"], "ABABABAB"),
    ],
)
def test_a_single_column_keeps_its_rows(lines, cells):
    assert "".join(read_table(file(*lines)).iloc[:, 0].dropna()) == cells


def test_an_uneven_row_is_refused_even_if_it_starts_like_a_footnote():
    with pytest.raises(InputError, match="Row 3 has 3 cells"):
        read_table(file("why,n", "cost,1", "Other: far, late,2", *PAIRS))


def test_a_title_as_wide_as_the_table_is_asked_about():
    rows = [f"{['red', 'blue'][n % 2]},{n / 7:.2f}" for n in range(30)]
    lines = "Survey of pupils, spring term", "colour,score", *rows
    with pytest.raises(InputError, match="skip_rows=1"):
        read_table(file(*lines))
    assert list(read_table(file(*lines), skip_rows=1)) == ["colour", "score"]


@pytest.mark.parametrize(("low", "high"), [(0, 50), (1950, 2080), (10**5, 10**6)])
@pytest.mark.parametrize("rows", [3, 10])
def test_years_as_a_header(low, high, rows):
    numbers = np.random.default_rng(0).integers(low, high, (rows, 3))
    lines = (f"r{place},{a},{b},{c}" for place, (a, b, c) in enumerate(numbers))
    table = read_table(file("region,2019,2020,2021", *lines))
    assert table[["2019", "2020", "2021"]].values.tolist() == numbers.tolist()


def test_two_years_in_a_first_row_are_no_header():
    rows = [f"{2000 + n % 5},{1990 + n % 3},{'ab'[n % 2]},{n % 4}.5" for n in range(12)]
    for last in ("-1.5", ""):
        assert len(read_table(file(f"2003,1991,a,{last}", *rows))) == 13


def test_years_over_amounts_that_grow():
    table = read_table(file("region,2019,2020,2021", "N,5,6,7", "S,80,95,101", "E,1,2,3"))
    assert table["2020"].tolist() == [6, 95, 2]


@pytest.mark.parametrize(
    ("encoding", "lines"),
    [
        ("cp1251", ["город,ответ", "Москва,да", "Омск,нет"]),
        ("cp1250", ["miasto,odpowiedź", "Łódź,tak", "Gdańsk,może"]),
        ("cp932", ["飲み物,回答", "コーヒー,はい", "ソーダ,いいえ"]),
        ("big5", ["城市,回答", "臺北,成功", "高雄,不許"]),
        ("gbk", ["城市,回答", "北京,是", "上海,否"]),
    ],
)
def test_other_encodings(encoding, lines):
    reading = inspect_file(file(*lines, encoding=encoding))
    assert reading.data.to_csv(index=False).split() == lines
    assert "text such as" in reading.summary


@pytest.mark.parametrize("word", ["£20", "señor", "Tromsø", "très bien", "½ cup", "Århus", "Größe"])
@pytest.mark.parametrize("rows", [0, 20])
def test_an_unsure_encoding_is_a_question_that_shows_the_words(word, rows):
    lines = ["a,b", f"{word},1", *[f"{word},2", "Smith,1"] * rows]
    options = {}
    try:
        read_table(file(*lines, encoding="cp1252"))
    except Doubt as doubt:
        (options,) = (each for shown, each in doubt.choices.items() if word.split()[0] in shown)
    assert read_table(file(*lines, encoding="cp1252"), **options)["a"].iloc[0] == word


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_the_only_accents_may_be_far_down(encoding):
    lines = ["town,n", *["Leeds,1"] * 30_000, "São Paulo,2", "Zürich,2"]
    assert read_table(file(*lines, encoding=encoding))["town"].iloc[-2] == "São Paulo"


def test_the_only_accent_may_end_a_long_word():
    word = "Rindfleischetikettierungskontrollaufgabenübertragung"
    assert read_table(file("law,n", *["none,1"] * 40_000, f"{word},2"))["law"].iloc[-1] == word


DAYS = [date(2024, 1, 1) + timedelta(days) for days in range(200)]


def test_two_ways_to_write_a_date_are_one_state():
    table = read_table(file("day,x", *["2024-03-01,a", "1 March 2024,b", "2 Mar 2024,a"] * 2))
    assert states(table)["day"] == ("2024-03-01", "2024-03-02")


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%d %B %Y", '"%b %d, %Y"', "%d/%m/%Y", "%m/%d/%y 12:00 AM", "%d.%m.%Y"],
        *["%d.%m.%y", "%d%b%Y", '"%A, %B %d, %Y"', "%a %d %b %Y"],
    ],
)
def test_dates_are_binned(form):
    table = read_table(file("day,x", *(f"{day:{form}},a" for day in DAYS)))
    assert table["day"].dt.date.tolist() == DAYS
    schema, codes = encode_table(table)
    assert schema.states[0][:2] == ("< 2024-02-20", "2024-02-20 to < 2024-04-10")
    assert codes[0].tolist() == np.repeat(range(4), 50).tolist()
    assert states(pd.DataFrame({"day": DAYS}))["day"] == schema.states[0]
    for rows in (table, table.astype(str), schema.decode(codes).astype(str)):
        assert (schema.encode(rows) == codes).all()
    assert schema.encode({"day": "20 February 2024", "x": "a"})[0, 0] == 1


def test_times_within_a_day_are_binned():
    times = pd.DataFrame(
        {"at": pd.date_range("2024-03-01 08:00", periods=80, freq="3min", tz="CET")}
    )
    schema, codes = encode_table(times)
    assert schema.states[0][0] == "< 2024-03-01T09:00"
    assert schema.encode(times).tolist() == codes.tolist() == [np.repeat(range(4), 20).tolist()]


@pytest.mark.parametrize(
    ("cells", "first", "later"),
    [
        ([f"{8 + n // 6:02d}:{n % 6}0" for n in range(48)], "< 10", "9:59"),
        (
            [f"{(7 + n // 6) % 12 + 1}:{n % 6}0 {'AP'[n > 23]}M" for n in range(48)],
            "< 10",
            "9:59 am",
        ),
        ([f"1:{n - 60:02d}:00" if n > 59 else f"{n}:00" for n in range(48, 96)], "< 1", "0:59:59"),
        (
            pd.date_range("2020", periods=48, freq="MS").strftime("%b %Y"),
            "< 2021-01-01",
            "May 2019",
        ),
        (pd.to_timedelta(np.arange(48) / 4, "h"), "< 3", pd.Timedelta(hours=2)),
        ([f"{2020 + n // 12}-{n % 12 + 1:02d}" for n in range(48)], "< 2021-01-01", "2019-06"),
    ],
)
def test_times_durations_and_months_are_binned(cells, first, later):
    schema, codes = encode_table(pd.DataFrame({"x": cells}))
    assert (schema.states[0][0], codes[0].tolist()) == (first, np.repeat(range(4), 12).tolist())
    assert schema.encode({"x": later}).tolist() == [[0]]
    assert (schema.encode(pd.DataFrame({"x": cells})) == codes).all()


@pytest.mark.parametrize(
    "cells",
    [("09:30", "10:00"), ("2020-01", "2020-02"), ("2011-12", "2012-13"), ("June 2020", "May 2020")],
)
def test_a_few_times_or_months_stay_as_written(cells):
    assert states(read_table(file("x,y", *(f"{cell},a" for cell in cells * 3))))["x"] == cells


def test_close_ages_that_never_repeat_are_no_identifier():
    ages = np.random.default_rng(0).choice(range(20, 50), 24, replace=False)
    table = pd.DataFrame({"age": ages, "row": np.arange(24)[::-1]})
    assert [len(each) for each in states(table).values()] == [4]


@pytest.mark.parametrize("rows", range(10, 16))
def test_a_few_ages_that_all_differ_are_never_left_out(rows):
    assert "age" in states(pd.DataFrame({"age": 20 + 3 * np.arange(rows), "x": "a"}))


def test_a_number_finds_its_interval():
    schema, _ = encode_table(pd.DataFrame({"age": pd.cut([5, 30, 70], [0, 18, 65, 99])}))
    assert schema.encode(pd.DataFrame({"age": [18, 18.5, 70, None]})).tolist() == [[0, 1, 2, 3]]
    with pytest.raises(InputError, match="unknown state 100"):
        schema.encode({"age": 100})


@pytest.mark.parametrize(
    "cells",
    [
        ["Ann Lee", "Bo Ek"],
        ["1 March 2024", "2 May 2024"],
        ["2024-03-01 10:00", "2024-03-02 11:00"],
    ],
)
def test_spaces_inside_values_separate_nothing(cells):
    assert read_table(file("first seen", *cells * 2)).shape == (4, 1)
    assert read_table(file("first seen,n", *(f"{cell},1" for cell in cells * 2))).shape == (4, 2)


def test_cells_merged_downwards():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["site", "n"], ["north", 1], [None, 2], [None, 1], ["south", 2], [None, 1]]:
        book.active.append(row)
    for cells in ("A2:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(saved)
    assert read_table(saved)["site"].tolist() == ["north"] * 3 + ["south"] * 2


@pytest.mark.parametrize("names", [["1", "2", "3"], ["Fiat 128", "Honda Civic", "Volvo 142E"]])
def test_rs_write_table(names):
    cells = ['"light blue" 1.5 TRUE', '"red" NA FALSE', '"red" -Inf TRUE']
    rows = (f'"{name}" {row}' for name, row in zip(names, cells, strict=True))
    table = read_table(file('"colour" "size" "sold"', *rows), blanks="missing")
    assert (list(table), [*map(str, table.index)]) == (["colour", "size", "sold"], names)
    assert table["colour"].tolist() == ["light blue", "red", "red"]
    assert table["size"].isna().tolist() == [False, True, False]


COINS = [(30, 100), (45, 90), (12, 80), (30, 60)]


def coins(header, line):
    return [header, *(line.format(h=h, n=n, t=n - h, i=i) for i, (h, n) in enumerate(COINS))]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (coins("x,n,size", "{h},{n},90{i}"), {"heads": "x", "tosses": "n"}),
        (coins("successes,trials,word count", "{h},{n},20{i}"), {}),
        (
            coins("site,positive,tested,year", "s{i},{h},{n},2020"),
            {"heads": "positive", "tosses": "tested"},
        ),
        (coins("school,passed,failed", "s{i},{h},{t}"), {"heads": "passed", "tails": "failed"}),
    ],
)
def test_one_coin_a_row_or_a_question(lines, options):
    if options:
        with pytest.raises(Doubt) as doubt:
            read_coins(file(*lines))
        assert options in doubt.value.choices.values()
    assert read_coins(file(*lines), **options).values.tolist() == [[*coin, 1] for coin in COINS]


@pytest.mark.parametrize("sides", [("1", "0"), ("Heads", "Tails"), ("H", "T")])
@pytest.mark.parametrize("names", [("b", "a"), (1, 0)])
@pytest.mark.parametrize("header", ["coin,result", "player,made"])
def test_a_toss_a_line(sides, names, header):
    tosses = [(0, 0), (0, 0), (1, 1), (0, 1), (1, 0), (1, 1), (1, 1)]
    if (header, names) == ("player,made", (1, 0)):
        header = "id,made"
    table = read_coins(file(header, *(f"{names[coin]},{sides[side]}" for coin, side in tosses)))
    assert (tuple(table.index), table.values.tolist()) == (names, [[2, 3, 1], [1, 4, 1]])


PETS = ["year,cat,dog,fish", "2019,3,0,1", "2020,0,4,2", "2021,1,1,0"]
TRIPLES = ["user,item,n", "7,30,2", "8,31,1", "7,31,5", "9,30,1"]


def test_a_year_is_no_word():
    counts = read_counts(file(*PETS), label="year")
    assert (counts.letters, list(counts.index)) == (("cat", "dog", "fish"), [2019, 2020, 2021])


def test_a_numeric_long_table():
    counts = read_counts(file(*TRIPLES), form="long")
    assert (counts.letters, list(counts.index)) == (("30", "31"), [7, 8, 9])
    assert counts.matrix.toarray().tolist() == [[2, 5], [0, 1], [1, 0]]


NUMBERS = [f"{n},{n % 4}" for n in (3, 1, 4, 1, 5, 9, 2, 6)]


@pytest.mark.parametrize(
    ("kind", "lines", "option"),
    [
        ("table", ["red,small", "blue,big", "red,big"], "header=True"),
        ("table", ["yes,no", "no,yes"], "header=False"),
        ("coins", ["id,k,m", "1,3,9", "2,5,9", "3,5,9"], "tosses='m'"),
        ("table", ["gene,0,15,30", "a,1,7,3", "b,9,2,4", "c,5,8,6"], "header=True"),
        ("table", ["age,weight", "years,kg", *NUMBERS], "header_rows=2"),
        (
            "table",
            ["Q1,Q2", "Do you cycle?,Where?", *["yes,here", "no,there"] * 4],
            "header_rows=2",
        ),
        ("table", ["My data", "size", "1", "2", "1"], "skip_rows=1"),
        ("table", ["My data", "size", *["S", "L"] * 6], "skip_rows=1"),
        ("table", ["size", *["S", "L"] * 6, "Note: rounded"], "footer_rows=1"),
        ("table", ["size", *["S", "L"] * 6, "", "Source: a survey, by us"], "footer_rows=2"),
        ("table", ["town", "Ely", "Rye", "Hull", "York", "Ely", "Note: rounded"], "footer_rows=1"),
        ("table", ["Results 2024", "", *["S", "L"] * 6], "skip_rows=2"),
        ("table", ["Exported,2024-03-01", "", *PAIRS], "skip_rows=2"),
        ("table", ["Ort,n", "a,3", "b,4", "c,5", "Gesamt,12", "", "Stand: Mai"], "footer_rows=3"),
        ("table", ["dose,0.1,1,10", "a,3,2,5", "b,4,7,6", "c,9,8,2"], "header=False"),
        ("table", ["Ort,n", "a,3", "b,4", "c,5", "Gesamt,12"], "footer_rows=1"),
        ("table", ["mass;town", "1.200;a", "2.505;b"], "decimal=','"),
        ("table", ["x,y", *(f'"{n % 9 + 1},{n % 7 + 1}",a' for n in range(40))], "keep=['x']"),
        ("table", ["x,y", *(f'"{n % 3 + 1},{n + 51}",a' for n in range(40))], "decimal=','"),
        ("table", ["x,y", "1.10,a", *(f"{n / 10},a" for n in range(40))], "keep=['x']"),
        ("table", ["x,y", *(f"{n % 12 + 1}/{n % 5 + 1}/2024,a" for n in range(40))], "day_first="),
        ("coins", ["heads,tosses,n", "3,12,185", "1,12,1149"], "count='n'"),
        ("coins", ["heads,tosses,number", "3,12,185", "1,12,49"], "count='number'"),
        ("coins", ["town,yes,no", "a,30,70", "b,20,25"], "tails='no'"),
        ("coins", ["boys,families", "0,30", "1,50", "2,20"], "tosses=2"),
        ("coins", ["successes,n,class size", "3,10,40", "5,12,30"], "tosses='n'"),
        ("coins", ["who,day,made", "a,x,H", "a,y,T", "b,x,H", "c,x,T"], "coin='who'"),
        ("edges", ["Results 2024", "a,b", "b,c"], "skip_rows=1"),
        ("edges", ["Saved,today", "", "a,b", "b,c"], "skip_rows=0"),
        ("counts", PETS, "label='year'"),
        ("counts", TRIPLES, "form='long'"),
        ("counts", ["book,chapter,word,n", "A,1,cat,2", "A,2,dog,1"], "leave_out=['book']"),
    ],
)
def test_a_doubt_names_its_option_and_each_answer_settles_it(kind, lines, option):
    with pytest.raises(Doubt, match=re.escape(option)) as raised:
        inspect_file(file(*lines), kind)
    doubt = pickle.loads(pickle.dumps(raised.value))
    readings = [inspect_file(file(*lines), kind, **each) for each in doubt.choices.values()]
    assert len({f"{reading}{reading.data}" for reading in readings}) == len(readings) > 1
    assert not re.search(r"[a-z][=_]", " ".join([doubt.question, *doubt.choices]))


@pytest.mark.parametrize(
    ("read", "header", "line"),
    [
        (read_table, "a,b", "x,{n}"),
        (read_coins, "heads,tosses", "{n},9"),
        (read_counts, "cat,dog", "{n},2"),
    ],
)
def test_rows_keep_their_names_or_lines(read, header, line):
    lines = [line.format(n=n) for n in (1, 2, 1)]
    index = read(file("A title", "", header, lines[0], "", *lines[1:])).index
    assert (index.name, list(index)) == ("line", [4, 6, 7])
    for heading in ("name", ""):
        named = (f"{name},{line}" for name, line in zip(["Cy", "Al", "Bo"], lines, strict=True))
        assert list(read(file(f"{heading},{header}", *named)).index) == ["Cy", "Al", "Bo"]


def test_namesakes_do_not_cost_the_other_coins_their_names():
    names = ["Al", "Bob", "Bob", "", "Cy", "Di"]
    coins = read_coins(file("player,hits,at bats", *(f"{name},3,10" for name in names)))
    assert coins.index.name == "player"
    assert list(coins.index) == ["Al", "Bob (line 3)", "Bob (line 4)", "(line 5)", "Cy", "Di"]
    teams = read_coins(file("team,hits,at bats", *(f"{team},3,10" for team in "aaabbb")))
    assert teams.index.name == "line"


@pytest.mark.parametrize("read", [read_table, read_coins, read_counts])
@pytest.mark.parametrize("index", [range(4), range(10, 18, 2), pd.date_range("2024", periods=4)])
def test_a_frames_rows_keep_its_index(read, index):
    frame = pd.DataFrame({"heads": [1, 0, 3, 1], "tosses": [4, 2, 5, 3]}, index)
    assert list(read(frame).index) == list(index)


def test_a_frames_empty_row_shifts_no_label():
    assert list(read_table(pd.DataFrame({"a": [None, "x", None, "y"]})).index) == [1, 3]
