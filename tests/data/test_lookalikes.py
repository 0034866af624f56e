"""Rows, columns and numbers that look like something that they are not."""

import io

import pytest

from hedgerow.core import learn_network, read_coins, read_counts, read_table


def file(text):
    return io.BytesIO(text.encode())


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("pay;height\n950;1,5\n1.200;1,7\n2.505;1,6\n", [950, 1200, 2505]),
        ("pay\theight\n1.201\t1,5\n2.505\t1,7\n", [1201, 2505]),
        ("pay;town\n950;a\n1.200;b\n", [950, 1200]),
        ("mass;height\n1.200;1.5\n2.505;1.7\n", [1.2, 2.505]),
        ("mass;town\n0.200;a\n2.505;b\n", [0.2, 2.505]),
        ("mass\ttown\n2\ta\n2.505\tb\n", [2, 2.505]),
        ('mass,choices\n1.200,"1,2"\n2.505,"2,3"\n', [1.2, 2.505]),
        ("1 -1 1\n-1 1 1\n1 1 -1\n", [1, -1, 1]),
        ("1.5e+00 2e-01\n2.5e+00 -2e-01\n", [1.5, 2.5]),
    ],
)
def test_numbers(text, first):
    assert read_table(file(text)).iloc[:, 0].tolist() == first


@pytest.mark.parametrize(
    ("form", "numbers"),
    [
        ("{:+.1f}%".format, [n / 10 for n in range(-20, 20)]),
        ("${:.2f}".format, [n / 4 for n in range(-20, 20)]),
        ("${:.3f}".format, [n / 1000 for n in range(809, 1200, 10)]),
        ("{:.1f} mm".format, [n / 10 for n in range(40)]),
        (
            lambda x: f"{x:,.3f} kg".translate({44: "\u202f", 46: ","}),
            [n * 97.125 for n in range(40)],
        ),
        ("{}°C".format, list(range(-30, 40, 2))),
        ("${:,}".format, list(range(809, 1200, 10))),
        ("{:05.2f}".format, [n / 4 for n in range(60)]),
        (lambda x: f"({-x:.2f})" if x < 0 else f"{x:.2f}", [n / 4 for n in range(-20, 20)]),
    ],
)
def test_amounts(form, numbers):
    text = "amount,side\n" + "".join(f'"{form(x)}",{"ab"[x > 1]}\n' for x in numbers)
    assert read_table(file(text))["amount"].tolist() == pytest.approx(numbers)


@pytest.mark.parametrize("separator", ";\t")
def test_commas_in_every_answer_separate_nothing(separator):
    rows = [["Yes, often", "No, never", "Yes, often"], ["No, never"] * 3] * 20
    table = read_table(file("\n".join(map(separator.join, [["Q1", "Q2", "Q3"], *rows]))))
    assert (list(table), table.values.tolist()) == (["Q1", "Q2", "Q3"], rows)


@pytest.mark.parametrize("first", ["S0,ND,ND", "S0,trace,2", "Ann,refused,refused"])
def test_a_first_row_with_words_for_numbers_is_data(first):
    rows = "".join(f"S{n},{n % 3},{n % 4}\n" for n in range(1, 41))
    table = read_table(file(f"site,lead,zinc\n{first}\n{rows}"))
    assert (list(table), len(table)) == (["lead", "zinc"], 41)


@pytest.mark.parametrize("units", ["(years),(kg)", "[°C],[1/min]", ",(%)"])
def test_units_above_numbers_with_gaps(units):
    rows = "30,70\n,80\n41,NA\n52,61\n33,75\n47,90\n"
    below, alone = (read_table(file(f"a,b\n{line}\n{rows}")) for line in (units, ""))
    assert below.equals(alone)


