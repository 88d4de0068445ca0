"""One model: what is drawn is the real model, and its numbers are right."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from bvlab import learners, problems, simulate
from bvlab.learners import LEARNERS
from bvlab.views import PAGES
from bvlab.views.fit import zeros
from bvlab.views.fit.reading import read_points
from bvlab.views.settings import RefusedError
from tests.views.reading import drawn, markup, printed, run, steps, texts, words

FIT, CURVE, ZEROS = PAGES["fit"].views
CARS = "speed~distance~4_2_7_4_8_16_9_10_10.5_18_13.2_17_15_26_18.1_42_20_48_24.4_70"


def show(view=FIT, **link):
    return view.show({name: str(value) for name, value in link.items()}, run)


def at(scene, value):
    return list(scene.controls()["complexity"].values).index(value)


def test_degree_nine_goes_through_ten_points_with_the_weights_that_are_shown():
    scene = show(n=10)
    assert list(scene.controls()["complexity"].values) == list(range(10))
    (x, y), (places, fit) = drawn(scene, "fit", "dataset"), drawn(scene, "fit", "fit", complexity=9)
    assert_allclose(np.interp(x, places, fit), y, atol=1e-9)
    assert printed(scene, "errors", complexity=9)["training error"] == 0
    assert "passes through every point" in words(scene, "verdict", complexity=9)
    weights = np.polyfit(x, y, 3)[::-1]
    shown = [
        float(each.replace("−", "-")) for each in texts(scene, "inside", "values", complexity=3)[:3]
    ]
    assert_allclose(shown, weights[1:], rtol=5e-3)
    grid, term = drawn(scene, "fit", "its term", complexity=3, part=3)
    assert_allclose(term, y.mean() + weights[3] * grid**3)


def test_with_300_points_the_degree_still_reaches_299():
    scene = show(n=300)
    assert scene.controls()["complexity"].values[-1] == 299
    assert printed(scene, "errors", complexity=steps(scene)[-1])["training error"] < 0.01


def test_the_test_error_is_that_on_many_fresh_points():
    scene = show(learner="knn", problem="fan")
    x, y = drawn(scene, "fit", "dataset")
    X, _, new = problems.fan(0.4).sample(1, range(1), 400_000)
    model = KNeighborsRegressor(4).fit(x[:, None], y)
    numbers = printed(scene, "errors", complexity=at(scene, 4))
    assert float(numbers["test error"]) == pytest.approx(
        np.mean((model.predict(X[0]) - new) ** 2), rel=0.01
    )
    own = np.mean((model.predict(x[:, None]) - y) ** 2)
    assert float(numbers["training error"]) == pytest.approx(own, abs=5e-4)


def test_earlier_datasets_leave_the_fits_that_tradeoff_starts_with():
    scene = show(learner="tree", dataset=3, seed=2, n=30)
    x, fits = drawn(scene, "fit", "fits", complexity=2).reshape(2, 3, -1)
    result = simulate(problems.wave(0.4), learners.Tree([2]), 30, 4, seed=2, X_query=x[0])
    assert_allclose(fits, result.predictions[0, :3])
    assert_allclose(drawn(scene, "fit", "dataset")[1], result.y_train[3])
    link = "./?problem=wave&amp;learner=tree&amp;noise=0.4&amp;n=30&amp;seed=2&amp;complexity=2"
    assert link in markup(scene, "onward", complexity=2)


def test_edits_move_add_and_remove_points_and_always_leave_two():
    before = drawn(show(n=5), "fit", "dataset")
    after = drawn(show(n=5, edits="1_0.5_1~3~1000_-0.25_0.75~7_0_0"), "fit", "dataset")
    assert_allclose(after.T, [before.T[0], (0.5, 1), before.T[2], before.T[4], (-0.25, 0.75)])
    assert drawn(show(n=5, edits="0~1~2~3~4"), "fit", "dataset").shape == (2, 2)


@pytest.mark.parametrize("points", ["", "x~y~1_1_1_2_1_6_2_3_2_9_2_4_3_5_3_1_4_8_4_2_4_0"])
def test_the_neighbours_that_are_marked_average_to_the_prediction(points):
    scene = show(learner="knn", points=points)
    for step, k in enumerate(scene.controls()["complexity"].values):
        for part in steps(scene, "part"):
            heights = drawn(scene, "fit", "neighbours", complexity=step, part=part)[1]
            assert len(heights) == k
            prediction = drawn(scene, "fit", "prediction", complexity=step, part=part)[1]
            assert heights.mean() == pytest.approx(prediction[0])


def test_each_node_s_stretch_holds_the_points_whose_mean_it_gives():
    scene = show(learner="tree", points=CARS)
    x, y = drawn(scene, "fit", "dataset")
    tree = DecisionTreeRegressor(max_depth=2).fit(x[:, None], y).tree_
    cuts = np.unique(drawn(scene, "fit", "cuts", complexity=2)[0])
    assert_allclose(cuts, np.sort(tree.threshold[tree.feature == 0]), rtol=1e-6)
    assert drawn(scene, "inside", "leaves", complexity=2).shape[1] == tree.n_leaves
    for part in range(1, tree.node_count + 1):
        ends, mean = drawn(scene, "fit", "its mean", complexity=2, part=part)
        assert y[(x > ends[0]) & (x < ends[-1])].mean() == pytest.approx(mean[0])
    assert not drawn(scene, "fit", "stretch", complexity=2, part=tree.node_count + 1).size


def test_the_bag_s_fit_is_the_mean_of_the_trees_that_are_drawn():
    scene = show(learner="bagged_trees")
    x, trees = drawn(scene, "fit", "trees", complexity=4).reshape(2, 5, -1)
    assert_allclose(np.interp(x[0], *drawn(scene, "fit", "fit", complexity=4)), trees.mean(axis=0))
    assert_allclose(drawn(scene, "inside", "tree", complexity=4)[1], trees[-1])
    left_out = drawn(scene, "inside", "left out", complexity=4).shape[1]
    assert texts(scene, "inside", "remark", complexity=4) == [
        f"tree 5 saw {20 - left_out} of 20 points"
    ]


def test_a_round_of_boosting_adds_its_share_of_a_tree_on_the_last_round_s_misses():
    scene = show(learner="boosting")
    x, y = drawn(scene, "fit", "dataset")
    before, after = (drawn(scene, "fit", "fit", complexity=step) for step in (1, 2))
    misses = y - np.interp(x, *before)
    assert_allclose(drawn(scene, "inside", "residuals", complexity=2)[1], misses)
    grid, tree = drawn(scene, "inside", "tree", complexity=2)
    assert_allclose(
        tree, DecisionTreeRegressor(max_depth=2).fit(x[:, None], misses).predict(grid[:, None])
    )
    assert_allclose(np.interp(grid, *after) - np.interp(grid, *before), 0.3 * tree, atol=1e-12)


def test_a_network_s_units_add_up_to_its_fit():
    scene = show(learner="network", width=6, penalty=0.1)
    x, units = drawn(scene, "inside", "units", complexity=12).reshape(2, 6, -1)
    fit = np.interp(x[0], *drawn(scene, "fit", "fit", complexity=12))
    assert_allclose(units.sum(axis=0), fit - fit[0], atol=1e-9)


def test_lasso_s_zeros_are_counted_and_its_paths_are_its_weights():
    scene = show(learner="lasso", degree=9)
    x, y = drawn(scene, "fit", "dataset")
    weights, step = learners.Lasso(degree=9).fit(x, y, 0.02).coefficients[1:], at(scene, 0.02)
    assert texts(scene, "inside", "remark", complexity=step) == [
        f"{(weights == 0).sum()} of 9 are exactly 0"
    ]
    assert_allclose(np.sinh(drawn(scene, "paths", "paths")[1].reshape(9, -1)[:, step]), weights)


def test_with_no_truth_the_test_error_is_that_of_held_out_rows():
    x, y = drawn(line := show(points=CARS), "fit", "dataset")
    knn = show(points=CARS, learner="knn")
    for scene, value, model in ((line, 1, LinearRegression()), (knn, 2, KNeighborsRegressor(2))):
        scores = cross_val_score(
            model, x[:, None], y, cv=LeaveOneOut(), scoring="neg_mean_squared_error"
        )
        shown = printed(scene, "errors", complexity=at(scene, value))["test error"]
        assert float(shown) == pytest.approx(-scores.mean(), rel=5e-3)
    assert "none is left to test it on" in words(line, "verdict", complexity=9)
    assert "travel in this page’s link" in words(line, "notice") == line.notice


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_units_of_a_visitor_s_points_change_no_fit(learner):
    x, y = drawn(plain := show(points=CARS, learner=learner), "fit", "dataset")
    text = "\n".join(f"{1900 + 8 * a} {1000 * b}" for a, b in zip(x, y, strict=True))
    other = show(points=read_points(text).link(), learner=learner)
    own, scaled = (drawn(each, "error", "training")[1] for each in (plain, other))
    assert_allclose(scaled / 1e6, own, rtol=1e-3, atol=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "link",
    [
        {"n": "2", "dataset": "1", "noise": "0", "f": "0"},
        {"n": "300", "dataset": "13", "degree": "15", "width": "64", "f": "1e5 sin(300x)"},
        {"n": "2", "edits": "0_1_0~1_1_1~1000_1_2", "dataset": "2", "degree": "9", "width": "1"},
        {"points": "a~b~0_5_1_5"},
        {
            "points": "<b>~&~" + "_".join(f"{n % 3}_{n * 1e9}" for n in range(300)),
            "edits": "1000_1_1",
        },
    ],
    ids=["two points", "largest", "one input", "two of one's own", "three inputs"],
)
def test_extreme_points_give_a_picture(learner, link):
    for view in (FIT, CURVE):
        settings = view.read(link | {"learner": learner})
        assert view.packet(settings, settings, run)
        assert "<b>" not in view.scene(settings, run).parts()["fit"].x.title


def test_the_learning_curve_of_least_squares_follows_the_closed_forms():
    scene = show(CURVE, problem="cubic", noise=1)
    (places, train), (_, test) = (
        drawn(scene, "sizes", name, complexity=3) for name in ("training", "test")
    )
    sizes = np.exp(places)[-4:]
    assert_allclose(sizes, [40, 80, 150, 300])
    # The medians of χ² with n − 4 and with 4 degrees of freedom.
    assert_allclose(train[-4:], (sizes - 4.67) / sizes, rtol=0.04)
    assert_allclose(test[-4:] - 1, 3.36 / sizes, rtol=0.2)
    assert words(scene, "size verdict", complexity=3).startswith("More points help:")
    assert words(show(CURVE, n=150), "size verdict", complexity=1).startswith("The curves have met")


def test_the_two_weights_are_scikit_learn_s_and_lie_where_the_ellipse_touches():
    scene, step = show(ZEROS, correlation=-0.5, n=30, seed=3), 8
    problem = problems.Regression(
        lambda X: X @ zeros.TRUE_WEIGHTS,
        1,
        n_features=2,
        inputs=lambda q: zeros._correlated(-0.5, q),
    )
    (X,), _, ((y,),) = problem.sample(3, range(1), 30)
    assert np.corrcoef(problem.sample(0, range(1), 20_000)[0][0].T)[0, 1] == pytest.approx(
        -0.5, abs=0.02
    )
    for name, model, norm in (("ridge", Ridge(30 * 0.2), 2), ("lasso", Lasso(0.2, tol=1e-12), 1)):
        fit = drawn(scene, name, "fit", penalty=step)[:, 0]
        assert_allclose(fit, model.fit(X, y).coef_, atol=1e-8)
        ellipse = drawn(scene, name, "touching", penalty=step)
        errors = (y[:, None] - X @ np.c_[fit, ellipse]).var(axis=0)
        assert_allclose(errors, errors[0])
        size = np.linalg.norm(drawn(scene, name, "allowed edge", penalty=step), norm, axis=0)
        assert_allclose(size, np.linalg.norm(fit, norm))
        assert 1 - 1e-9 < np.linalg.norm(ellipse, norm, axis=0).min() / size[0] < 1.02
    on_axes = (np.c_[fit, drawn(scene, "lasso", "fits", penalty=step)] == 0).any(axis=0).sum()
    assert f"in {on_axes} of 200 datasets, and ridge in none" in words(
        scene, "verdict", penalty=step
    )


@pytest.mark.parametrize(
    "text",
    [
        "speed,distance\n4,2.5\n1200,-0.25\n8,16",
        "\ufeffspeed;distance\r\n4;2,5\r\n\r\n;\r\n1.200;−0,25\r\n8;16\r\n",
        "Stopping, 1920\n\nspeed\tdistance\n4\t2.5\n1,200\t-.25\n8\t16\nSource: a survey",
        '"speed", "distance"\n"4", "2.5"\n"1,200", "-0.25"\n8, 1.6E1',
        "speed   distance\r4  2,5\r1200 -0,25\r  8\t16",
        ",speed,car,distance\n0,4,a,2.5\n1,1200,b,-0.25\n2,8,c,16",
        "| speed | distance |\n|---|---|\n| 4 | $2.50 |\n| 1 200 | -$0.25 |\n| 8 | $16 |",
    ],
)
def test_points_are_read_as_people_write_them(text):
    assert read_points(text) == (("speed", "distance"), (4, 1200, 8), (2.5, -0.25, 16))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "No line has two numbers"),
        ("1\n2\n3", "No line has two numbers"),
        ("1,2", "2 to 300 points; found 1"),
        ("\n".join(f"{n},{n}" for n in range(301)), "found 301. For a larger table"),
        ("x,y\n1,2\n2,abc\n3,4", "Line 3 has “abc”"),
        ("x,y\n1,\n2,3\n3,4", "Line 2 has nothing"),
        ("1,2\n2,3\n3", "Line 3 has nothing"),
        ("1,2\n2,NaN\n3,inf\n4,5", "Line 2 has “NaN”"),
        ("a,b,c\n5,2,3\n4,5,6", r"found 3 \(a, b, c\)"),
        ("1,234\t5\n2,345\t6", "could have decimals or thousands"),
        ("12 120,500\n13 135,500", "could have decimals or thousands"),
        ("2001 120,500\n2002 135,500", "could have decimals or thousands"),
        ("1,5;2\n2.5;3", "both decimal points and decimal commas"),
        ("1,2\n1,3", "same input"),
        ("1,2\n2,1e999", "must be smaller"),
        ("PK\x03\x04\0\0", "Save it as CSV"),
        ("1,2\n" * 60_000, "at most 300 points"),
    ],
    ids=lambda each: each[:20],
)
def test_bad_points_get_their_reason(text, message):
    with pytest.raises(ValueError, match=message):
        read_points(text)


def test_dollars_have_thousands():
    assert read_points("2001\t$120,500\n2002\t$135,000").y == (120_500, 135_000)


def test_a_model_before_a_lucky_dip_is_not_called_too_stiff():
    scene = show(n=10, seed=4, learner="lasso", degree=9)
    assert words(scene, "verdict", complexity=at(scene, 0.005)).startswith("Overfitting")


def test_rounding_is_no_finding_and_tradeoff_s_shorter_range_is_named():
    line = show(CURVE, points="year~price~2000_100_2005_150_2010_200_2015_250_2020_300")
    assert "is 0 with 2 points, and 0 with 4" in words(line, "size verdict", complexity=1)
    assert "nearest is degree = 4" in words(show(n=10, dataset=2), "onward", complexity=9)


def test_points_survive_their_link_and_one_that_was_cut_short_is_refused():
    rows = np.random.default_rng(0).normal([1.7e9, 0], [1e6, 1e-3], (300, 2))
    points = read_points("a ~ b,é&<\n" + "\n".join(f"{x},{y}" for x, y in rows))
    assert_allclose(
        np.transpose(points[1:]) / rows.std(axis=0), rows / rows.std(axis=0), rtol=0, atol=1e-5
    )
    assert FIT.read({"points": points.link()}).link()["points"] == points.link()
    assert len(points.link()) < 7500
    with pytest.raises(RefusedError, match="cut short"):
        FIT.read({"points": "x~y~1_2_3"})
