"""One module or folder a screen: its settings, its scene and its words. None imports Streamlit."""

from bvlab.views import (
    classics,
    classification,
    darts,
    double_descent,
    model_space,
    one_point,
    remedies,
    tradeoff,
    validation,
)

PAGES = {
    module.PAGE.key: module.PAGE
    for module in (
        tradeoff,
        darts,
        one_point,
        model_space,
        classification,
        validation,
        remedies,
        double_descent,
        classics,
    )
}
