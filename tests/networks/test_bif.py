import gzip
import io

import numpy as np
import pyagrum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hedgerow.core import (
    BayesNet,
    InputError,
    generate_network,
    inspect_file,
    learn_network,
    read_bif,
    to_bif,
)

WET = """network "lawn" { property author = "a {b}; c"; }
// a comment
variable rain { type discrete [ 2 ] { no, <5/h }; property position = (1, 2); }
variable wet { type discrete[3] {dry, damp, Transp.}; }
/* another,
   of two lines */
probability ( rain ) { table 0.8, 0.2; }
probability ( wet | rain ) { (<5/h) 0.1, 0.2, 0.7; (no) 0.333, 0.333, 0.333; }
"""


def read(text):
    return read_bif(io.BytesIO(text.encode()))


def chain(states):
    rng, names = np.random.default_rng(0), list(states)
    parents = {name: names[:place][-2:] for place, name in enumerate(names)}
    tables = {
        name: rng.dirichlet(np.ones(len(states[name])), [len(states[p]) for p in parents[name]])
        for name in names
    }
    return BayesNet.from_tables(states, parents, tables)


def assert_same(ours, theirs):
    for name in ours.schema.columns:
        order = [theirs.parents[name].index(parent) for parent in ours.parents[name]]
        mine, other = (net.tables[net.schema.columns.index(name)] for net in (ours, theirs))
        assert other.transpose(*order, -1) == pytest.approx(mine, abs=1e-6)
        assert list(theirs.table(name)) == list(ours.table(name))


AWKWARD = chain(
    {
        "Age": ["< -0.7", "-0.7 to < 2", ">= 2"],
        "age": [False, True],
        "same": ["never"],
        "Город": ["Москва", "Омск"],
        "timetable2": ["table", "0", -1, 2.5, 1e-30],
        0: ['"; }', "", "Yes", "yes"],
    }
)


@pytest.mark.parametrize(
    "wet",
    [
        "(<5/h) 0.1, 0.2, 0.7; (no) 0.333, 0.333, 0.333;",
        "(<5/h) .1 2e-1 .7; default 0.333 0.333 0.333;",
        "table 0.333 0.1 0.333 0.2 0.333 0.7;",
    ],
)
def test_each_way_to_write_a_rounded_table(wet):
    text = WET[: WET.index("(<5/h) 0.1")] + wet + "}"
    for data in (text.encode(), gzip.compress(text.encode()), text.encode("utf-16")):
        net = read_bif(io.BytesIO(data))
        assert net.schema.states == (("no", "<5/h"), ("dry", "damp", "Transp."))
        assert net.tables[1] == pytest.approx(np.array([[1 / 3] * 3, [0.1, 0.2, 0.7]]))
    assert inspect_file(io.BytesIO(data), "bif").size == "2 variables and 1 edge"


def test_respelled_names_stay_readable():
    text = to_bif(AWKWARD)
    for part in ["{ below_-0.7, from_-0.7_to_below_2, at_least_2 }", "Gorod", "{ Moskva, Omsk }"]:
        assert part in text
    assert repr(read(text).schema) == repr(AWKWARD.schema)


LABELS = st.text(max_size=6) | st.integers(-3, 3) | st.sampled_from(["table", "a", "A", "a_2", 0.5])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(LABELS, st.lists(LABELS, min_size=1, max_size=3, unique=True), min_size=1))
def test_an_export_reads_back_and_loads_in_pyagrum(tmp_path_factory, states):
    net, path = chain(states), tmp_path_factory.getbasetemp() / "any.bif"
    path.write_text(to_bif(net))
    back = read_bif(path)
    assert (repr(back.schema), back.parent_nodes) == (repr(net.schema), net.parent_nodes)
    assert all(map(np.allclose, back.tables, net.tables))
    assert pyagrum.loadBN(str(path)).sizeArcs() == len(net.edges)


