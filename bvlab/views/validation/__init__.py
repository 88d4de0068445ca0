"""Validation: choosing a model without the truth, and then checking the choice against it."""

from dataclasses import replace

from bvlab.views.base import Page
from bvlab.views.validation import duel, folds, leak, replay

GUIDE = """
- **Folds.** Each turn fits the training blocks and is scored on the validation block. The score is
  the mean of the turns. The test set plays no part until you reveal the truth. The **true risk** is
  the expected loss on new data of a fit to all the rows. The spread of the turns is not a
  confidence interval, because their training rows overlap. The bars under the curve show what
  validation picks on other datasets.
- **Duel.** Each learner enters with the complexity that validation chose for it.
- **Leak.** Any step that looks at the labels is part of the fit, and belongs inside each turn. The
  set-up is from section 7.10.2 of *The Elements of Statistical Learning*.
"""

REPLAY_GUIDE = """
Validation's duel of two learners is repeated on fresh datasets, and each choice is checked against
the truth. Hold-out keeps back 30% of the rows. A tie counts as half right, and black bars are two
standard errors. A winner's score flatters it because it was the lowest of many noisy scores;
training on fewer rows pulls the other way.
"""

# Stored links name the replay as a view of Validation.
_VIEWS = [folds.VIEW, duel.VIEW, replace(replay.VIEW, listed=False), leak.VIEW]
PAGE = Page("validation", "Validation", _VIEWS, GUIDE)
REPLAY_PAGE = Page(replay.VIEW.key, replay.VIEW.label, [replay.VIEW], REPLAY_GUIDE)
