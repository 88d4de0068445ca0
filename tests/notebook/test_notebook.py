import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVR

from bvlab import estimate, plot, simulate, validate
from bvlab.learners import KNN, LEARNERS, Forest, Lasso, Polynomial, Sklearn, Tree
from bvlab.problems import Classification, moons, wave
from bvlab.views.scenario import Scenario


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def test_the_u_curve_draws_the_table_with_k_falling_to_the_right():
    result = simulate(wave(0.5), KNN([1, 4, 16]))
    drawn, frame = traces(plot(result)), result.to_frame()[::-1]
    assert_allclose(drawn["error"].x, -np.log10([16, 4, 1]))
    columns = {"bias²": "bias2", "training": "train_error", "○ test": "test_error"}
    for name in ("bias²", "variance", "noise", "error", "training", "○ test"):
        assert_allclose(drawn[name].y, frame[columns.get(name, name)])


def test_the_fits_are_the_real_ones():
    result = simulate(wave(0.5), KNN([1, 9]))
    drawn = traces(plot(result, "fits", complexity=9))
    assert_allclose(np.reshape(drawn["fits"].y, (20, -1))[:, :-1], result.predictions[1, :20])
    assert_allclose(drawn["mean fit"].y, result.mean_prediction[1])
    assert_allclose(drawn["dataset"].y, result.y_train[0])


def test_the_terms_along_x_stack_up_to_the_error():
    result = simulate(wave(0.5), KNN([9]))
    assert_allclose(traces(plot(result, "terms"))["bias²"].y[:200], result.pointwise.error.value[0])


def test_one_wild_fit_is_clipped_and_marked():
    result = simulate(wave(0.5), Polynomial(range(16)), n_train=30)
    figure = plot(result)
    assert figure.layout.yaxis.range[1] < 2 < 100 < result.terms.error.value.max()
    assert "▲ up to" in traces(figure)["warning"].text[0]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("values", [["linear", "rbf"], ["rbf"]])
def test_values_need_not_be_numbers(values, log):
    figure = plot(simulate(wave(0.5), Sklearn(SVR(), "kernel", values), 20, 3), log=log)
    assert list(figure.layout.xaxis.ticktext) == values


def test_a_curve_that_ends_under_a_log_axis_says_so():
    names = traces(plot(Scenario().run(), log=True))["labels"].text
    assert [name.strip() for name in names if "↓" in name] == ["training ↓", "bias² ↓"]


def test_what_validate_and_estimate_find_is_drawn_with_its_values_on_hover():
    X, y = load_wine(return_X_y=True)
    folds = validate(KNN([1, 9, 30]), X, y, loss="log")
    figure = plot(folds, log=True)
    assert_allclose(traces(figure)["validation"].y, folds.loss[::-1])
    assert figure.layout.yaxis.title.text == "log loss"
    assert traces(figure)["validation"].hovertext[0].endswith("at k = 30")
    terms = estimate(KNN([1, 9]), X, y, cuts=3, task="classification")
    assert_allclose(traces(plot(terms))["variance"].y, terms.variance.value[::-1])
    with pytest.raises(ValueError, match="kind must be one of error for"):
        plot(terms, "fits")


def test_the_boundaries_lie_where_the_classes_meet():
    ramp = Classification(lambda X: X[:, 1] / 10, ["<b>", "no"], low=0, high=10)
    drawn = traces(plot(simulate(ramp, LogisticRegression(), 2000, 3), "boundaries"))
    for name, within in (("Bayes", 1e-3), ("fits", 0.6)):
        heights = np.array(drawn[name].y)
        assert_allclose(heights[~np.isnan(heights)], 5, atol=within)
    assert "class &lt;b&gt;" in drawn


def test_a_result_shows_itself_in_a_notebook_and_its_text_stays_text():
    with pytest.warns(UserWarning, match="one row"):
        html = validate(KNN([1, 2]), np.arange(9.0), ["<i>", *"abababab"], 2)._repr_html_()
    assert "lowest error rate" in html
    assert "&lt;i&gt;" in html
    assert html.count("<tr") == 3


@pytest.mark.parametrize("kind", LEARNERS.values())
def test_every_fitted_model_is_drawn_with_what_is_inside_it(kind):
    result = simulate(wave(), kind(), 30, 2)
    model = kind().fit(result.X_train[0], result.y_train[0], result.values[2])
    fit = traces(plot(model))["fit"]
    assert_allclose(fit.y, model.predict(fit.x), atol=1e-9)
    assert plot(model, "inside").layout.title.text.startswith(model.name)


def test_a_model_of_a_table_is_drawn_and_its_names_stay_text():
    X, y = load_wine(return_X_y=True, as_frame=True)
    X = X.rename(columns={"proline": "<b>proline"})
    tree = Tree().fit(X, y, 2)
    assert traces(plot(tree, "inside"))["questions"].text[0].startswith("&lt;b&gt;proline ≤ ")
    assert sum(map(int, traces(plot(tree))["counts"].text)) == len(X)
    lasso = Lasso().fit(X, y, 0.1)
    shown = [float(each.replace("−", "-")) for each in traces(plot(lasso, "inside"))["values"].text]
    assert_allclose(shown, lasso.coefficients[1:], rtol=5e-3)
    assert_allclose(traces(plot(lasso))["rows"].x, lasso.predict(X))
    with pytest.raises(ValueError, match="members can be drawn"):
        plot(Forest().fit(X, y, 3), "inside")


def test_several_results_share_an_axis_where_they_vary_one_thing():
    few, many = (simulate(wave(), KNN(ks), n, 20) for ks, n in (([1, 4], 20), ([2, 16, 4], 200)))
    drawn = traces(plot({"few": few, "<many>": many}))
    assert_allclose(drawn["few"].x, -np.log10([4, 1]))
    assert_allclose(drawn["&lt;many&gt;"].y, many.terms.error.value[[1, 2, 0]])
    assert {"k-NN", "Polynomial"} <= set(
        traces(plot([few, simulate(wave(), Polynomial(), 20, 20)]))
    )
    models = [Polynomial().fit([0, 1, 3], [0, 1, 9], degree) for degree in (1, 2)]
    parabola = traces(plot(models))["Polynomial, degree = 2"]
    assert_allclose(parabola.y, parabola.x**2, atol=1e-9)
    with pytest.raises(ValueError, match="one loss; got brier and squared"):
        plot([few, simulate(moons(), KNN([1]), 20, 5)])
    with pytest.raises(ValueError, match="or else fitted models"):
        plot([few, models[0]])
