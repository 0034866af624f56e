"""Learn DAGs by sampling orders, where there are too many to sum over."""

import math
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Ints, seeded
from ..encoding import Schema
from ..errors import InputError
from ..structures.dag_rules import Rules
from ..structures.dags import MOST_NODES, Dags
from ..structures.forests import edge_cost
from ..workers import Progress, checked_executor, one_thread, run_all, stage
from .blanks import blank_cells, fill_from_marginals, refill
from .candidates import MOST_CELLS
from .dag_average import DagAverage, disputes
from .dag_chains import Chains, Draws
from .edges import arrows_of
from .gains import best_pair_gains, mutual_information, smoothed_marginals
from .pairs import pair_counts
from .set_scores import Counter, SetScores
from .stack import Stack
from .tables import AddAlpha, BDe, Tables

MOST_COLUMNS = 1000
# Candidate families are renewed after each block of sweeps. The earlier blocks are left out.
BLOCK_SWEEPS, FEWEST_BLOCKS, MOST_BLOCKS, KEPT_SHARE = 3, 4, 14, 2 / 3
MOST_DISPUTES, DISPUTES_A_COLUMN = 10, 0.1
DRAWS_WITH_BLANKS = 10  # from each order
FIRST_ALPHAS = (8, 64, 512)
WARM_UP_SHARE = 0.5  # of the work
BLANK_WORK_FOR_WORKERS = 200_000  # cells of the table


