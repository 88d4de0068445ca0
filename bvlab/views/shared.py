"""The settings that most views have."""

from collections.abc import Callable
from typing import Any

from bvlab.learners import LEARNERS
from bvlab.problems import REGRESSION_PROBLEMS, formula
from bvlab.problems.formula import typeset
from bvlab.views.learner_choice import LearnerChoice, learner_named, own_learner
from bvlab.views.settings import Choice, Range, Seed, Setting, Settings, Switch, Typed, evenly

OWN_FORMULA = formula.__name__
#: No slider reaches settings that would take longer than about this.
MAX_SECONDS = 3

PRESET = Choice(
    "problem",
    "Problem",
    "wave",
    {key: preset.label for key, preset in REGRESSION_PROBLEMS.items()},
    explanations={key: preset.lesson for key, preset in REGRESSION_PROBLEMS.items()},
)
FORMULA = Typed(
    "f",
    "Formula f(x)",
    "",
    typeset=typeset,
    argument="problem.text",
    emptied_by=[PRESET.name],
    wording="f(x) = {}",
    hint="For x from −1 to 1, such as sin(pi*x), 3x^2 or abs(x) > 0.5.",
    when=lambda settings: settings[PRESET] == OWN_FORMULA,
    narrow=lambda own, settings: own.replace(default="sin(pi*x)"),
)


def _unless_typed(own: Choice, settings: Settings) -> Choice:
    """A link that holds a formula means that formula, whatever problem it names."""
    typed = settings.given.get(FORMULA.name, "").strip()
    return own.replace(default=OWN_FORMULA, overruled=True) if typed else own


PROBLEM = PRESET.replace(
    options={**PRESET.options, OWN_FORMULA: "Your formula"},
    narrow=_unless_typed,
)
#: What every regression page starts with.
TRUTH_SETTINGS = (PROBLEM, FORMULA)
LEARNER = LearnerChoice(
    "learner",
    "Learner",
    "knn",
    {key: learner.label for key, learner in LEARNERS.items()},
    explanations={key: learner.explanation for key, learner in LEARNERS.items()},
    # With one feature it is bagging.
    unlisted=["forest"],
)
DEGREE = Range(
    "degree",
    "Degree",
    0,
    range(16),
    zero="none (24 bumps)",
    argument="learner.degree",
    wording="degree {}",
    hint="The terms that are weighed: 24 bumps side by side, or the powers of x up to a degree.",
    when=lambda settings: settings[LEARNER] in ("ridge", "lasso"),
)
WIDTH = Range(
    "width",
    "Units",
    16,
    (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64),
    argument="network.width",
    wording="{} units",
    hint="The width of the hidden layer.",
    when=lambda settings: settings[LEARNER] == "network",
)
PENALTY = Range(
    "penalty",
    "Penalty",
    0.0,
    (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
    precision=0,
    family="network",
    argument="network.penalty",
    wording="penalty {}",
    hint="What the network pays for large weights.",
    when=WIDTH.when,
)
#: Every teaching page that offers the learners also offers these.
LEARNER_SETTINGS: tuple[Setting[Any], ...] = (DEGREE, WIDTH, PENALTY)
NOISE = Range(
    "noise",
    "Noise σ",
    0.5,
    evenly(0, 1.5, 0.05),
    precision=0.01,
    argument="problem.noise",
    wording="σ = {}",
    seconds=5,
    hint="The standard deviation of the targets around the truth.",
)
N = Range(
    "n",
    "Training-set size n",
    100,
    (2, 3, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 85, 100, 125, 150, 200, 300, 400, 500, 700, 1000),
    argument="simulate.n_train",
    wording="n = {}",
    seconds=6,
    hint="The number of points in each dataset.",
)
DATASETS = Range(
    "datasets",
    "Number of datasets",
    200,
    (10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700, 1000),
    argument="simulate.n_datasets",
    wording="{} datasets",
    drafts=False,
    hint="More datasets measure the terms more exactly. They do not make any fit better.",
)
SEED = Seed("seed", "Seed", 0, button="New draw", argument="simulate.seed")
EVEN = Switch(
    "even",
    "Evenly spaced inputs",
    argument="regression.inputs",
    when_on="grid",
    wording="evenly spaced inputs",
    rare=True,
    hint="Every dataset has the same inputs, so only the noise differs.",
)
#: Folds, classes and ensembles need some rows to share out.
MIN_ROWS = 10


def fitting_seconds(n_rows: int, *learners: str) -> float:
    """Roughly what one dataset takes with the slowest of the learners."""
    # Predicting at the queries costs about as much as fitting a hundred more rows.
    return max(learner_named(key).cost for key in learners) * (n_rows + 100) / 1e6


def usual_seconds(settings: Settings) -> float:
    return fitting_seconds(settings[N], settings[LEARNER]) * widening(settings)


def widening(settings: Settings) -> float:
    """How much longer a network takes for being wider than usual."""
    return max(settings[WIDTH] / WIDTH.default, 1) if WIDTH in settings else 1


def datasets_within(
    seconds_each: Callable[[Settings], float] = usual_seconds, setting: Range[int] = DATASETS
) -> Range[int]:
    """The number of datasets, whose range ends where they would take too long."""
    return setting.replace(narrow=lambda own, settings: within_time(own, seconds_each(settings)))


def within_time(datasets: Range[int], seconds_each: float) -> Range[int]:
    """Whoever brings a model of their own may wait for it as long as they like."""
    if own_learner.get():
        return datasets
    return datasets.up_to(max(MAX_SECONDS / seconds_each + 1e-6, datasets.stops[1]))


#: All that decides a simulation. A pin lists these in this order, so a new one goes last.
SCENARIO: tuple[Setting[Any], ...] = (
    PROBLEM,
    LEARNER,
    NOISE,
    N,
    datasets_within(),
    SEED,
    EVEN,
    FORMULA,
    *LEARNER_SETTINGS,
)
#: `SCENARIO` as a page offers it, with the formula beside the problem.
ON_A_PAGE = (*TRUTH_SETTINGS, *SCENARIO)


def summary(settings: Settings, *these: Setting[Any]) -> str:
    """A text that changes with any of these settings, for a control's scope."""
    return " ".join(settings.link().get(each.name, "") for each in these)
