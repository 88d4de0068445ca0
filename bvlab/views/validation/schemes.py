"""How the rows are split and a value is chosen: the settings that the folds and the duel share."""

from typing import Any

from bvlab.views import shared
from bvlab.views.learner_choice import learner_named
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Choice, Range, Seed, Setting, Settings, Switch, evenly
from bvlab.views.shared import LEARNER
from bvlab.views.validation.folds_experiment import FoldsRun

REPEATS = 3
MAX_VALUES = 30
#: The other datasets only add a remark to the picture, so they get little time.
_MAX_SECONDS = 0.5

N = shared.N.starting_at(shared.MIN_ROWS).up_to(200)
RIVAL = LEARNER.replace(
    name="rival",
    label="Against",
    default="tree",
    wording="against {}",
    narrow=lambda own, settings: own.without(settings[LEARNER]),
)
SCHEME = Choice(
    "scheme",
    "Scheme",
    "kfold",
    {
        "kfold": "K-fold",
        "holdout": "Hold-out",
        "repeated": f"K-fold, {REPEATS} times",
        "loo": "Leave-one-out",
    },
)
FOLDS = Range(
    "folds",
    "Folds K",
    5,
    range(2, 11),
    wording="K = {}",
    when=lambda settings: settings[SCHEME] in ("kfold", "repeated"),
)
SHARE = Range(
    "share",
    "Hold-out share",
    0.3,
    evenly(0.1, 0.5, 0.05),
    precision=0.01,
    wording="share {}",
    when=lambda settings: settings[SCHEME] == "holdout",
)
SHUFFLE = Seed("shuffle", "Shuffle", 0, button="Reshuffle", rare=True)
ONE_SE = Switch(
    "one_se",
    "One-SE rule",
    wording="one-SE rule",
    rare=True,
    hint="Choose the simplest model within one standard error of the lowest loss.",
)


def experiment(settings: Settings) -> FoldsRun:
    scheme = settings[SCHEME]
    cv = {"holdout": settings[SHARE], "loo": settings[N]}.get(scheme, settings[FOLDS])
    repeats = REPEATS if scheme == "repeated" else 1
    return FoldsRun(Scenario.of(settings, MAX_VALUES), cv, repeats, settings[SHUFFLE])


def rule(settings: Settings) -> str:
    return "one_se" if settings[ONE_SE] else "lowest"


def seconds_each(settings: Settings) -> float:
    run = experiment(settings)
    learners = [learner_named(settings[each]) for each in (LEARNER, RIVAL) if each in settings]
    one_out, fits = settings[SCHEME] == "loo", max(run.cv, 1) * run.repeats
    rows = sum(
        each.cost * (5 if one_out and each.leaves_out_quickly else fits) for each in learners
    )
    return rows * settings[N] * 6e-7 * shared.widening(settings)


DATASETS = shared.DATASETS.replace(
    stops=(1, 2, 3, 5, *shared.DATASETS.up_to(500).stops),
    default=50,
    family="folds",
    hint="The picture shows the first dataset. Validation is repeated on the others.",
    narrow=lambda own, settings: own.up_to(_MAX_SECONDS / seconds_each(settings)),
)
SPLITS = (SCHEME, FOLDS, SHARE, SHUFFLE, ONE_SE)
#: The page has sliders enough in view.
OF_THE_LEARNER = [each.replace(rare=True) for each in shared.LEARNER_SETTINGS]
SPLITTING: tuple[Setting[Any], ...] = (
    *(SCHEME, FOLDS, SHARE, shared.NOISE, N, DATASETS, shared.SEED, SHUFFLE, ONE_SE),
    *OF_THE_LEARNER,
)
