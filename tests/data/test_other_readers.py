import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hedgerow.core import InputError, example_path, read_coins, read_counts, read_edges


def parse_edges(text):
    return read_edges(io.StringIO(text), encoding="utf-8")


def file(text, encoding="utf-8"):
    return io.BytesIO(text.encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "heads,tosses,count\n0,12,185\n1,12,1149\n",
        "Count;HEADS; Tosses\n185;0;12\n1.149;1;12\n",
        'heads,tosses,count\n0,12,185\n1,12,"1,149"\n',
        "heads\ttosses\tcount\n0\t12\t185\n1\t12\t1\u202f149\n",
        "Weldon's dice\n\n,heads,tosses,count\n0,0,12.0,185\n1,1.0,12,1.149e3\n",
        "0,12,185\n1,12,1149\n",
        "0 12 185\n1 12 1149\n",
        "n_heads,tails,frequency,note\n0,12,185,a\n1,11,1149,b\n",
        "sequence,count\nTTTTTTTTTTTT,185\nTTTTTTTTTTTH,1149\n",
    ],
)
def test_histogram(text):
    coins = read_coins(file(text))
    assert list(coins) == ["heads", "tosses", "count"]
    assert coins.values.tolist() == [[0, 12, 185], [1, 12, 1149]]


@pytest.mark.parametrize(
    "text",
    [
        "HHT\nttht\n",
        "tosses\nH H T\nT T H T\n",
        "H,H,T\nT,T,H,T\n",
        "coin,a,b,c,d\n1,H,H,T,\n2,T,T,H,T\n",
        "110\n0010\n",
        "coin,result\na,H\na,H\nb,T\nb,T\na,T\nb,H\nb,T\n",
        "1,1,0,\n0,0,1,0\n",
        "player,At bats,Hits\nAl,3,2\nBo,4,1\n",
        "2,3\n1,4\n",
    ],
)
def test_one_coin_a_row(text):
    assert read_coins(file(text)).values.tolist() == [[2, 3, 1], [1, 4, 1]]


def test_coin_columns_can_be_chosen():
    assert read_coins(file("heads,count\n2,0.5\n"), tosses=9).values.tolist() == [[2, 9, 0.5]]
    chosen = read_coins(file("a,b,c\n7,9,2\n"), heads="c", tosses="b", count="a")
    assert chosen.values.tolist() == [[2, 9, 7]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\nheads,tosses\n1,2\n\n5,4\n", "Row 6 has '5' in column 'heads'"),
        ("heads,tosses\n1,2\n-1,2\n", "Row 3 has '-1' in column 'heads'"),
        ("heads,tosses\n1.5,2\n", "Row 2 has '1.5'"),
        ("heads,tosses\n1,\n", "Row 2 has nothing in column 'tosses'"),
        ("heads,tosses,count\n1,2,inf\n", "Row 2 has 'inf'"),
        ("heads,tosses,count\n1,2,0\n", "No coin"),
        ("heads,count\n0,5\n1,7\n", "how often"),
        ("H,T\n2,3\n1,3\n", "'H' against 'T'"),
        ("0,5\n1,7\n2,9\n", "which are the heads"),
        ("heads;tosses;count\n1;2;1,500\n0;2;2,250\n", "'1,500' could have a decimal mark"),
        ("heads,n\n0,5\n1,7\n2,9\n", "how often"),
        ("HHT\nHXT\nTTT\n", "Row 2 has 'HXT'"),
        ("a,b\nx,y\n", "Head them 'heads'"),
    ],
)
def test_bad_coins(text, message):
    with pytest.raises(InputError, match=message):
        read_coins(file(text))


@given(
    st.lists(st.integers(1, 10**9), min_size=1, max_size=9), st.sampled_from(",. '"), st.booleans()
)
def test_thousands_separators(counts, mark, tabs):
    rows = [("heads", "tosses", "count")]
    rows += [("1", "2", f"{count:,}".replace(",", mark)) for count in [7, *counts]]
    text = "\n".join(("\t" if tabs else ";").join(row) for row in rows)
    assert read_coins(file(text))["count"].tolist() == [7, *counts]


@pytest.mark.parametrize(
    "text",
    [
        "ant,null\n1200,0\n1,3\n",
        ",ant,null\n0,1200,\n1,1,3\n",
        "author;ant;null\nJay;1.200;0\nJay;1;3\n",
        "ant,null,label\n1200,0,7\n1,3,8\n",
        "doc,word,count\n1,ant,1200\n2,null,3\n2,ant,1\n",
        'Count,Word,Doc\n3,null,b\n"1,199",ant,a\n1,Ant,a\n1,ant,b\n',
        "1,ant,1200\n2,null,3\n2,ant,1\n",
        "chapter,word,n\n1,ant,1200\n2,null,3\n2,ant,1\n",
    ],
)
def test_counts(text):
    counts = read_counts(file(text))
    assert counts.letters == ("ant", "null")
    assert counts.matrix.toarray().tolist() == [[1200, 0], [1, 3]]


