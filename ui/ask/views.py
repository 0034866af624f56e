"""The Ask page's views of whole tables."""

from functools import partial

import streamlit as st

from hedgerow.core.experiments.dataset import Dataset
from hedgerow.ui.markdown import markdown_literal
from hedgerow.ui.player import download_table
from hedgerow.ui.shell.page import Page
from hedgerow.ui.uploads.picker import pick_upload
from hedgerow.viz.ask import filling, oddness, sheets
from hedgerow.viz.ask.prediction import prediction_picture
from hedgerow.viz.ask.study import Subject

MOST_HEIGHT, ROW_HEIGHT = 390, 35


def predict(page: Page, subject: Subject, target: int) -> None:
    with st.spinner("Learning again without some rows, to be tested on them"):
        picture = prediction_picture(subject, target)
    page.show(picture, height=340)
    column = subject.model.schema.columns[target]
    if rows := _other_rows(f"New rows, to predict {column} for"):
        sheet = sheets.sheet_of(subject, rows)
        _show(sheets.shown_predictions(sheet, column))
        every = partial(sheets.predictions, sheet, column)
        download_table("Every row, with its prediction", "predictions.csv", every)


def fill(subject: Subject) -> None:
    sheet, story = _sheet(subject), ""
    with st.spinner("Filling the blanks"):
        if not sheet.blank.any():
            sheet, story = filling.demonstration(subject)
        shown = filling.shown_filling(sheet)
    _show(shown, story)
    download_table("Every row, filled", "filled.csv", partial(filling.filled_rows, sheet))


def odd(subject: Subject) -> None:
    sheet = _sheet(subject)
    with st.spinner("Scoring every row"):
        shown = oddness.shown_oddness(sheet)
    _show(shown)
    download_table("Every row, with its surprise", "odd.csv", partial(oddness.oddness_rows, sheet))


def _sheet(subject: Subject) -> sheets.Sheet:
    return sheets.sheet_of(subject, subject.data or _other_rows("Your own rows, for this network"))


def _other_rows(label: str) -> Dataset | None:
    with st.container(width=480):
        return pick_upload("table", markdown_literal(label), name="new rows")


def _show(shown: sheets.Shown, story: str = "") -> None:
    st.markdown(f"**{markdown_literal(f'{story} {shown.answer}'.strip())}**")
    height = min(MOST_HEIGHT, ROW_HEIGHT * (len(shown.table) + 1) + 3)
    st.dataframe(shown.styled(), height=height, hide_index=True)
