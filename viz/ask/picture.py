"""The Ask page's main picture, with its sentence, numbers and code."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy.special import entr

from hedgerow.core import InputError
from hedgerow.core.experiments.script import Script
from hedgerow.core.networks.explanations import Explanation, explain
from hedgerow.core.words import counted, shortened, shortened_apart
from hedgerow.viz.ask.cards import Cards, percent, percent_format, sampling_note
from hedgerow.viz.ask.evidence import Evidence, statement
from hedgerow.viz.ask.layout import layout_for
from hedgerow.viz.ask.study import Subject
from hedgerow.viz.marks import Boxes, Labels, Segments
from hedgerow.viz.picture import Picture
from hedgerow.viz.scene import Axis, Panel, Scene
from hedgerow.viz.theme import ERROR, LEARNED, MUTED

LISTED, NAMED_CLUES, LONGEST_NAME = 4, 3, 30
NOTHING = 1e-9  # Changes of probability below this are rounding.
# A learned model leaves a trace of dependence even between unrelated columns.
LEAST_SHARE = 0.01
EDGES = "Lines are likely edges. An arrow is drawn only where the data force its direction."


@dataclass(frozen=True, eq=False)
class Question:
    subject: Subject
    evidence: Evidence
    target: int
    found: Explanation

    @cached_property
    def state(self) -> int:
        """The target's state that the evidence raised most; if it moved none, the likeliest."""
        rises = self.found.beliefs[self.target] - self.subject.priors[self.target]
        return int((rises if rises.max() > NOTHING else self.found.beliefs[self.target]).argmax())

    @property
    def chance(self) -> float:
        return float(self.found.beliefs[self.target][self.state])

    @cached_property
    def _names(self) -> list[str]:
        return shortened_apart(self.evidence.schema.columns, LONGEST_NAME)

    def name(self, node: int) -> str:
        return self._names[node]

    def fact(self, node: int, state: int) -> str:
        states = shortened_apart(self.evidence.schema.states[node], LONGEST_NAME)
        return statement(self.name(node), states[state])

    @cached_property
    def moves(self) -> dict[int, float]:
        """What each clue adds to the chance, beside all the others; the largest first."""
        moves = {n: self.chance - beliefs[self.state] for n, beliefs in self.found.without.items()}
        return dict(sorted(moves.items(), key=lambda move: -abs(move[1])))

    @cached_property
    def telling(self) -> dict[int, float]:
        """The share of the target's entropy that learning each unknown would remove."""
        doubt = max(entr(self.found.beliefs[self.target]).sum(), NOTHING)
        shares = {node: min(nats / doubt, 1) for node, nats in self.found.information.items()}
        ranked = sorted(shares.items(), key=lambda share: -share[1])
        return {node: share for node, share in ranked if share >= LEAST_SHARE}


def ask(subject: Subject, evidence: Evidence, target: int) -> tuple[Question, str]:
    """The question; or, with the reason, as much of it as is possible. A later clue gives way."""
    try:
        return Question(subject, evidence, target, explain(subject.model, evidence.row, target)), ""
    except InputError as error:
        if not evidence.clues:
            raise
        question, _ = ask(subject, evidence.freeing(evidence.clues[-1][0]), target)
        dropped = [clue for clue in evidence.clues if clue not in question.evidence.clues]
        facts = ", ".join(question.fact(*clue) for clue in dropped)
        return question, f"{str(error).rsplit('. ', 1)[0]}. So this leaves out {facts}."


def ask_picture(question: Question) -> Picture:
    subject, evidence, found = question.subject, question.evidence, question.found
    layout = layout_for(subject, question.target, evidence)
    cards = Cards(layout, evidence, found.beliefs, subject.priors)
    panels = {
        "cards": cards.panel("The chance of each state", question.target),
        "moves": _moves_panel(question),
        "telling": _telling_panel(question),
    }
    notes = list(subject.notes)
    if len(layout.centres) < len(found.beliefs):
        notes.append(
            f"Of {len(found.beliefs):,} variables, these {len(layout.centres)} are known or say "
            "most about the target; the sidebar can fix any other."
        )
    notes += filter(None, [sampling_note(found.error)])
    return Picture(
        Scene(panels, ["cards moves", "cards telling"], [3, 1]),
        "ask",
        _answer(question),
        partial(_numbers, question),
        notes,
        EDGES if subject.data else "",
        subject.script and _code(question, subject.script.branch()),
    )


