"""The batched networks, against finite differences and scikit-learn's networks."""

import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bvlab import problems, simulate
from bvlab.learners import BaggedTrees, Network, Sklearn
from bvlab.learners.descent import EPSILON, MOMENTUM, RATE, Networks

AS_OURS = {
    "activation": "tanh",
    "learning_rate_init": RATE,
    "beta_1": MOMENTUM,
    "epsilon": EPSILON,
    "shuffle": False,
    "n_iter_no_change": 10**6,
}


def untrained(n_features, n_outputs, classes, penalty, precision=np.float64):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2, 30, n_features))
    y = rng.normal(size=(2, n_outputs, 30))
    y = np.eye(n_outputs)[y.argmax(axis=1)].swapaxes(1, 2) if classes else y
    return X, y, Networks(X, y, np.arange(2), 5, penalty, classes, precision)


@pytest.mark.parametrize("penalty", [0, 0.7])
@pytest.mark.parametrize(
    ("n_features", "n_outputs", "classes"), [(1, 1, False), (3, 2, False), (2, 3, True)]
)
def test_the_gradient_equals_finite_differences(n_features, n_outputs, classes, penalty):
    X, y, networks = untrained(n_features, n_outputs, classes, penalty)
    list(networks.epochs(5))

    def loss():
        fits = networks.predict(X)
        misfit = -(y * np.log(fits)).sum() if classes else ((fits - y) ** 2).sum() / 2
        sizes = (networks.hidden[:, :-1, :-1] ** 2).sum() + (networks.output[..., :-1] ** 2).sum()
        return misfit + penalty * sizes / 2

    slopes = []
    for index in range(len(networks.weights)):
        networks.weights[index] += 1e-6
        above = loss()
        networks.weights[index] -= 2e-6
        slopes.append((above - loss()) / 2e-6)
        networks.weights[index] += 1e-6
    assert_allclose(networks.gradient(), slopes, rtol=1e-5, atol=1e-7)


def start_like(model, networks, dataset):
    hidden, output = networks.hidden[dataset, :-1], networks.output[dataset]
    model.coefs_ = [hidden[:, :-1].T.astype(float), output[:, :-1].T.astype(float)]
    model.intercepts_ = [hidden[:, -1].astype(float), output[:, -1].astype(float)]
    del model._optimizer


@pytest.mark.parametrize(("precision", "tolerance"), [(np.float64, 1e-8), (np.float32, 1e-3)])
@pytest.mark.parametrize(("classes", "penalty"), [(False, 0), (False, 2), (True, 0.5)])
def test_from_the_same_start_it_trains_as_scikit_learn_s(classes, penalty, precision, tolerance):
    X, y, networks = untrained(2, 3 if classes else 1, classes, penalty, precision)
    model = (MLPClassifier if classes else MLPRegressor)(
        hidden_layer_sizes=(5,), alpha=penalty, **AS_OURS
    )
    targets = y[1].argmax(axis=0) if classes else y[1, 0]
    model.partial_fit(X[1], targets, **({"classes": range(3)} if classes else {}))
    start_like(model, networks, 1)
    for _ in networks.epochs(60):
        model.partial_fit(X[1], targets)
    expected = model.predict_proba(X[1]).T if classes else model.predict(X[1])[None]
    assert_allclose(networks.predict(X)[1], expected, atol=tolerance)


class SteepStart(MLPRegressor):
    """scikit-learn's network, with its own draws from the distribution that ours starts from."""

    def _init_coef(self, fan_in, fan_out, dtype):
        rng = self._random_state
        if fan_out == 1:
            return rng.uniform(-0.1, 0.1, (fan_in, 1)) / fan_in**0.5, np.zeros(1)
        slopes = rng.uniform(5, 15, fan_out) * rng.choice([-1, 1], fan_out)
        centres = 1.7 * (2 * (np.arange(fan_out) + rng.uniform(size=fan_out)) / fan_out - 1)
        return slopes[None], -slopes * centres


@pytest.mark.slow
def test_its_terms_are_those_of_a_loop_over_scikit_learn_s():
    epochs, problem = [3, 30, 300], problems.wave()
    pipeline = make_pipeline(
        StandardScaler(), SteepStart(hidden_layer_sizes=(16,), alpha=0, **AS_OURS)
    )
    peer = TransformedTargetRegressor(pipeline, transformer=StandardScaler())
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        theirs = simulate(
            problem, Sklearn(peer, "regressor__steepstart__max_iter", epochs), 40, 150
        )
    ours = simulate(problem, Network(epochs), 40, 150)
    assert_allclose(ours.terms.variance.value, theirs.terms.variance.value, rtol=0.06)
    assert_allclose(ours.terms.bias2.value, theirs.terms.bias2.value, rtol=0.06, atol=0.001)
    assert ours.best == theirs.best == 30


def test_the_seed_s_variance_is_what_refits_to_one_dataset_show():
    result = simulate(problems.wave(), Network([5, 200]), 30, 40, keep=40)
    found, spreads = result.seed_variance(), []
    for X, y in zip(result.X_train[:12], result.y_train, strict=False):
        fits = [Network().fit(X, y, 200, seed=seed).predict(result.X_query) for seed in range(6)]
        spreads.append(np.var(fits, axis=0, ddof=1).mean())
    assert found.value[1] == pytest.approx(np.mean(spreads), rel=0.25)
    assert (found.value < result.terms.variance.value).all()


def test_the_seed_s_variance_of_a_bag_falls_as_one_over_its_trees():
    result = simulate(problems.moons(), BaggedTrees([1, 10]), 40, 50)
    one, ten = result.seed_variance().value
    assert ten == pytest.approx(one / 10, rel=0.15)


def test_a_constant_target_or_input_gives_no_trouble():
    X = np.column_stack([np.linspace(0, 1, 9), np.full(9, 3.0)])
    assert_allclose(Network().fit(X, np.full(9, 0.1), 50).predict(X + 5), 0.1)
    model = Network().fit(X, X[:, 0], 50)
    assert_allclose(model.predict(X + np.array([0, 100])), model.predict(X))