def sample_dags(
    schema: Schema,
    codes: Ints,
    dags: Dags,
    tables: Tables | None = None,
    eta: float | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> DagAverage:
    """Warm the chains up, draw at η = 1 for the edges, and again at any other η for predictions."""
    rate, report = eta or 1.0, progress or (lambda done, doing: None)
    if blank_cells(schema.sizes, codes).any():
        # Each chain fills the blanks for itself, or they would all share its chance patterns.
        alone = replace(dags, chains=1)
        jobs = [
            partial(_through_blanks, schema, codes, alone, tables, rate, rng)
            for rng in seeded(seed).spawn(dags.chains)
        ]
        parallel = codes.size > BLANK_WORK_FOR_WORKERS
        results = run_all(jobs, executor, progress, "Sampling DAGs through the blanks", parallel)
        runs, *draws = zip(*results, strict=True)
        return average_of(runs[0], Draws.of_chains(draws[0]), Draws.of_chains(draws[1]), rate)
    with one_thread():
        chains = start_chains(schema, codes, dags, tables, seeded(seed), checked_executor(executor))
        for done in chains.warm_up():
            report(WARM_UP_SHARE * done, "Searching for likely DAGs")
        posterior = draw_until_agreed(chains, 1.0, stage(report, WARM_UP_SHARE, 1))
        predictive = posterior if rate == 1 else draw_until_agreed(chains, rate)
        model = average_of(chains, posterior, predictive, rate)
    report(1.0, "Sampling DAGs")
    return model


def draw_until_agreed(chains: Chains, eta: float, progress: Progress | None = None) -> Draws:
    """Draw in blocks, for longer while the chains dispute a few edges. Many are past settling."""
    blocks, most = [], max(MOST_DISPUTES, DISPUTES_A_COLUMN * len(chains.schema.columns))
    for count in range(1, MOST_BLOCKS + 1):
        if progress:
            progress((count - 1) / MOST_BLOCKS, "Sampling DAGs")
        blocks.append(chains.draw(BLOCK_SWEEPS, eta))
        draws = Draws.of_blocks(blocks[-math.ceil(KEPT_SHARE * count) :])
        if count >= FEWEST_BLOCKS and not 0 < disputes(draws.present).sum() <= most:
            break
    return draws


def start_chains(
    schema: Schema,
    codes: Ints,
    dags: Dags,
    tables: Tables | None,
    rng: np.random.Generator,
    executor: Executor | None = None,
) -> Chains:
    """Chains on whole rows, with the first α and the prior chosen from the pairs of columns."""
    sizes, size = schema.sizes, len(schema.columns)
    rules, tables = _checked_rules(schema, dags), _checked_tables(tables)
    marginals = smoothed_marginals(codes, sizes)
    alpha, gains = best_pair_gains(pair_counts(codes, sizes), sizes, marginals, FIRST_ALPHAS)
    # The surcharge guards against chance among unrelated columns. Where most are related it would
    # only hide weak edges.
    related = (gains.max(axis=1) > edge_cost(size)).sum()
    rules = replace(rules, surcharge=min(rules.surcharge, math.log((size + 1) / (related + 1))))
    if tables is not None:
        alpha = tables.alpha
        marginals = marginals if isinstance(tables, BDe) else (1 / sizes).repeat(sizes)
    scores = SetScores(Counter(codes, sizes, marginals), alpha, executor)
    return Chains(schema, scores, rules, tables, dags.chains, rng)


def average_of(chains: Chains, posterior: Draws, predictive: Draws, eta: float) -> DagAverage:
    schema, graphs = chains.schema, [(net.parent_nodes, 1.0) for net in posterior.networks]
    pairs = pair_counts(chains.scores.counter.codes, schema.sizes)
    return DagAverage(
        schema,
        Stack.of(predictive.networks),
        chain_arrows=posterior.present,
        forced_shares=arrows_of(graphs, len(schema.columns), chains.rules.settles).forced_shares,
        best=posterior.best,
        pair_information=mutual_information(pairs, schema.sizes),
        tables=chains.tables or BDe(chains.scores.alpha),
        eta=eta,
    )


def _through_blanks(
    schema: Schema,
    codes: Ints,
    dags: Dags,
    tables: Tables | None,
    eta: float,
    rng: np.random.Generator,
) -> tuple[Chains, Draws, Draws]:
    """One chain, which draws the blanks afresh from its own DAGs after every step."""
    blank = blank_cells(schema.sizes, codes)
    chains = start_chains(schema, fill_from_marginals(schema, codes, rng), dags, tables, rng)

    def draw_and_refill(rate: float) -> Draws:
        draws = chains.draw(1, rate)
        chains.use_rows(refill(Stack.of(draws.networks), chains.scores.counter.codes, blank, rng))
        return draws

    def draw_many(rate: float) -> Draws:
        return Draws.of_blocks([draw_and_refill(rate) for _ in range(DRAWS_WITH_BLANKS)])

    for _ in chains.warm_up():
        chains.use_rows(refill(Stack.of(chains.held()), chains.scores.counter.codes, blank, rng))
    posterior = draw_many(1.0)
    return chains, posterior, posterior if eta == 1 else draw_many(eta)


def _checked_rules(schema: Schema, dags: Dags) -> Rules:
    if len(schema.columns) > MOST_COLUMNS:
        raise InputError(
            f"Dags takes at most {MOST_COLUMNS:,} columns, not {len(schema.columns):,}. "
            "Leave some out, or use Forests."
        )
    rules = dags.apart_from_constants(schema.columns, schema.sizes).rules(schema.columns)
    for child, parents in enumerate(rules.required):
        cells = math.prod(schema.sizes[[*parents, child]].tolist())
        if len(parents) > 1 and cells > MOST_CELLS:
            raise InputError(
                f"The arrows required into {schema.columns[child]!r} make a table of {cells:,} "
                f"cells, and the limit is {MOST_CELLS:,}. Require fewer."
            )
    return rules


def _checked_tables(tables: Tables | None) -> AddAlpha | None:
    if tables is None or (isinstance(tables, AddAlpha) and tables.balanced):
        return tables
    raise InputError(
        f"With tables={tables!r}, Dags takes at most {MOST_NODES} columns of few states. "
        "Leave out tables, or give BDe(alpha)."
    )
