"""The Ask page, and the numbers behind it."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from driving import answer, finish, messy_table, notes, open_page, problems, upload, uploader
from random_networks import all_rows, random_network

from hedgerow.core import (
    BayesNet,
    Mixture,
    csv_bytes,
    generate_network,
    learn_network,
    read_table,
    textbook_network,
    to_bif,
)
from hedgerow.core.data.files.layout import written_cells
from hedgerow.core.experiments.dataset import Dataset
from hedgerow.core.networks.explanations import explain, odd_rows
from hedgerow.core.saving.files import model_bytes
from hedgerow.viz.ask import filling, oddness, sheets
from hedgerow.viz.ask.cards import percent
from hedgerow.viz.ask.evidence import Evidence
from hedgerow.viz.ask.layout import layout_for
from hedgerow.viz.ask.picture import ask, ask_picture
from hedgerow.viz.ask.prediction import calibration, interval, prediction_picture
from hedgerow.viz.ask.study import Subject, quick_subject, textbook_subject, trial_of


def test_explaining_away_is_told_with_the_textbooks_numbers():
    assert answer(open_page("ask")) == (
        "The burglary network: given alarm = yes and earthquake = yes, the chance of burglary = "
        "yes is 0.33%, up from 0.10%. Without earthquake = yes it would be 37.4%."
    )
    assert "with nothing known" in answer(open_page("ask", given=""))


def test_the_sidebar_and_the_link_hold_the_same_evidence():
    app = open_page("ask", given="alarm:yes")
    app.multiselect[0].select("alarm = no").run()
    assert app.multiselect[0].value == ["alarm = no"]
    assert app.query_params["given"] in ("alarm:no", ["alarm:no"])
    app.selectbox(key="ask:network").select("asia").run()
    assert (problems(app), app.multiselect[0].value) == ([], [])
    assert "given=alarm:loud" in problems(open_page("ask", given="alarm:loud"))[0]


def test_impossible_evidence_is_named_and_the_picture_stays():
    app = open_page("ask", network="asia", given="TB:yes,smoker:no,either:no")
    assert "leaves out either = no" in app.info[0].value.replace("\\", "")
    assert "given TB = yes and smoker = no," in answer(app)


def test_any_name_survives_the_link_and_a_measurement_may_be_a_number():
    states = {"a:b,%41": ("1,5", "x:y"), 7: ("< 2", "2 to < 4", ">= 4")}
    schema = BayesNet.from_tables(states, {}, {"a:b,%41": [1, 0], 7: [1, 0, 0]}).schema
    evidence = Evidence(schema).fixing(1, 2).fixing(0, 1)
    assert Evidence.read(schema, str(evidence)) == evidence
    assert Evidence.read(schema, "7:3.5").given == {7: "2 to < 4"}


def test_only_a_certainty_reads_as_one():
    chances = [0, 1e-5, 0.0033, 0.5, 0.9996, 1]
    assert list(map(percent, chances)) == ["0%", "0.0010%", "0.33%", "50.0%", "99.960%", "100%"]


def test_what_a_clue_did_and_what_would_tell_equal_enumeration():
    net = random_network(np.random.default_rng(3), 2)
    joint = np.exp(net.log_prob_of_codes(all_rows(net))).reshape(net.schema.sizes)
    found = explain(net, Evidence(net.schema).fixing(3, 1).fixing(4, 0).row, target=1)
    without = joint[..., 0].sum(axis=(0, 2, 3))
    assert found.without[3] == pytest.approx(without / without.sum())
    pair = joint[:, :, :, 1, 0].sum(axis=2) / joint[:, :, :, 1, 0].sum()
    apart = np.outer(pair.sum(axis=1), pair.sum(axis=0))
    assert found.information[0] == pytest.approx((pair * np.log(pair / apart)).sum())
    assert found.information.keys() == {0, 2}


def test_a_trace_of_dependence_is_not_said_to_tell_most():
    subject = Subject(generate_network("chain", 2, strength=0.02), "Faint")
    question = ask(subject, Evidence(subject.model.schema), 0)[0]
    assert question.found.information[1] > 0
    assert "would tell" not in ask_picture(question).answer


def test_a_wide_network_shows_the_target_its_clues_and_says_so():
    subject = Subject(generate_network("chain", 60), "Chain")
    evidence = Evidence(subject.model.schema).fixing(0, 1)
    layout = layout_for(subject, 50, evidence)
    assert {0, 49, 50, 51} <= set(layout.centres)
    assert len(set(layout.centres.values())) == len(layout.centres) == 25
    assert "Of 60 variables" in ask_picture(ask(subject, evidence, 50)[0]).notes[0]


@pytest.mark.parametrize("name", ["burglary", "asia"])
def test_a_textbooks_arrows_point_down_the_page(name):
    subject = textbook_subject(name)
    layout = layout_for(subject, 0, Evidence(subject.model.schema))
    assert {edge[:2] for edge in layout.edges} == set(subject.model.edges)
    assert all(layout.centres[u][1] < layout.centres[v][1] for u, v, _ in layout.edges)


def test_the_true_model_is_calibrated_and_the_intervals_cover():
    net = generate_network("not a tree", 6, states=3)
    rows = net.sample(4000)
    table = calibration(net.predict_proba(rows, "C").to_numpy(), net.schema.encode(rows)[2])
    assert (table["share"] - table["stated"]).abs().max() < 0.05
    low, high = interval(np.random.default_rng(0).binomial(30, 0.9, 2000), 30)
    assert 0.95 <= ((low <= 0.9) & (high >= 0.9)).mean() < 1


def test_a_planted_cell_makes_its_row_the_oddest_and_a_blank_does_not():
    net = generate_network("star", 12, strength=0.95)
    codes = np.zeros((12, 30), dtype=int)
    codes[0, 7], codes[1:, 3] = 1, 2
    odd = odd_rows(net, codes, 1)
    assert (odd.oddest.tolist(), odd.chances.argmin(), odd.expected[0, 0]) == ([7], 0, 0)
    assert abs(odd.surprise[3]) < 1


FILE = "id,kind,size,remark\n" + "".join(
    f"{90 - n:03},{'NA' if n == 5 else ['Big', 'small'][n % 2]},{9.5 - n % 2 * 5 + n / 100:.3f},"
    f"note {n} of many\n"
    for n in range(80)
)


def test_downloads_keep_the_users_rows_order_and_identifiers():
    data = Dataset(
        read_table(io.BytesIO(FILE.encode())),
        digest="kinds",
        cells=lambda: written_cells(io.BytesIO(FILE.encode()), {}),
    )
    sheet = sheets.sheet_of(quick_subject(data), data)
    mine, filled, predicted, odd = (
        pd.read_csv(io.BytesIO(content), dtype=str, keep_default_na=False)
        for content in (
            FILE.encode(),
            csv_bytes(filling.filled_rows(sheet)),
            csv_bytes(sheets.predictions(sheet, "kind")),
            csv_bytes(oddness.oddness_rows(sheet)),
        )
    )
    for download in (predicted, odd):
        pd.testing.assert_frame_equal(download.iloc[:, :4], mine)
    pd.testing.assert_frame_equal(filled.iloc[:, :4], mine.replace("NA", "small"))
    assert float(filled["kind: confidence"][5]) == float(predicted["P(kind = small)"][5]) > 0.8
    assert (filled["kind: confidence"].drop(5) == "").all()
    assert predicted["predicted kind"].tolist() == ["Big", "small"] * 40


def test_a_short_file_of_new_rows_keeps_a_column_that_looks_like_an_identifier():
    lines = ["town,y", *(f"town {n % 15},{n % 15 % 2}" for n in range(300))]
    whole, short = ("\n".join(part).encode() for part in (lines, lines[:14]))
    new = Dataset(read_table(io.BytesIO(short)), cells=lambda: written_cells(io.BytesIO(short), {}))
    sheet = sheets.Sheet.of(learn_network(read_table(io.BytesIO(whole))), new)
    assert sheets.predictions(sheet, "y")["predicted y"].tolist() == [n % 2 for n in range(13)]


def test_every_view_takes_a_messy_upload_and_new_rows():
    app = upload(open_page("ask", data="upload"), messy_table(200, 6))
    assert answer(app).startswith("mine.csv")
    assert "first answer" not in notes(app)
    for view in "Fill the blanks", "Odd rows", "Predict":
        assert problems(finish(app.button_group(key="ask:view").select(view).run())) == []
    upload(app, "name,height (cm)\nAda,70\nBo,130\nCy,\n", "new rows")
    assert app.dataframe[0].value.iloc[:2, 0].tolist() == ["female", "male"]
    assert not any("binned" in caption.value for caption in app.main.caption)


def test_a_correction_to_the_reading_keeps_the_question_and_the_rules():
    for page, link in ("ask", {"target": "pressure"}), ("dags", {"rules": "0>1"}):
        app = upload(open_page(page, data="upload"), messy_table(200, 6))
        app.session_state[f"settings:{page}"].update(link)
        before = answer(finish(app.run()))
        app.session_state["slot:table"].correct("blanks", "state")
        assert answer(finish(app.run())) != before
        assert link.items() <= app.session_state[f"settings:{page}"].items()


def test_no_cell_is_hidden_where_a_blank_would_be_an_answer():
    twins = np.random.default_rng(0).choice(["x", "y"], 600)
    rows = pd.DataFrame({"a": twins, "b": twins, "c": twins, "d": ["(blank)", "z"] * 300})
    sheet, story = filling.demonstration(quick_subject(Dataset(rows, digest="blank states")))
    assert sheet.rows.isna().sum().sum() == sheet.blank.sum() > 20
    assert "100% come back" in story


def test_an_interval_near_certainty_holds_its_estimate():
    model = BayesNet.from_tables(
        {"a": ["rare", "usual"], "b": ["x", "y"]}, {}, {"a": [0.001, 0.999], "b": [0.5, 0.5]}
    )
    said = prediction_picture(Subject(model, "rare"), 0).answer
    share, _, low, high, _ = map(float, re.findall(r"([\d.]+)%", said))
    assert low < share <= high
    assert low < 100


@pytest.mark.parametrize(("names", "first"), [(False, ("line", 34)), (True, ("id", "P30"))])
def test_an_odd_row_goes_by_its_name_or_its_line(names, first):
    cells = ["x,y,x" if n == 30 else ["x,x,x", "y,y,y"][n % 2] for n in range(80)]
    lines = [f"P{n}," * names + each for n, each in enumerate(cells)]
    content = "\n".join(["A title", "", "id," * names + "a,b,c", *lines]).encode()
    table = read_table(io.BytesIO(content))
    data = Dataset(table, cells=lambda: written_cells(io.BytesIO(content), {}))
    shown = oddness.shown_oddness(sheets.Sheet.of(learn_network(table), data)).table
    assert (shown.columns[0], shown.iloc[0, 0]) == first
    assert shown.columns.is_unique


def test_a_bif_file_or_a_saved_model_can_be_asked():
    app, net = open_page("ask", network="file"), textbook_network("burglary")
    for name, content in ("a.bif", to_bif(net).encode()), ("b.hedgerow", model_bytes(net)):
        uploader(app, "network").set_value((name, content, "text/plain")).run()
        assert answer(app).startswith(f"{name}: with nothing known, the chance of burglary = no")
    coins = "c.hedgerow", model_bytes(Mixture([0.5], [1])), "text/plain"
    uploader(app, "network").set_value(coins).run()
    assert "holds coins or topics" in problems(app)[0]
    app = open_page("ask", network="file")
    assert "the sidebar says why" in uploader(app, "network").set_value(coins).run().info[0].value


def test_five_rows_are_enough_to_be_tested_on_one():
    rows = pd.DataFrame({"a": list("xxyyx"), "b": list("uuvvu")})
    subject = replace(quick_subject(Dataset(rows, digest="five rows")), structures="auto")
    assert len(trial_of(subject).rows) == 1