@pytest.mark.parametrize(
    "footer",
    [
        "Total,10,30,33%",
        "Total,10,30,\n,,,\nSource: a survey,,,\nof 2020,,,",
        "Note: rounded,,,",
        "total,10,30,100",
        "All,10,30,100",
    ],
)
def test_totals_and_footnotes_are_not_coins(footer):
    text = f"coin,heads,tosses,share\na,3,10,30\nb,5,10,50\nc,2,10,20\n{footer}\n"
    assert read_coins(file(text)).values.tolist() == [[3, 10, 1], [5, 10, 1], [2, 10, 1]]


def test_a_last_row_that_is_no_sum_stays():
    assert len(read_table(file("who,n\nsome,1\nnone,2\nsome,1\nall,3\n"))) == 4


@pytest.mark.parametrize("scores", ["31524415232", "01101001110"])
def test_an_unnamed_first_column_of_scores_is_no_index(scores):
    lines = [f"{score},{'xy'[row % 2]},{'pqr'[row % 3]}" for row, score in enumerate(scores)]
    table = read_table(io.BytesIO("\n".join([",a,b", *lines]).encode()))
    assert table["column 1"].tolist() == list(map(int, scores))


def test_the_index_of_stacked_tables_is_left_out():
    rows = "".join(f"{n % 15},{n % 2},{n % 3}\n" for n in range(30))
    assert list(read_table(file(f",a,b\n{rows}"))) == ["a", "b"]


def test_kept_codes_stay_as_written():
    table = read_table(file("version,x\n1.1,a\n1.10,b\n1.1,b\n"), keep=["version"])
    assert table["version"].tolist() == ["1.1", "1.10", "1.1"]
    assert len(set(learn_network(table).log_prob(table[1:]).round(9))) == 2


def test_a_short_test_file_is_scored_on_a_column_that_passes_for_names():
    lines = ["town,y", *(f"town {n % 15},{n % 2}" for n in range(300))]
    whole, short = read_table(file("\n".join(lines))), "\n".join(lines[:14])
    model = learn_network(whole)
    assert model.log_prob(read_table(file(short))) == pytest.approx(model.log_prob(whole[:13]))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("heads,tails,n\n0,2,30\n1,1,50\n2,0,9\n", {}, [[0, 2, 30], [1, 2, 50], [2, 2, 9]]),
        ("heads,tails,n\n0,2,2\n1,4,5\n", {}, [[0, 2, 1], [1, 5, 1]]),
        ("successes,trials,birth weight\n3,7,510\n5,9,720\n", {}, [[3, 7, 1], [5, 9, 1]]),
        ("heads,seen\n0,3\n1,5\n2,2\n", {"tosses": 2}, [[0, 2, 3], [1, 2, 5], [2, 2, 2]]),
        ("heads,tosses,seen\n0,2,3\n1,2,5\n2,2,2\n", {}, [[0, 2, 3], [1, 2, 5], [2, 2, 2]]),
        ("hits,walks,total\n1,1,3\n2,0,4\n", {"tosses": "total"}, [[1, 3, 1], [2, 4, 1]]),
    ],
)
def test_the_columns_of_coins(text, options, expected):
    assert read_coins(file(text), **options).values.tolist() == expected


@pytest.mark.parametrize(
    "text",
    [
        "sample_id,ant,bee,cat\n1001,1,2,3\n1002,0,4,1\n1003,5,0,2\n",
        "ant,bee,cat,Total\n1,2,3,6\n0,4,1,5\n5,0,2,7\n",
        ",ant,bee,cat\n0,1,2,3\n1,0,4,1\n0,5,0,2\n",
    ],
)
def test_keys_and_totals_are_not_letters(text):
    counts = read_counts(file(text))
    assert counts.letters == ("ant", "bee", "cat")
    assert counts.matrix.toarray().tolist() == [[1, 2, 3], [0, 4, 1], [5, 0, 2]]


def test_total_may_be_a_word():
    assert "total" in read_counts(file("ant,bee,total\n1,2,3\n0,4,1\n")).letters
