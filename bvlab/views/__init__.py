"""One module or folder a screen: its settings, its scene and its words. None imports Streamlit."""

from bvlab.views import (
    classics,
    classification,
    darts,
    double_descent,
    fit,
    model_space,
    one_point,
    remedies,
    tradeoff,
    validation,
)

#: The first is the home page.
PAGES = {
    page.key: page
    for page in (
        tradeoff.PAGE,
        fit.PAGE,
        darts.PAGE,
        one_point.PAGE,
        classification.PAGE,
        validation.PAGE,
        remedies.PAGE,
        model_space.PAGE,
        validation.REPLAY_PAGE,
        double_descent.PAGE,
        classics.PAGE,
    )
}