def _answer(question: Question) -> str:
    clues, prior = question.evidence.clues, question.subject.priors[question.target][question.state]
    facts = [question.fact(*clue) for clue in clues]
    if len(facts) > NAMED_CLUES:
        facts[NAMED_CLUES - 1 :] = [counted(len(facts) - NAMED_CLUES + 1, "more clue")]
    given = " and ".join(filter(None, [", ".join(facts[:-1]), *facts[-1:]]))
    chance = f"the chance of {question.fact(question.target, question.state)} is"
    known = f"given {given}" if clues else "with nothing known"
    answer = f"{question.subject.name}: {known}, {chance} {percent(question.chance)}"
    if clues and percent(question.chance) == percent(prior):
        answer += ", as it was before"
    elif clues:
        answer += f", up from {percent(prior)}"
    if len(question.moves) > 1:
        node, move = next(iter(question.moves.items()))
        without = percent(question.chance - move)
        answer += f". Without {question.fact(node, dict(clues)[node])} it would be {without}"
    if question.telling:
        answer += f". Learning “{question.name(next(iter(question.telling)))}” would tell most"
    return f"{answer}."


def _moves_panel(question: Question) -> Panel:
    known = dict(question.evidence.clues)
    moves = dict(list(question.moves.items())[:LISTED])
    panel = _list_panel("What each clue did, given the others")
    if not moves:
        return _saying(panel, "No other variable is known yet.")
    lines, chance = np.arange(len(moves)), question.chance
    before = chance - np.array(list(moves.values()))
    colors = [LEARNED if move > 0 else ERROR for move in moves.values()]
    moved = np.where(abs(before - chance) > 0.02, before, np.nan)
    facts = [question.fact(node, known[node]) for node in moves]
    values = [f"{percent(without)} → {percent(chance)}" for without in before]
    return _labelled(panel, facts, values).add(
        Boxes(0, lines + 0.56, 1, lines + 0.8, color=MUTED, opacity=0.15),
        Boxes(before, lines + 0.56, chance, lines + 0.8, color=colors, opacity=0.3),
        Segments(moved, lines + 0.68, chance, lines + 0.68, arrow=True, color=colors),
    )


def _telling_panel(question: Question) -> Panel:
    shares = dict(list(question.telling.items())[:LISTED])
    panel = _list_panel("The doubt that each would remove")
    if not shares:
        return _saying(panel, "Nothing more would tell much.")
    lines, values = np.arange(len(shares)), list(shares.values())
    texts = [f"{share:.0%}" for share in values]
    return _labelled(panel, list(map(question.name, shares)), texts).add(
        Boxes(0, lines + 0.56, 1, lines + 0.8, color=MUTED, opacity=0.15),
        Boxes(0, lines + 0.56, values, lines + 0.8),
    )


def _list_panel(title: str) -> Panel:
    return Panel(title, Axis(range=(0, 1), hidden=True), Axis(range=(LISTED, 0), hidden=True))


def _saying(panel: Panel, sentence: str) -> Panel:
    return panel.add(Labels(0, 0.3, [sentence], 12, anchor="start", color=MUTED))


def _labelled(panel: Panel, names: list[str], values: list[str]) -> Panel:
    lines = np.arange(len(names)) + 0.3
    short = [shortened(name, 36 - len(value)) for name, value in zip(names, values, strict=True)]
    return panel.add(
        Labels(0, lines, short, 12, anchor="start", tips=names),
        Labels(1, lines, values, 12, anchor="end"),
    )


def _numbers(question: Question) -> pd.DataFrame:
    """Every bar, and for each variable what it did, or could do, for the target."""
    schema, found, known = question.evidence.schema, question.found, dict(question.evidence.clues)
    target = question.fact(question.target, question.state)
    rows = [
        {
            "variable": name,
            "state": state,
            "known": known.get(node) == code,
            "before": question.subject.priors[node][code],
            "given what is known": found.beliefs[node][code],
            f"change in P({target})": question.moves[node]
            if known.get(node) == code and node in question.moves
            else np.nan,
            "share of doubt removed": question.telling.get(node, np.nan),
        }
        for node, name in enumerate(schema.columns)
        for code, state in enumerate(schema.states[node])
    ]
    return pd.DataFrame(rows)


def _code(question: Question, script: Script) -> Script:
    schema, given = question.evidence.schema, question.evidence.given
    name, state = schema.columns[question.target], schema.states[question.target][question.state]
    script.add(f"beliefs = model.query({name!r}, given={given!r})")
    script.add(f"chance = beliefs.loc[{state!r}]")
    script.print("chance", percent_format(question.chance))
    script.add(f"# Try model.predict(rows, {name!r}), model.impute(rows) and save(model, path).")
    return script
