"""What the Lab knows about each learner: its settings, its measures and its page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hedgerow.core.mixtures.simplex.fits import METHODS as SIMPLEX_METHODS
from hedgerow.core.mixtures.simplex.generators import SLICE_SHAPES, TOPIC_KINDS
from hedgerow.core.networks.chordal_truths import CHORDAL_SHAPES
from hedgerow.core.networks.generators import SHAPES
from hedgerow.ui import chordal_rows
from hedgerow.ui.lab_settings import Setting
from hedgerow.viz.chordal import study as chordal_study
from hedgerow.viz.coins import study as coin_study
from hedgerow.viz.networks.study import ALPHAS, ETAS, ROUNDS, TABLE_EXAMPLES
from hedgerow.viz.theme import BASELINE, DRAWN, LEARNED, MUTED
from hedgerow.viz.topics import study as topic_study
from hedgerow.viz.trees import study as tree_study


@dataclass(frozen=True)
class Series:
    column: str
    name: str
    color: str
    guide: bool = False  # from the theory, not measured


@dataclass(frozen=True)
class Measure:
    """The first series is the one to make small. Beside a second setting, two are drawn."""

    name: str
    title: str
    series: Sequence[Series]
    log: bool = True


@dataclass(frozen=True)
class Learner:
    label: str
    page: str
    kind: str  # of data
    examples: Mapping[str, str]
    truth: Sequence[Setting]  # on generated data only
    settings: Sequence[Setting]
    known: Sequence[Measure]  # where the truth is
    held_out: Sequence[Measure]
    most_columns: int | None = None


ROWS = Setting("rounds", "Rows", ROUNDS, 1000, (100, 1000, 10_000), "T", log=True, size=True)
VARIABLES = Setting(
    "variables", "Variables", range(3, 41), 6, (5, 10, 20), "n", log=True, size=True
)
STATES = Setting("states", "States", range(2, 7), 2, (2, 3, 5), "k", log=True, size=True)
STRENGTH = Setting("strength", "Strength", [n / 20 for n in range(21)], 0.8, (0.1, 0.2, 0.4, 0.8))
ETA = Setting("eta", "Learning rate", ETAS, 1.0, (0.01, 0.03, 0.1, 0.3, 1.0), "η", log=True)
STEPS = Setting("steps", "Grid steps", range(4, 41), 12, (6, 10, 20, 30), log=True)
PARENTS = Setting("max_parents", "Most parents", range(1, 5), 2, (1, 2, 3), "d")
TABLES = [
    ETA,
    Setting("tables", "Tables", ("alpha", "grid"), "alpha"),
    Setting(
        "alpha", "Pseudocount", ALPHAS, 1.0, (0.1, 1.0, 5.0), "α", True, needs={"tables": ["alpha"]}
    ),
    replace(STEPS, needs={"tables": ["grid"]}),
]
CHORDAL_TRUTH = [
    replace(ROWS, options=chordal_rows.LONG_ROUNDS),
    replace(STATES, options=range(2, 6)),
    VARIABLES,
    STRENGTH,
    Setting("true_parents", "Parents in the truth", range(1, 4), 2, (1, 2, 3)),
    Setting("shape", "Truth", CHORDAL_SHAPES, "random chordal", CHORDAL_SHAPES),
]
SKELETONS = "true", "proposed"
STREAMS = "iid", "switching", "adversary"
METHODS = tuple(coin_study.METHOD_NAMES)
SIMPLEX_METHOD = Setting("method", "Method", SIMPLEX_METHODS, "auto", SIMPLEX_METHODS)
DIMENSION = Setting("dimension", "Dimension", range(1, 4), 2, (1, 2, 3))
DOCUMENTS = [
    Setting(
        "documents",
        "Documents",
        topic_study.DOCUMENTS[:5],
        3000,
        (1000, 3000, 10_000, 30_000),
        "N",
        True,
        True,
    ),
    Setting("length", "Length", topic_study.LENGTHS[1:-1], 8, (3, 5, 10, 25), "K", True, True),
    Setting("letters", "Alphabet", topic_study.LETTERS, 100, (30, 100, 300), "n", True, True),
]
DIGITS = {"digits": "Handwritten digits"}

CHOW_LIU = Series("chow_liu", "Chow-Liu", BASELINE)
ASYMPTOTE = Series("asymptote", "parameters / 2T", MUTED, guide=True)
KL = Measure("KL", "KL to the truth, in nats", [Series("kl", "EWA", LEARNED), ASYMPTOTE, CHOW_LIU])
LOSS = Measure(
    "held-out loss",
    "Held-out loss, in nats a row",
    [Series("loss", "EWA", LEARNED), CHOW_LIU],
    log=False,
)
TRAN = Measure("Tran", "Tran to the truth", [Series("tran", "", LEARNED)])


def _forecasters(measure: str) -> list[Series]:
    return [Series(f"ewa_{measure}", "EWA", LEARNED), Series(f"rwm_{measure}", "RWM", DRAWN)]


def _held_out(unit: str) -> Measure:
    title = f"Held-out loss, in nats a {unit}"
    return Measure("held-out loss", title, [Series("loss", "", LEARNED)], log=False)


BOUNDS = (
    Series("ewa_bound", "ln N / η", LEARNED, True),
    Series("rwm_bound", "RWM's bound", DRAWN, True),
)
REGRET = Measure("regret", "Regret, in nats", [*_forecasters("regret"), *BOUNDS])

LEARNERS = {
    "trees": Learner(
        "Trees",
        "trees",
        "table",
        TABLE_EXAMPLES,
        [
            ROWS,
            STATES,
            VARIABLES,
            STRENGTH,
            Setting("shape", "Truth", SHAPES, "random tree", SHAPES),
        ],
        TABLES,
        [KL],
        [LOSS],
        tree_study.MOST_COLUMNS,
    ),
    "experts": Learner(
        "Explicit experts",
        "experts",
        "table",
        TABLE_EXAMPLES,
        [
            replace(ROWS, label="Rounds", swept=ROUNDS[2:]),
            Setting("stream", "Stream", STREAMS, "iid", STREAMS),
            Setting("states", "States", range(2, 4), 2),
            Setting(
                "bias",
                "Chance of heads",
                [n / 100 for n in range(101)],
                0.7,
                needs={"states": [2], "stream": STREAMS[:2]},
            ),
        ],
        [
            ETA,
            replace(STEPS, options=range(4, 31), default=20),
            Setting("theory", "RWM at the theory's rate", (False, True), True),
        ],
        [Measure("KL", "Mean KL of the rounds, in nats", _forecasters("kl")), REGRET],
        [Measure("loss", "Loss on the next row, in nats", _forecasters("loss"), False), REGRET],
    ),
    "chordal": Learner(
        "Chordal orientations",
        "chordal",
        "table",
        TABLE_EXAMPLES,
        [*CHORDAL_TRUTH, Setting("skeleton", "Skeleton", SKELETONS, "true", SKELETONS)],
        [PARENTS, *TABLES],
        [KL],
        [LOSS],
        chordal_rows.MOST_COLUMNS,
    ),
    "dags": Learner(
        "All DAGs",
        "chordal",
        "table",
        TABLE_EXAMPLES,
        [
            replace(each, options=range(3, chordal_study.MOST_DAG_VARIABLES + 1), swept=(4, 6, 8))
            if each is VARIABLES
            else each
            for each in CHORDAL_TRUTH
        ],
        [PARENTS, *TABLES],
        [KL],
        [LOSS],
        chordal_study.MOST_DAG_VARIABLES,
    ),
    "coins": Learner(
        "Coins",
        "coins",
        "coins",
        coin_study.EXAMPLES,
        [
            Setting("tosses", "Tosses", coin_study.TOSSES, 10, (2, 3, 5, 10, 20), "K", True, True),
            Setting(
                "coins", "Coins", coin_study.COINS, 10**4, (10**3, 10**5, 10**7), "N", True, True
            ),
            Setting("truth", "Truth", tuple(coin_study.TRUTHS), "a hill and a spike"),
        ],
        [
            Setting("method", "Method", METHODS, "auto", METHODS),
            Setting("k", "Spikes", range(1, 11), 3, range(1, 6), "k", needs={"method": ["spikes"]}),
        ],
        [TRAN],
        [_held_out("coin")],
    ),
    "topics": Learner(
        "Topics",
        "topics",
        "counts",
        DIGITS,
        [*DOCUMENTS, Setting("truth", "Truth", TOPIC_KINDS, "flat", TOPIC_KINDS)],
        [
            Setting("k", "Topics", range(2, topic_study.MOST_TOPICS + 1), 3, (2, 3, 5, 8), "k"),
            SIMPLEX_METHOD,
        ],
        [TRAN],
        [_held_out("letter")],
    ),
    "slice": Learner(
        "Any shape on a slice",
        "topics",
        "counts",
        DIGITS,
        [*DOCUMENTS, Setting("truth", "Truth", tuple(SLICE_SHAPES), "ring")],
        [SIMPLEX_METHOD],
        [TRAN],
        [_held_out("letter")],
    ),
}
