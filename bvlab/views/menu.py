"""The pages, by what people come for."""

from typing import NamedTuple


class Entry(NamedTuple):
    title: str
    #: For the preview of a link.
    description: str


#: By the page's address, which is also its file in `pages/`. The first is the home page.
SECTIONS = {
    "": {
        "tradeoff": Entry(
            "Tradeoff",
            "Drag complexity, noise and sample size, and watch bias and variance trade off.",
        ),
    },
    "Understand it": {
        "darts": Entry(
            "Darts", "Bias and variance as a dartboard, on which every dart is a real fit."
        ),
        "one_point": Entry(
            "One point", "The error at one input, split into bias², variance and noise."
        ),
        "model_space": Entry(
            "Model space", "The truth, a class of models and its fits, drawn to scale."
        ),
        "classification": Entry(
            "Classification", "Decision boundaries from many training sets, and their error."
        ),
        "double_descent": Entry(
            "Double descent", "The error peaks where a model just fits its data, and then falls."
        ),
    },
    "Improve a model": {
        "remedies": Entry(
            "Remedies", "What more rows, a penalty, bagging and boosting do to each term."
        ),
        "validation": Entry(
            "Validation", "How hold-out and K-fold choose a model, and how often they are right."
        ),
        "your_data": Entry(
            "Your data", "Bring a table, and see what limits a model of it, and what would help."
        ),
    },
    "Learn and teach": {
        "start": Entry("Five-minute tour", "Bias and variance for someone who knows neither word."),
        "lecture": Entry(
            "Lecture", "A lecture on bias and variance, with a live figure at every step."
        ),
        "classics": Entry("Classic figures", "The textbooks' figures, redrawn from real fits."),
    },
}
ENTRIES = {key: entry for pages in SECTIONS.values() for key, entry in pages.items()}
HOME = next(iter(ENTRIES))
