import pytest

from hedgerow import core

TABLE = core.generate_network().sample(60)
TOPICS = core.random_topics(2, 10)
DRAWS = {
    "generate_network": lambda seed: core.generate_network(seed=seed),
    "sample": lambda seed: core.chow_liu(TABLE).sample(3, seed),
    "learn_network": lambda seed: core.learn_network(TABLE, seed=seed),
    "sample_networks": lambda seed: core.learn_network(TABLE).sample_networks(1, seed),
    "toss_coins": lambda seed: core.toss_coins(core.Mixture([0.5], [1]), 3, 10, seed),
    "sample_documents": lambda seed: core.sample_documents(TOPICS, 10, 3, seed),
    "learn_topics": lambda seed: core.learn_topics(
        core.sample_documents(TOPICS, 99, 3), 2, seed=seed
    ),
}


@pytest.mark.parametrize("seed", [-1, 0.5, "one"])
@pytest.mark.parametrize("name", DRAWS)
def test_a_bad_seed_is_named(name, seed):
    with pytest.raises(core.InputError, match=f"seed must be .* not {seed!r}"):
        DRAWS[name](seed)
