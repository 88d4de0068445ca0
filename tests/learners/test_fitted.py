"""One fitted model: it is the model that `simulate` fits, and its parts make up its predictions."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor

from bvlab import learners, problems, simulate
from bvlab.learners import KNN, LEARNERS, BaggedTrees, Boosting, Polynomial, Sklearn, Tree
from bvlab.learners.predicting import stages
from tests.learners.test_large import training


@pytest.mark.parametrize(
    ("kind", "problem"),
    [(kind, problems.wave()) for kind in LEARNERS.values()]
    + [(kind, problems.pinwheel()) for kind in LEARNERS.values() if kind.classifies],
)
def test_a_fitted_model_is_the_first_fit_of_a_simulation(kind, problem):
    result = simulate(problem, kind(), 30, 2, seed=5)
    for value, (expected, _) in list(zip(result.values, result.predictions, strict=True))[::4]:
        model = kind().fit(result.X_train[0], result.y_train[0], value, seed=5)
        model = pickle.loads(pickle.dumps(model))
        predict = model.predict_proba if problem.labels else model.predict
        assert_allclose(predict(result.X_query), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize(
    "learner",
    [
        *(Tree([6]), BaggedTrees([3]), learners.Forest([3], 2), Boosting([12]), KNN([3])),
        *(learners.Ridge([1], 2), learners.Lasso([0.1], 3), learners.RandomFeatures([20])),
        Polynomial([2]),
    ],
    ids=repr,
)
def test_on_a_large_table_it_is_the_model_that_validation_fits(learner):
    one = training(2000, 5, levels=2 if isinstance(learner, Tree) else None)
    model = learner.fit(one.X, one.y[0])
    assert learner.is_large(one.X, 1, batched=False) or isinstance(learner, KNN)
    (stage,) = stages(learner, model.data.at(one.X[:300]), learner.values)
    assert_allclose(model.predict(one.X[:300]), stage.predictions[0, 0], rtol=0, atol=1e-5)


@pytest.mark.parametrize("shift", [0, 7])
def test_a_polynomial_s_coefficients_are_those_of_the_powers(shift):
    rng = np.random.default_rng(0)
    x, y = shift + rng.uniform(-1, 1, 10), rng.normal(size=10)
    for degree in (0, 3, 9):
        expected = np.polynomial.Chebyshev.fit(x, y, degree).convert(kind=np.polynomial.Polynomial)
        model = Polynomial().fit(x, y, degree)
        assert_allclose(model.coefficients, expected.coef, rtol=1e-7)
    assert_allclose(model.predict(x), y, atol=1e-9)
    assert model.term_names[:3] == ["1", "x", "x²"]


@pytest.mark.parametrize(
    "learner", [Polynomial([3]), learners.Ridge([1], 3), learners.Lasso([0.01], 3)]
)
def test_with_several_features_the_coefficients_follow_scikit_learn_s_order(learner):
    X = pd.DataFrame(np.random.default_rng(0).normal(2, 1, (80, 2)), columns=["a", "b"])
    model = learner.fit(X, np.sin(X.a) * X.b)
    terms = PolynomialFeatures(3).fit_transform(X)
    assert_allclose(terms @ model.coefficients, model.predict(X[["b", "a"]]), atol=1e-9)
    assert model.term_names == ["1", "a", "b", "a²", "a·b", "b²", "a³", "a²·b", "a·b²", "b³"]


def test_a_tree_s_nodes_are_scikit_learn_s():
    one = training(200, 3)
    X = (one.X - 1e4).astype(np.float32).astype(float)
    nodes, theirs = Tree().fit(X, one.y[0], 3).nodes, DecisionTreeRegressor(max_depth=3)
    tree = theirs.fit(X, one.y[0]).tree_

    def compare(node, index):
        assert node.n_rows == tree.n_node_samples[index]
        assert node.value == pytest.approx(tree.value[index, 0, 0], abs=1e-9)
        assert (node.left is None) == (tree.children_left[index] < 0)
        if node.left and node.n_rows > 5:
            assert node.feature == tree.feature[index]
            assert node.threshold == pytest.approx(tree.threshold[index])
            compare(nodes[node.left], tree.children_left[index])
            compare(nodes[node.right], tree.children_right[index])

    compare(nodes[0], 0)
    assert len(pd.DataFrame(nodes)) == tree.node_count


def test_a_bag_is_the_mean_of_trees_on_resamples():
    x = np.linspace(0, 1, 50) ** 2
    y, at = np.sin(9 * x), np.linspace(0, 1, 77)
    model = BaggedTrees().fit(x, y, 200)
    trees = [Tree().fit(x[each.rows], y[each.rows], 50).predict(at) for each in model.members]
    assert_allclose([each.predict(at) for each in model.members], trees)
    assert_allclose(model.predict(at), np.mean(trees, axis=0))
    drawn = np.mean([len(set(each.rows)) / 50 for each in model.members])
    assert drawn == pytest.approx(1 - (1 - 1 / 50) ** 50, abs=0.01)


def test_each_round_of_boosting_fits_what_the_earlier_ones_left():
    x = np.random.default_rng(0).uniform(size=40)
    y, fit = np.sin(9 * x), np.zeros(40)
    model = Boosting().fit(x, y, 8)
    for member in model.members:
        assert_allclose(member.y, y - y.mean() - fit, atol=1e-12)
        assert_allclose(member.predict(x), Tree().fit(x, member.y, 2).predict(x), atol=1e-12)
        fit += model.rate * member.predict(x)
    assert_allclose(model.predict(x), y.mean() + fit)


def test_labels_come_back_as_they_were_given():
    X, y = [0, 1, 2, 10, 11, 12], ["no"] * 3 + ["yes"] * 3
    for learner in (KNN([3]), learners.Network([50]), Sklearn(LogisticRegression())):
        model = learner.fit(np.reshape(X, (-1, 1)), y)
        assert_array_equal(model.predict([[1], [11]]), ["no", "yes"])
        assert model.predict_proba([[11]])[0, model.labels.index("yes")] > 0.9
    assert KNN().fit(X, [0, 0, 1, 1, 1, 1], 3, task="regression").predict([0]) == pytest.approx(
        1 / 3
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KNN().fit([1, 2], [1.0, 2.0]), "complexity must be given"),
        (lambda: KNN().fit([1, 2], [1.0, 2.0], 3), "the largest k is 2"),
        (lambda: KNN().fit([1, 2], [1.0], 1), "y must have one value for each row"),
        (lambda: KNN().fit([1, np.nan], [1.0, 2.0], 1), "X must hold finite numbers"),
        (lambda: KNN().fit([1, 2], ["a", None], 1), "none missing"),
        (lambda: KNN().fit([], [], 1), "X must have the shape"),
        (lambda: KNN().fit([1, 2], [1.0, 2.0], 1).predict([[1, 2]]), r"shape \(rows, 1\)"),
        (lambda: KNN().fit([1, 2], [1.0, 2.0], 1).predict_proba([1]), "needs classes"),
        (lambda: Polynomial().fit([1, 2], ["a", "b"], 1), "y must hold numbers"),
        (lambda: Polynomial().fit([1, 1, 2], [1, 2, 3], 2), "the largest degree is 1"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
