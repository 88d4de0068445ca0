"""The lecture, in order. To add a step, add an entry; `Step` explains the fields."""

from bvlab.lecture.step import Step
from bvlab.views.base import Page

_ONE_DRAW_ONLY = ("queries", "query names", "miss", "prediction", "target", "score")

STEPS = (
    Step(
        "One training set, one fit",
        "one_point",
        ("function",),
        widgets=("Complexity",),
        start={"tick": 2, "complexity": 8},
        without=_ONE_DRAW_ONLY,
        question="If we collected the data again, would we get the same curve?",
        answer="No. The data are random, so the fit is random too.",
        notes="Dots are the training set, and the solid line is k-NN's fit. The dashed line is "
        "the truth, which we know only because we made the data. Drag to recall what k does.",
    ),
    Step(
        "Another training set, another fit",
        "one_point",
        ("function",),
        widgets=("Draw one", "Clear"),
        start={"tick": 7, "complexity": 8},
        without=_ONE_DRAW_ONLY,
        notes="Press Draw one a few times. Nothing changes but the sample. From here on we judge "
        "the procedure, over all the training sets it might have been given.",
    ),
    Step(
        "Many fits have a mean and a spread",
        "tradeoff",
        ("fits",),
        widgets=("Complexity",),
        start={"complexity": 35},
        question="As k falls to 1, what happens to the bold mean, and to the spread around it?",
        answer="The mean moves onto the truth, while the single fits fly apart.",
        notes="Each faint line is one training set's fit. Take answers, then drag to the right.",
    ),
    Step(
        "The same goes for labels",
        "classification",
        ("regions",),
        below="votes",
        widgets=("Complexity",),
        start={"complexity": 1},
        notes="The cross is one fixed query. Six training sets give it different labels, so the "
        "prediction at a point is a random variable.",
    ),
    Step(
        "Fix one x. Fit, predict, score, repeat",
        "one_point",
        ("function", "distributions"),
        below="stages",
        widgets=("Next step", "Draw one", "Draw a hundred", "Clear"),
        start={"tick": 0, "complexity": 30},
        notes="Walk through one draw with Next step, then draw a hundred. Two things are random, "
        "and independent of each other: the prediction and the target.",
    ),
    Step(
        "The mean of those losses is the expected loss",
        "one_point",
        ("loss",),
        widgets=("Draw one", "Draw a hundred", "Clear"),
        start={"tick": 25, "complexity": 30},
        notes="Single losses jump about, and their mean settles. The coloured bands preview where "
        "we are going: the level it settles on has three parts.",
    ),
    Step(
        "What is the best possible prediction?",
        "one_point",
        ("parabola",),
        widgets=("Guess",),
        question="You know how the target is distributed at x, and may name one number. Which?",
        answer="Its mean, E[t | x]. Any other guess adds its squared distance from that mean.",
        hidden=True,
        notes="Forget training sets for a moment. After the reveal, slide the guess through the "
        "bottom of the parabola.",
    ),
    Step(
        "Even the best prediction pays the Bayes error",
        "one_point",
        ("parabola",),
        below="guess sum",
        widgets=("Guess",),
        start={"guess": 0},
        notes="The grey part does not depend on the guess. It is the variance of the target, and a "
        "predictor that pays nothing more is called Bayes optimal.",
    ),
    Step(
        "Why the loss splits in three",
        "one_point",
        ("proof", "cross"),
        widgets=("Next line", "Back", "Draw a hundred"),
        start={"complexity": 30},
        notes="Use Next line. The same move is made twice: go by way of a mean, and the cross term "
        "drops out. The first time needs the target to be independent of the fit.",
    ),
    Step(
        "Expected loss = bias² + variance + noise",
        "one_point",
        ("distributions", "loss"),
        below="sum so far",
        widgets=("Complexity",),
        start={"tick": 1000, "complexity": 30},
        notes="Bias: how far off the mean prediction is. Variance: how much predictions differ. "
        "Noise: how much the targets do. Drag the slider; the noise never moves.",
    ),
    Step(
        "Average over x, and vary the complexity",
        "tradeoff",
        ("error",),
        start={"checks": 1},
        question="Sketch the error as the model gets more flexible. What shape is it?",
        answer="A U. Bias² falls and variance rises, while the training error just keeps falling.",
        hidden=True,
        notes="Let the room sketch first. The open dots are measured on fresh targets, and land on "
        "the sum of the three terms.",
    ),
    Step(
        "Underfitting is bias, overfitting is variance",
        "tradeoff",
        ("fits", "error"),
        below="diagnosis",
        widgets=("Complexity",),
        start={"complexity": 50},
        notes="Press Play. The split is exact only for squared loss, but people use the two words "
        "for underfitting and overfitting under any loss.",
    ),
    Step(
        "Two test inputs make a dartboard",
        "darts",
        ("function", "board"),
        widgets=("Throw one", "Throw ten", "Clear"),
        start={"thrown": 1, "dart": 1, "complexity": 25},
        notes="Each axis is the prediction at one test input, so one fit is one dart. The crosses "
        "are noisy labels: their scatter around the bullseye is the Bayes error.",
    ),
    Step(
        "Bias is aim, variance is scatter",
        "darts",
        ("board", "readings"),
        widgets=("Complexity",),
        start={"thrown": 60, "dart": 0, "complexity": 44},
        question="This is a large k. Where will the darts go at k = 1?",
        answer="Around the bullseye, but all over the board: little bias, much variance.",
        notes="A large k averages many points, so it is steady but off the mark. Drag to k = 1.",
    ),
    Step(
        "Four ways to throw",
        "darts",
        ("low-low", "low-high", "high-low", "high-high"),
        notes="These are real learners on one scale. Only much data with a fitting model gives "
        "the first board; the wrong model with too little data gives the last.",
    ),
    Step(
        "Boundaries have bias and variance too",
        "classification",
        ("boundaries", "zero-one"),
        without=("query",),
        widgets=("Complexity",),
        start={"complexity": 50},
        notes="At large k the boundaries agree and are too straight. At k = 1 they follow each "
        "sample's quirks. The error rate is again a U.",
    ),
    Step(
        "Without the truth: hold some rows out",
        "validation",
        ("folds", "curve"),
        settings={"scheme": "holdout", "datasets": "1"},
        widgets=("Complexity",),
        question="Why not choose k by the training loss, or by the test set?",
        answer="Training loss always picks k = 1, and a test set that chose is no longer unseen.",
        notes="The validation rows stand in for new data. The price is that they cannot train, and "
        "that a few rows give a noisy score. The reveal adds the true risk.",
    ),
    Step(
        "K-fold: every row gets a turn",
        "validation",
        ("folds", "turn", "curve"),
        settings={"datasets": "1"},
        widgets=("Turn",),
        question="How close is validation's choice to the truly best k?",
        answer="The green star is the truly best. Near the bottom of the U, a miss costs little.",
        notes="Play through the turns. Each row validates once and trains in all the other turns, "
        "and the score is the mean of the turns.",
    ),
    Step(
        "k-NN or a tree? Let the folds decide",
        "validation",
        ("folds", "turn"),
        settings={"view": "duel", "datasets": "1"},
        below="standings",
        widgets=("Turn", "Reveal the truth"),
        notes="Both learners get the same folds, and the lower mean wins. Play the turns, then "
        "reveal the truth. The full page can replay this choice on hundreds of datasets.",
    ),
)

GUIDE = """
The arrow keys, PageUp and PageDown move between steps, and reveal answers on the way. Each step
starts with the settings that it was written for; **Settings** changes them for that step alone.
"""
PAGE = Page(
    "lecture",
    "Lecture",
    [step.view(number) for number, step in enumerate(STEPS, start=1)],
    GUIDE,
    selector="step",
)
