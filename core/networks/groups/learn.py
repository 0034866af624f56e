"""Learn a mixture of hidden groups, as the average of the later sweeps of several chains."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

from ...arrays import Ints, seeded
from ...encoding import Schema
from ...errors import InputError, whole_number
from ...words import counted
from ...workers import Progress, run_all, stage
from ..stack import Stack
from .chain import Fit, best_of, pooled, warm_chain
from .choice import Choice, choose_k
from .effort import Effort
from .model import GroupMixture, by_size

MAX_GROUPS, MAX_CHAINS = 128, 256
# Many short chains predict better than a few long ones. The first few go on, to settle a grouping.
KEPT_SWEEPS, KEPT_IF_CHEAP, SKIPPED_SWEEPS = 2, 4, 2
GROUPING_CHAINS, PLAIN_CHAINS = 3, (1, 2)
GROUPING_SWEEPS, MORE_IF_CHEAP = 6, 18
CHOICE_SHARE = 0.25  # of the work, for the progress shown


@dataclass(frozen=True)
class Groups:
    """Hidden groups of rows: a row comes from one of k groups, and each group is a forest.

    Parameters
    ----------
    k
        The number of groups. By default, the fewest that predict held-out rows as well as any.
    chains
        How many independent chains are averaged. Fewer are quicker, and fit a little less well.

    Examples
    --------
    >>> from hedgerow.core import generate_groups, learn_network
    >>> table = generate_groups(k=2).sample(500)
    >>> learn_network(table, Groups(k=2, chains=1))
    GroupMixture(12 columns, 2 groups)

    References
    ----------
    Meilă and Jordan (2000), "Learning with mixtures of trees".
    """

    k: int | None = None
    chains: int = 16

    def __post_init__(self) -> None:
        if self.k is not None:
            object.__setattr__(self, "k", whole_number("k", self.k, 1, MAX_GROUPS))
        object.__setattr__(self, "chains", whole_number("chains", self.chains, 1, MAX_CHAINS))

    def fit(
        self,
        schema: Schema,
        codes: Ints,
        seed: int = 0,
        executor: Executor | None = None,
        progress: Progress | None = None,
        choice: Choice | None = None,
    ) -> GroupMixture:
        """`learn_network` on coded rows. `choice` is the search for k, if it has been made."""
        effort, seed = Effort.of(schema.sizes, codes.shape[1]), whole_number("seed", seed)
        if self.k is None:
            if choice is None:
                choice = choose_k(schema, codes, seed, executor, stage(progress, 0, CHOICE_SHARE))
                progress = stage(progress, CHOICE_SHARE, 1)
            fewest, most = choice.fewest, choice.most
        else:
            fewest = most = checked_k(self.k, codes.shape[1])
        jobs = [
            partial(_run_chain, schema, codes, most, fewest, seed, index)
            for index in range(self.chains)
        ]
        runs = run_all(jobs, executor, progress, "Sorting rows into groups", effort.is_long(most))
        average = pooled([stack for run in runs for stack in run.kept])
        groupings = [run.grouping for run in runs if run.grouping]
        best = groupings[best_of([run.fit for run in runs[:GROUPING_CHAINS]])]
        return GroupMixture(schema, average, by_size(best), choice and choice.report())


def checked_k(k: object, rows: int) -> int:
    if (groups := whole_number("k", k, 1, MAX_GROUPS)) > rows:
        raise InputError(f"k is {groups}, and the table has {counted(rows, 'row')}. Lower it.")
    return groups


@dataclass(frozen=True, eq=False)
class _Run:
    kept: list[Stack]
    fit: Fit
    grouping: Stack | None = None


def _run_chain(schema: Schema, codes: Ints, most: int, fewest: int, seed: int, index: int) -> _Run:
    """Sweeps with the most groups that are plausible; then, to name a grouping, with the fewest."""
    chain = warm_chain(schema, codes, most, seeded([seed, 1, index]), index in PLAIN_CHAINS)
    effort, kept = Effort.of(schema.sizes, codes.shape[1]), []
    for _ in range(KEPT_IF_CHEAP if effort.is_cheap(most) else KEPT_SWEEPS):
        chain.settle(SKIPPED_SWEEPS)  # Neighbouring sweeps are much alike.
        kept.append(chain.sweep())
    if index >= GROUPING_CHAINS:
        return _Run(kept, chain.fit())
    chain.descend(fewest)
    more = MORE_IF_CHEAP if effort.is_cheap(fewest) else 0
    chain.settle(more)
    stacks, grouping = chain.grouping(GROUPING_SWEEPS + more)
    return _Run(kept + stacks[-GROUPING_SWEEPS::2], chain.fit(), grouping)
