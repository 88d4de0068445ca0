"""The pages, in the order of a course."""

from typing import NamedTuple


class Entry(NamedTuple):
    title: str
    #: For the preview of a link.
    description: str


#: By the page's address, which is also its file in `pages/`.
SECTIONS = {
    "": {
        "start": Entry(
            "Tour", "Five minutes on bias and variance, for someone who knows neither word."
        ),
        "fit": Entry("One model", "Move the points, and see what a fitted model has learned."),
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
        "classification": Entry(
            "Classification", "Decision boundaries from many training sets, and their error."
        ),
    },
    "Improve a model": {
        "validation": Entry(
            "Validation", "How hold-out and K-fold choose a model, and how a leak fools them."
        ),
        "remedies": Entry(
            "Remedies", "How more rows, a penalty, bagging, boosting and early stopping work."
        ),
        "your_data": Entry(
            "Your data", "Bring a table, and see what limits a model of it, and what would help."
        ),
    },
    "Go further": {
        "model_space": Entry(
            "Model space", "The truth, a class of models and its fits, drawn to scale."
        ),
        "replay": Entry("Replay", "How often each way of validating picks the better model."),
        "double_descent": Entry(
            "Double descent", "The error peaks where a model just fits its data, and then falls."
        ),
    },
    "Teach": {
        "lecture": Entry(
            "Lecture", "A lecture on bias and variance, with a live figure at every step."
        ),
        "lecture_2": Entry(
            "Second lecture", "Penalties, bagging, boosting, early stopping and learning curves."
        ),
        "classics": Entry("Classic figures", "The textbooks' figures, redrawn from real fits."),
    },
}
ENTRIES = {key: entry for pages in SECTIONS.values() for key, entry in pages.items()}
HOME = "tradeoff"
