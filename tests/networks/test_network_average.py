"""An average of networks, against its networks one by one."""

import numpy as np
import pytest
from random_networks import all_rows, random_average

from hedgerow.core import InputError, generate_network
from hedgerow.core.networks.network_average import NetworkAverage
from hedgerow.core.networks.stack import Stack


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("most_parents", [1, 3])
def test_it_scores_rows_as_its_networks_do(seed, most_parents):
    average, networks = random_average(seed, most_parents, sizes=(2, 6, 1, 3, 4), zeros=seed % 2)
    codes = all_rows(average)
    each = [np.exp(network.log_prob_of_codes(codes)) for network in networks]
    assert np.exp(average.log_prob_of_codes(codes)) == pytest.approx(average.weights @ each)
    assert np.exp(average.network(2).log_prob_of_codes(codes)) == pytest.approx(each[2])
    assert average.best_network().parents == networks[average.weights.argmax()].parents


@pytest.mark.parametrize("most_parents", [1, 3])
def test_its_draws_have_its_frequencies(most_parents):
    average, _ = random_average(0, most_parents, sizes=(2, 3, 2, 2), zeros=True)
    due = 40_000 * np.exp(average.log_prob_of_codes(all_rows(average)))
    drawn = np.ravel_multi_index(average.sample_codes(40_000, 0), average.schema.sizes)
    assert (abs(np.bincount(drawn, minlength=len(due)) - due) <= 4 * np.sqrt(due)).all()


def test_forests_pack_from_arrays_and_shared_families_are_kept_once():
    average, networks = random_average(1, 1)
    parents = np.array([[(*above, -1)[0] for above in net.parent_nodes] for net in networks])
    cells = np.concatenate([table.ravel() for net in networks for table in net.tables])
    stack = Stack.of_forests(average.schema.sizes, parents, cells, average.weights)
    codes = all_rows(average)
    packed = NetworkAverage(average.schema, stack)
    assert packed.log_prob_of_codes(codes) == pytest.approx(average.log_prob_of_codes(codes))
    assert len(Stack.of([networks[0]] * 3).families) == len(networks[0].tables)


def test_it_refuses_unlike_networks_and_bad_weights():
    with pytest.raises(InputError, match="same columns"):
        NetworkAverage.of([generate_network(variables=3), generate_network(variables=4)])
    with pytest.raises(InputError, match="one weight"):
        NetworkAverage.of([generate_network(variables=3)], [-1])