def test_to_pyagrum_and_back(tmp_path):
    path, net = str(tmp_path / "net.bif"), generate_network("not a tree", 6, 3)
    (tmp_path / "net.bif").write_text(to_bif(AWKWARD))
    theirs = pyagrum.loadBN(path)
    assert theirs.cpt("same").toarray()[..., 0].min() == 1
    (tmp_path / "net.bif").write_text(to_bif(net))
    pyagrum.saveBN(pyagrum.loadBN(path), path)
    assert_same(net, read_bif(path))


@pytest.mark.slow
def test_to_pgmpy_and_back():
    from pgmpy.readwrite import BIFReader, BIFWriter

    model = BIFReader(string=to_bif(AWKWARD)).get_model()
    assert model.check_model()
    assert len(model.edges) == len(AWKWARD.edges)
    net = generate_network("not a tree", 6, 3)
    assert_same(net, read(str(BIFWriter(BIFReader(string=to_bif(net)).get_model()))))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.333; }", "0.333;", "Line 8.*cut short"),
        ("(no) 0.333, 0.333, 0.333;", "", "'wet' lacks a row"),
        ("(no)", "(maybe)", "table of 'wet'.*maybe"),
        ("0.1, 0.2, 0.7", "0.3, 0.7", "3 numbers"),
        ("0.8, 0.2", "0.8, 0.21", "sum to 1"),
        ("| rain", "| snow", "declared variables"),
        ("[3]", "[4]", "'wet' must list"),
        ("probability ( rain ) { table 0.8, 0.2; }", "", "no table for 'rain'"),
        ("( rain ) { table", "( rain | wet ) { default", "cycle"),
        ("network", "a,b\n", "another kind"),
    ],
)
def test_bad_files_get_a_message(old, new, message):
    with pytest.raises(InputError, match=message):
        read(WET.replace(old, new))


def test_a_small_file_cannot_ask_for_a_huge_table():
    names = [f"v{place}" for place in range(28)]
    text = "".join(f"variable {name} {{ type discrete [2] {{a, b}}; }}" for name in names)
    with pytest.raises(InputError, match="limit"):
        read(f"{text} probability (v0 | {', '.join(names[1:])}) {{ default 0.5 0.5; }}")


@pytest.mark.parametrize(
    ("piece", "copies", "limit"),
    [
        (";", 1_000_001, "1,000,000 statements"),
        ("network {}", 10**5, "5,000 variables"),
        ("variable a { }", 5001, "5,000 variables"),
        ("variable a { type discrete [ 60000 ] { x }; }", 2, "100,000 states"),
    ],
)
def test_a_small_gzipped_file_past_a_limit_is_refused(piece, copies, limit):
    with pytest.raises(InputError, match=f"limit of {limit}"):
        read_bif(io.BytesIO(gzip.compress(piece.encode() * copies, 1)))


def test_unpacking_stops_at_the_limit():
    with pytest.raises(InputError, match="limit of 50 MB"):
        read_bif(io.BytesIO(gzip.compress(b" " * 2**20) * 60 + b"damage that is never reached"))


@settings(max_examples=100)
@given(st.integers(0, 250), st.integers(0, 4) | st.just(1000), st.binary(max_size=4))
def test_a_damaged_gzipped_file_is_the_same_network_or_refused(start, length, patch):
    packed = gzip.compress(WET.encode(), mtime=0)
    try:
        net = read_bif(io.BytesIO(packed[:start] + patch + packed[start + length :]))
    except InputError:
        return
    assert_same(net, read(WET))


@settings(derandomize=True, max_examples=300)
@given(st.integers(0, len(WET)), st.integers(0, 12), st.text('{}();,|" a1-/*\n', max_size=3))
def test_a_damaged_file_is_read_whole_or_refused(start, length, patch):
    try:
        net = read(WET[:start] + patch + WET[start + length :])
    except InputError:
        return
    assert all(np.allclose(table.sum(axis=-1), 1) for table in net.tables)


def test_a_mixture_is_told_to_give_its_best_network():
    with pytest.raises(InputError, match="best_network"):
        to_bif(learn_network(generate_network("chain", 2).sample(20)))