def test_digits_are_labelled():
    counts, peer = read_counts(example_path("digits")), pd.read_csv(example_path("digits"))
    assert counts.labels == tuple(peer.pop("digit"))
    assert (counts.matrix.toarray() == peer.to_numpy()).all()


def test_a_vocabulary_may_hold_the_long_forms_headings():
    text = "a,class,count,doc,the,word\n1,2,3,4,5,6\n"
    assert read_counts(file(text)).matrix.toarray().tolist() == [[1, 2, 3, 4, 5, 6]]
    assert read_counts(file("1,5,2\n2,6,3\n"), form="long").matrix.shape == (2, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n3,x\n4,5\n", "Row 3 has 'x' in column 'b'"),
        ("a,b\n1,0.5\n", "Row 2 has '0.5'"),
        ("doc,word,count\n1,a,2\n1,,2\n", "Row 3 has nothing"),
        ("word,count\na,2\nb,3\n", "no column 'doc'"),
        ("a,b\n0,0\n", "Every count"),
        ("a,b\nx,y\n", "holds counts"),
    ],
)
def test_bad_counts(text, message):
    with pytest.raises(InputError, match=message):
        read_counts(file(text))


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c",
        "a b\nb  c\n",
        "a - b\r\n\r\n# why\r\nb -> c",
        "a b\nb;c",
        "a-b\nb--c",
        "a -> b -> c",
        "a <- b\nb ← c",
        "a - b, b - c",
        "a,b\nb,a\nb,c",
        "a b {}\nb c {}",
        "a,b,0.5\nb,c,1",
        "Source\tTarget\na\tb\nb\tc",
        ",weight,to,from\n0,1,b,a\n1,1,c,b",
        "My skeleton\n\na,b\nb,c",
        "a,b\nb,c\nNote: rounded",
        "Our skeleton,\na,b\nb,c\n,\nDrawn in May,",
        "from,to\na,b\nb,c\n\nAll edges are guesses",
        "a|b\n|\nb|c\n\nSource: a survey, by us\nof 2020",
        "The skeleton of my network\nnode 1,node 2\na,b\nb,c",
    ],
)
def test_edges(text):
    assert parse_edges(text) == read_edges(file(text, "utf-16")) == [("a", "b"), ("b", "c")]


@pytest.mark.parametrize(
    "name",
    ["<b>x</b>", "a<b & c>d", "$x$", "</script>", "=1+1", "el-salvador-aid", "wet grass", "0"],
)
@pytest.mark.parametrize("link", [",", " - ", " -> "])
def test_names_in_edges_stay_whole(name, link):
    assert parse_edges(f"{name}{link}z\ny{link}{name}") == [(name, "z"), ("y", name)]


def test_a_name_may_hold_another_separator_than_the_files():
    assert parse_edges("rain; heavy,grass\nhose,grass")[0] == ("rain; heavy", "grass")
    assert parse_edges("Lee, K;Ek, B\nEk, B;Ng, A")[0] == ("Lee, K", "Ek, B")


def test_a_header_alone_is_no_edge():
    with pytest.raises(InputError, match="no edges"):
        parse_edges("source,target\n")


def test_an_edge_is_not_taken_for_a_header():
    assert parse_edges("u,v\nv,w") == [("u", "v"), ("v", "w")]
    assert parse_edges('"a, b" - c\n"x - y",c') == [("a, b", "c"), ("x - y", "c")]
    assert parse_edges('"a -> b",to\n"Q1 - x","Q2 - y"') == [("a -> b", "to"), ("Q1 - x", "Q2 - y")]


@pytest.mark.parametrize("line", ["c", "c d e", "c,d,e", "c ->", "c,", 'c,"d\ne f"'])
def test_bad_edges(line):
    with pytest.raises(InputError, match="Row 3"):
        parse_edges(f"a,b\n\n{line}\n")


@pytest.mark.parametrize("text", [b"HHTH\n", b"H,H,T,H"])
def test_a_file_of_one_coin_has_no_header(text):
    assert read_coins(io.BytesIO(text)).values.tolist() == [[3, 4, 1]]


@pytest.mark.parametrize("line", ["d", "d,", "d e f"])
def test_a_last_edge_that_is_cut_short_is_no_footnote(line):
    with pytest.raises(InputError, match="Row 3"):
        parse_edges(f"a,b\nb,c\n{line}")
