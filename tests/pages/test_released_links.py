"""Links that a release has shown."""

import pytest
from driving import LESSONS, answer, open_page, problems

from hedgerow.ui.shell.links import as_link, presets_of

LINKS = [
    ("experts", {"states": 3}),
    ("experts", {"stream": "switching", "bias": 0.85}),
    ("experts", {"stream": "adversary", "steps": 5, "theory": True}),
    ("experts", {"bias": 0.9, "rounds": 20, "steps": 10, "floor": 0, "seed": 14}),
    ("trees", {"strength": 0.2, "rounds": 100}),
    ("trees", {"shape": "not a tree", "strength": 0.9, "rounds": 5000, "eta": 0.01}),
    ("trees", {"data": "example", "eta": 0.1}),
    ("trees", {"variables": 6, "strength": 0.8, "rounds": 2000, "tables": "grid", "theory": True}),
    (
        "chordal",
        {"shape": "k-tree", "variables": 5, "states": 4, "rounds": 5000, "balanced": False},
    ),
    ("chordal", {"shape": "star", "true_parents": 3, "rounds": 5000}),
    ("chordal", {"shape": "burglary", "rounds": 50000}),
    ("chordal", {"data": "example", "example": "titanic"}),
    ("coins", {"truth": "two coins", "coins": 100000, "method": "plugin", "rival": "auto"}),
    (
        "coins",
        {
            "truth": "three coins",
            "tosses": 5,
            "coins": 10000000,
            "method": "spikes",
            "rival": "moments",
        },
    ),
    (
        "coins",
        {
            "truth": "uniform",
            "tosses": 5,
            "coins": 1000000000,
            "method": "moments",
            "rival": "none",
            "band": True,
        },
    ),
    ("coins", {"data": "example"}),
    ("transport", {"p": "0.2: 1\n0.7: 2", "q": "0.27: 1\n0.6: 2"}),
    ("transport", {"space": "triangle"}),
    ("transport", {"lesson": "twins"}),
    ("transport", {"lesson": "lemma", "p": "0: 1\n1: 1", "q": "0.5: 1"}),
    ("topics", {"truth": "heavy-headed", "documents": 30000, "letters": 1000, "pca": True}),
    ("topics", {"truth": "ring", "length": 60, "method": "auto"}),
    ("topics", {"truth": "twins", "documents": 100000, "letters": 30}),
    ("topics", {"data": "example", "k": 10, "method": "auto"}),
    ("lab", {"learner": "experts", "measure": "regret", "seeds": 10}),
    (
        "lab",
        {
            "learner": "coins",
            "and": "method",
            "method_values": "moments, plugin",
            "coins": 10000000,
        },
    ),
    (
        "lab",
        {
            "learner": "coins",
            "and": "coins",
            "coins_values": "100, 10000, 1000000",
            "method": "moments",
            "seeds": 10,
        },
    ),
    ("lab", {"data": "example", "seeds": 10}),
    ("coins", {"view": "Tran by N and K", "coins": 100}),
    ("trees", {"view": "Sampled trees", "after": 30, "draw": 6}),
    ("experts", {"data": "example", "example": "titanic", "column": "Class", "rounds": 5000}),
]
# Those that are still presets are opened with every page's.
PRESETS = [(name, preset.settings) for name in LESSONS for preset in presets_of(name)]
OTHERS = [(name, link) for name, link in LINKS if (name, as_link(link)) not in PRESETS]


@pytest.mark.parametrize(("name", "link"), OTHERS, ids=str)
def test_a_released_link_opens(name, link):
    app = open_page(name, **link)
    assert problems(app) == []
    assert answer(app)
