"""The learners of a mixture on the simplex: a few topics, or any shape on a slice."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from scipy import sparse

from ...arrays import seeded
from ...data.counts import Counts
from ...data.text import Texts
from ...errors import InputError
from ...mixtures import Mixture, transport_distance, twins
from ...mixtures.simplex import (
    learn_slice,
    learn_topics,
    on_segment,
    random_slice,
    random_topics,
    sample_documents,
)
from ...mixtures.simplex.corpus import as_corpus
from ...mixtures.simplex.fits import SimplexFit
from ...mixtures.simplex.generators import SLICE_SHAPES, TOPIC_KINDS
from ...mixtures.simplex.inputs import count_matrix
from ...mixtures.simplex.topics import MAX_CHOSEN, choose_k
from ...words import counted
from ...workers import movable
from ..dataset import Dataset
from ..script import Script
from ..settings import Setting, Settings, held_out_loss
from .coins import DISTANCE, HELD_OUT, HOLD_OUT, SIZE

METHODS = {"tomography": "Tomography", "auto": "Likelihood"}
TRUTHS = (*TOPIC_KINDS, "twins", *SLICE_SHAPES)
DOCUMENTS = 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000
LENGTHS = 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 19, 25, 40, 60, 100, 300
VOCABULARIES = 10, 30, 100, 300, 1000, 3000
MOST_TOPICS = 12  # generated in the app, whose limits the next four are too
MOST_TOKENS = 3_000_000
MOST_WORK = 6_000_000  # non-zero counts × topics
MOST_CELLS = 600_000  # non-zero counts of a file
MOST_WORDS = 50_000
# The page opens on so many topics at most, chosen on about so many non-zero counts or documents.
OPENING_TOPICS, OPENING_CELLS, OPENING_DOCUMENTS = 8, 20_000, 100
MORE = "More settings"
LENGTH = Setting("Length", 8, LENGTHS, (3, 5, 10, 25), "K", **SIZE)
MODEL = Setting(
    "Learn",
    "topics",
    {"topics": "Topics", "slice": "Slice"},
    buttons=True,
    on="data",
    offered="page",
)


@dataclass(frozen=True)
class Documents(Dataset):
    """Perhaps only a part of the documents to learn from, and the `whole` of them to score."""

    whole: Any = field(default=None, compare=False)
    opening_k: int | None = None  # on the page


def _opening_k(counts: Counts) -> int | None:
    """What held-out documents choose, among as many topics as a person reads at a glance."""
    with suppress(InputError):
        corpus, rng = as_corpus(counts), seeded(0)
        size = max(len(corpus) * OPENING_CELLS // corpus.counts.nnz, OPENING_DOCUMENTS)
        part = corpus.sample(size, rng) if size < len(corpus) else corpus
        return max(choose_k(part, OPENING_TOPICS, rng)[0], 2)
    return None


@dataclass(frozen=True, eq=False)
class TopicProblem:
    """Documents to learn from, with their truth, or documents held out, or neither."""

    train: Any  # as the learners take counts
    truth: Mixture | None
    test: sparse.csr_array | None
    about: str  # a sentence that names the data
    script: Script  # defines `counts`, and any `truth` or `test`

    def held_out_loss(self, fit: SimplexFit) -> float:
        assert self.test is not None
        return -fit.log_prob(self.test).sum() / self.test.sum()


@dataclass(frozen=True, kw_only=True)
class TopicSettings(Settings):
    """`truth` is a kind by name, or any `Mixture`. A kind has `true_k` topics, by default k."""

    name, label, page, kind = "topics", "Topics", "topics", "counts"
    with_truth, on_data = (replace(DISTANCE, form=".3f"),), (held_out_loss("word"),)
    quicker = "Use fewer or shorter documents"

    truth: Any = Setting("Truth", "flat", TRUTHS, TOPIC_KINDS, on="generated").field()
    model: str = MODEL.field()
    k: Any = Setting("Topics", 3, range(2, MOST_TOPICS + 1), (2, 3, 5, 8), "k").field()
    dimension: int = Setting("Dimension", 2, range(1, 4), (1, 2, 3)).field(offered="page")
    true_k: int | None = Setting("", None, on="generated", offered="api").field()
    documents: int = Setting("Documents", 10_000, DOCUMENTS, DOCUMENTS[1:5], "N", **SIZE).field(
        in_lab=3000
    )
    length: int = LENGTH.field()
    letters: int = Setting("Vocabulary", 100, VOCABULARIES, (30, 100, 300), "n", **SIZE).field()
    method: str = Setting("Method", "auto", METHODS, ("auto", "tomography")).field(buttons=True)
    reduction: str = Setting("", "isotropic", offered="api").field()
    pca: bool = Setting("Compare with plain PCA", False, offered="page", group=MORE).field()
    choose: bool = Setting("Let the data choose k", False, offered="page", group=MORE).field()
    holdout: bool = HOLD_OUT.field(group=MORE)

    @property
    def is_slice(self) -> bool:
        return self.model == "slice" or self._shape in SLICE_SHAPES

    @property
    def all_documents(self) -> Any:
        """The data's, whether they are learned from or not."""
        if isinstance(self.data, Documents):
            return self.data.whole
        return self.data and self.data.value

    @property
    def _shape(self) -> str:
        return self.truth if isinstance(self.truth, str) and not self.data else ""

    def describe(self, name: str) -> Setting:
        setting = super().describe(name)
        if name == "dimension":
            return replace(setting, default=SLICE_SHAPES.get(self._shape, setting.default))
        if name == "k" and self._shape in SLICE_SHAPES:
            return replace(setting, label="Topics to compare")
        if name == "k" and self.data:
            setting = replace(setting, options=range(2, MAX_CHOSEN + 1))
            if isinstance(self.data, Documents):
                return replace(setting, on_page=self.data.opening_k)
        if name == "length" and self._shape == "twins":
            return replace(setting, default=2 * self.k - 1)
        if name == "method" and not self.data:
            return replace(setting, on_page="tomography")
        return setting

    def applies(self, name: str) -> bool:
        unused = {
            "k": self.is_slice and bool(self.data),
            "dimension": not self.is_slice,
            "choose": self.is_slice,
            "length": self._shape == "twins",
        }
        return not unused.get(name)

    @classmethod
    def usable(cls, data: Dataset) -> Dataset:
        whole = data.value
        notes = [*dict.fromkeys([*data.notes, *getattr(whole, "notes", ())])]
        rows, words = whole.matrix.shape
        size = max(min(rows, rows * MOST_CELLS // whole.matrix.nnz), min(rows, MAX_CHOSEN))
        if words > MOST_WORDS:
            notes.append(f"Only the {MOST_WORDS:,} commonest words are used.")
        if size < rows:
            notes.append(f"A sample of the documents is learned from, and all {rows:,} are scored.")
        part, code = whole, data.code
        if size < rows or words > MOST_WORDS:
            part, code = whole.sample(size, MOST_WORDS), f"{code}.sample({size}, {MOST_WORDS})"
        k = _opening_k(part) if data.digest or isinstance(whole, Texts) else None
        given = part, data.name, code, data.digest
        return Documents(*given, notes=tuple(notes), whole=whole, opening_k=k)

    @property
    def most_documents(self) -> int:
        """That the app generates."""
        work = self.k * min(self.length, self.letters)
        return min(MOST_TOKENS // self.length, MOST_WORK // work)

    def seconds(self) -> float:
        """The page would cut what takes over three."""
        return 0.0 if self.data else 3.0 * self.documents / self.most_documents

    def problem(self) -> TopicProblem:
        if self.data:
            return self._given(self.data)
        script = Script()
        truth = self._make_truth(script) if self._shape else self.truth
        size = self.documents, self.length
        counts = script.let("counts", sample_documents, truth, *size, seed=self.seed)
        return TopicProblem(counts, truth, None, "Generated documents.", script)

    def _make_truth(self, script: Script) -> Mixture:
        k, seed = self.true_k or self.k or 3, self.seed
        if self.truth in SLICE_SHAPES:
            return script.let("truth", random_slice, self.truth, self.letters, seed=seed)
        if self.truth == "twins":
            coins, _ = script.let("coins, twin", twins, k)
            return script.let("truth", on_segment, coins, self.letters, seed=seed)
        return script.let("truth", random_topics, k, self.letters, self.truth, seed=seed)

    def _given(self, data: Dataset) -> TopicProblem:
        script = data.script("counts")
        if not self.holdout:
            return TopicProblem(data.value, None, None, f"{data.name}.", script)
        counts = data.value
        if not isinstance(counts, Counts):  # from a sweep, which shows no code
            matrix = count_matrix(counts)
            counts = Counts(matrix, tuple(map(str, range(matrix.shape[1]))))
        rows = counts.matrix.shape[0]
        draw = f"np.random.default_rng({self.seed}).permutation({rows})"
        order = script.define("order", seeded(self.seed).permutation(rows), draw)
        held = max(int(HELD_OUT * rows), 1)
        parts = counts.take(order[held:]), counts.matrix[order[:held]]
        code = f"counts.take(order[{held}:]), counts.matrix[order[:{held}]]"
        train, _ = script.define("counts, test", parts, code)
        # No setting could predict a word that it has never seen.
        seen = parts[1].multiply(parts[0].matrix.sum(axis=0) > 0).tocsr()
        script.define("test", seen, "test.multiply(counts.matrix.sum(axis=0) > 0).tocsr()")
        if not seen.sum():
            raise InputError("There are too few documents to hold a fifth out.")
        about = f"{data.name}, with {counted(held, 'document')} held out."
        return TopicProblem(train, None, seen, about, script)

    def learn(self, counts: Any, script: Script, variable: str = "fit") -> SimplexFit:
        how: dict[str, Any] = {"method": self.method, "reduction": self.reduction}
        learner: Any = learn_slice if self.is_slice else learn_topics
        size = self.dimension if self.is_slice else None if self.choose else self.k
        return script.let(variable, movable(learner), counts, size, **how, seed=self.seed)

    def trial(self) -> dict[str, float]:
        problem = self.problem()
        fit = self.learn(problem.train, problem.script)
        if problem.truth:
            return {"tran": transport_distance(problem.truth, fit)}
        return {"loss": problem.held_out_loss(fit)}

    def slopes(self, column: str) -> dict[str, float]:
        return {"documents": -0.5} if column == "tran" and not self.is_slice else {}


@dataclass(frozen=True, kw_only=True)
class SliceSettings(TopicSettings):
    name, label = "slice", "Any shape on a slice"

    truth: Any = Setting("Truth", "ring", tuple(SLICE_SHAPES), on="generated").field()
    model: str = MODEL.field(default="slice")
    k: Any = Setting("", 3, offered="page").field()
    dimension: int = Setting("Dimension", 2, range(1, 4), (1, 2, 3)).field()
    length: int = LENGTH.field(default=40, in_lab=8)
