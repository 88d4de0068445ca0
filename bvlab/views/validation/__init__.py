"""Validation: choosing a model without the truth, and then checking the choice against it."""

from bvlab.views.base import Page
from bvlab.views.validation import duel, folds, leak, replay

GUIDE = """
- **Folds.** Each turn fits the training blocks and is scored on the validation block. The score is
  the mean of the turns. The test set plays no part until you reveal the truth. The **true risk** is
  the expected loss on new data of a fit to all the rows. The spread of the turns is not a
  confidence interval, because their training rows overlap. The bars under the curve show what
  validation picks on other datasets.
- **Duel.** Each learner enters with the complexity that validation chose for it.
- **Replay.** The whole duel is repeated on fresh datasets, holding out 30% in the hold-out scheme.
  A tie counts as half right, and black bars are two standard errors.
  A winner's score flatters it because it was the lowest of many
  noisy scores; training on fewer rows pulls the other way.
- **Leak.** Any step that looks at the labels is part of the fit, and belongs inside each turn. The
  set-up is from section 7.10.2 of *The Elements of Statistical Learning*.
"""

PAGE = Page("validation", "Validation", [folds.VIEW, duel.VIEW, replay.VIEW, leak.VIEW], GUIDE)
