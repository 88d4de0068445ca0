"""Remedies: what helps against bias and what against variance, each after a guess."""

from bvlab.views.base import Page
from bvlab.views.remedies import more_rows, treatments, useless

GUIDE = """
Before and after are fitted to the same datasets. The first chart has one of them, and the second
how the remedy works on it: point at a part to see it in the fit. Among many fits, thin lines are
single ones, the bold line estimates the mean of all possible fits, and the dashed line is the
truth. A remedy "does not help" if it cuts the error by under 5%.

- **More data** steadies the fits. It cannot give a model a shape that it lacks, though it does let
  k-NN look nearer by. The map shows where the best complexity moves: a polynomial can afford a
  higher degree, while k-NN's best k grows, since as many neighbours now lie closer.
- **Regularising** makes the weights smaller: less variance, at the price of bias. Ridge shrinks
  them all, and lasso sets some to zero.
- **Bagging** averages trees grown on resamples. What the trees have in common does not average out.
- **Boosting** fits what is still missed, so bias falls first; then it fits the noise.
- **Stopping early** ends a network's training before it fits the noise. Some of a network's
  variance comes from the weights that it starts with, and averaging over seeds removes that part.
- **Useless features** count as much as the useful one in k-NN's distances. A tree can pass them by.
"""

PAGE = Page("remedies", "Remedies", [more_rows.VIEW, *treatments.VIEWS, useless.VIEW], GUIDE)
