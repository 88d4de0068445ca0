import streamlit as st

from bvlab.experiments.folds import FoldsRun
from bvlab.experiments.leak import LeakRun
from bvlab.experiments.replay import ReplayRun
from bvlab.experiments.scenario import Scenario
from bvlab.figures.selection import leak_scene, replay_scene
from bvlab.figures.validation import duel_scene, folds_scene
from bvlab.learners import LEARNERS
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of

MAX_ROWS, MAX_REPLAYS, REPEATS = 200, 500, 3
# A replay fits each dataset about fifteen times over.
ROWS_REPLAYED = 300_000
VIEWS = {"folds": "Folds", "duel": "Duel", "replay": "Replay", "leak": "Leak"}
SCHEMES = {
    "kfold": "K-fold",
    "holdout": "Hold-out",
    "repeated": f"K-fold, {REPEATS} times over",
    "loo": "Leave-one-out",
}
SHUFFLE = link.whole("shuffle", 0, 0, controls.LAST_SEED)


def scheme_controls(scenario: Scenario) -> tuple[FoldsRun, str]:
    scheme = widgets.select("Scheme", link.choice("scheme", "kfold", SCHEMES), SCHEMES)
    cv: float = scenario.n
    if scheme == "holdout":
        cv = widgets.slide("Hold-out share", link.decimal("share", 0.3, 0.1, 0.5), 0.1, 0.5, 0.05)
    elif scheme != "loo":
        cv = widgets.steps("Folds K", link.whole("folds", 5, 2, 10), range(2, 11))
    st.button("Reshuffle", on_click=SHUFFLE.set_near, args=(SHUFFLE.get() + 1,))
    hint = "Choose the simplest model within one standard error of the lowest loss."
    cautious = widgets.toggle("One-SE rule", link.switch("one_se"), hint)
    repeats = REPEATS if scheme == "repeated" else 1
    return FoldsRun(scenario, cv, repeats, SHUFFLE.get()), "one_se" if cautious else "lowest"


view = widgets.title_with_views("Does validation choose well?", VIEWS, family="validation-")

if view == "leak":
    with st.sidebar:
        seed = controls.seed()
    stage.show(leak_scene(result_of(LeakRun(seed))))
else:
    with st.sidebar:
        problem, learner = controls.problem(), controls.learner()
        if view != "folds":
            others = [key for key in LEARNERS if key != learner]
            rival = controls.learner(others, link.choice("rival", "tree", LEARNERS), "Against")
        scheme_area = st.container()
        noise, n = controls.noise(), controls.n(MAX_ROWS)
        datasets = (
            controls.datasets(MAX_REPLAYS, n, learner, rival, budget=ROWS_REPLAYED)
            if view == "replay"
            else 2
        )
        scenario = Scenario(problem, learner, noise, n, datasets, controls.seed(), max_values=30)
    if view == "replay":
        stage.show(replay_scene(result_of(ReplayRun(scenario, rival), "Replaying")))
    else:
        with scheme_area:
            job, rule = scheme_controls(scenario)
        folds = result_of(job)
        if view == "folds":
            stage.show(folds_scene(folds, job.repeats, rule))
        else:
            stage.show(duel_scene(folds, result_of(job.with_learner(rival)), job.repeats, rule))

with st.expander("How to read this"):
    st.markdown(
        """
- **Folds.** Each turn fits the training blocks and is scored on the validation block. The score is
  the mean of the turns. The test set plays no part until you reveal the truth. The **true risk** is
  the expected loss on new data of a fit to all the rows. The spread of the turns is not a
  confidence interval, because their training rows overlap.
- **Duel.** Each learner enters with the complexity that validation chose for it.
- **Replay.** The whole duel is repeated on fresh datasets, holding out 30% in the hold-out scheme.
  Black bars are two standard errors. A winner's score flatters it because it was the lowest of many
  noisy scores; training on fewer rows contributions the other way.
- **Leak.** Any step that looks at the labels is part of the fit, and belongs inside each turn. The
  set-up is from section 7.10.2 of *The Elements of Statistical Learning*.
"""
    )
