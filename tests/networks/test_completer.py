import keras
import numpy as np
import pytest
import tensorflow as tf

from tpsynth.networks.traits import Completer, completed, disobedience, telling_order

MALE, BEARD, HAT, SMILE = range(4)


def population(count):
    """Half of the men have a beard, and no woman. A smile is often unknown."""
    random = np.random.default_rng(0)
    is_male = random.random(count) < 0.4
    holds = [is_male, is_male & (random.random(count) < 0.5), random.random(count) < 0.2]
    smiles = random.choice([-1, 0, 1], count, p=[0.3, 0.4, 0.3])
    return np.c_[np.where(holds, 1, -1).T, smiles].astype("float32")


@pytest.fixture(scope="module")
def complete():
    """Of 4,000 seeds, by a completer that has learnt the population."""
    keras.utils.set_random_seed(0)
    traits = population(2000)
    completer, optimizer = Completer(telling_order(traits), 16), keras.optimizers.Adam(0.02)
    optimizer.build(completer.trainable_weights)

    @tf.function(autograph=False)
    def step():
        is_given = tf.random.uniform(traits.shape) < tf.random.uniform((len(traits), 1))
        with tf.GradientTape() as tape:
            loss = completer.loss(traits, tf.cast(is_given, "float32"))
        optimizer.apply(tape.gradient(loss, completer.trainable_weights))

    for _ in range(300):
        step()
    noise = np.random.default_rng(1).standard_normal((4000, 4), "float32")

    def run(stated, rows=slice(None)):
        statements = np.zeros_like(noise[rows])
        statements[:, list(stated)] = list(stated.values())
        return completed(statements, completer(statements, noise[rows]), 1.0).numpy()

    return run


def test_with_nothing_said_it_draws_the_population(complete):
    drawn, real = complete({}), population(2000)
    for side in (-1, 0, 1):
        np.testing.assert_allclose((drawn == side).mean(0), (real == side).mean(0), atol=0.04)
    assert np.mean((drawn[:, BEARD] > 0) & (drawn[:, MALE] < 0)) < 0.01


def test_the_unsaid_is_in_keeping_with_the_said(complete):
    assert np.mean(complete({BEARD: 1})[:, MALE] > 0) > 0.97
    assert np.mean(complete({MALE: -1})[:, BEARD] > 0) < 0.02
    assert np.mean(complete({MALE: 1})[:, BEARD] > 0) == pytest.approx(0.5, abs=0.06)


def test_a_changed_statement_keeps_the_rest_and_a_row_needs_no_other(complete):
    without, with_hat = complete({HAT: -1}), complete({HAT: 1})
    assert (without[:, HAT] == -1).all() and (with_hat[:, HAT] == 1).all()
    same_seed, other_seed = (
        np.delete(without == each, HAT, axis=1).mean() for each in (with_hat, with_hat[::-1])
    )
    assert same_seed > 0.9 > 0.6 > other_seed
    np.testing.assert_equal(complete({HAT: 1}, slice(5, 8)), with_hat[5:8])


def test_a_weak_statement_goes_part_of_the_way():
    found = completed(np.float32([0, 0.5, 1, -1]), np.float32([-1, -1, -1, 1]), 2.0)
    np.testing.assert_allclose(found, [-1, 1, 2, -2])


def test_traits_that_tell_of_others_come_first():
    traits = np.c_[np.zeros(2000), population(2000)[:, ::-1]]
    assert set(telling_order(traits)[:2]) == {3, 4} and telling_order(traits)[-1] == 0


def test_only_stated_traits_that_are_unclear_are_disobeyed():
    logits = np.float32([[9, -9, -9], [0, 0, 0], [-9, 0, 0]])
    clear, unclear, wrong = disobedience(logits, np.float32([[1, -1, 0]] * 3)).numpy()
    assert 0 == clear < unclear < wrong
