"""What `diagnose` returns."""

import os
from typing import Any

from bvlab._core import checks
from bvlab._core.files import write_whole
from bvlab.diagnosis import charts, report, verdict
from bvlab.diagnosis.findings import Findings
from bvlab.scene.model import Chart


class Diagnosis(Findings):
    """What limits a model on a table, and what would help, as `diagnose` returns it.

    A gain is the share by which today's error falls. With `scoring`, an error is the distance from
    the perfect score.

    Attributes
    ----------
    verdict : str
        A few plain sentences: what limits the model, and what to do next.
    limited_by : {"bias", "variance", "both", "noise", "unsure"}
        "noise" means that nothing that was tried does much better.
    terms : named tuple or None
        Today's error as `variance`, at least so much `bias2`, and at most so much `noise`.
    next_steps : DataFrame
        All that was tried, best first: step, kind, gain, its 90% interval gain_low and gain_high,
        and an unfitted estimator. `helpful_steps` holds those that clearly help.
    more_rows_help : {"yes", "no", "unsure"}
        Whether four times the rows would clearly lower the error of the best model at that size.
    model, setting : str
        The name of the model that is diagnosed, and its best setting, such as "k = 5".
    error, baseline_error : float
        The loss, named by `loss_name`, with all the rows; and that of ignoring the features.
    learning_curve : DataFrame
        A row for each measured size: rows, error, error_se, variance, bias2_noise and train_error.
        Variance and bias2_noise are NaN where no two disjoint training sets fit.
    forecast : DataFrame
        By factor (1, 2, 4, 10): rows, error, gain, gain_low and gain_high. With `scoring` it also
        has score, score_low and score_high.
    seed_variance, seed_share : float
        The variance that comes from the model's own seed, and its share of all the variance.
    by_row : DataFrame
        Each row's held-out error, and the variance of its prediction.
    comparison : DataFrame
        Each model's error and variance, and its paired difference from the best one.
    leaks : list
        The columns that give the target away, alone or together.
    remarks : tuple of str
        What was noticed about the table.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> bvlab.diagnose(bvlab.learners.Ridge(), X, y, remedies=False).by("sex").rows.tolist()
    [235, 207]
    """

    @property
    def verdict(self) -> str:
        return " ".join(map(str, verdict.sentences(self)))

    def rows_for(self, error: float) -> tuple[float, float, float]:
        """The rows that it takes to reach this loss, or with `scoring` this score; and a 90% range.

        Each is `inf` where a hundred times today's rows would not be enough.
        """
        return self.outlook.rows_for(self._distance("error", error))

    def _distance(self, name: str, goal: float) -> float:
        number = checks.finite_number(name, goal)
        if self.perfect is None:
            return number
        # A "neg_" score is never positive, so its goal may be given as the error that it is.
        return self.perfect - number if self.perfect else abs(number)

    def to_html(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        rows: bool = False,
        by: Any = None,
        goal: float | None = None,
    ) -> str:
        """One self-contained report, which is also written to `path`.

        It shows single rows of the table only with `rows=True`. `by` is the column whose segments
        it shows; by default, the one whose segments differ most. `goal` is as in `rows_for`.
        """
        distance = None if goal is None else self._distance("goal", goal)
        page = report.document(self, report.Options(rows, by, distance))
        if path is not None:
            write_whole(path, page.encode(errors="replace"))
        return page

    def chart(self, kind: str, log: bool) -> Chart:
        """The chart that `plot` draws."""
        return charts.of_kind(self, kind, log)

    def _repr_html_(self) -> str:
        return report.fragment(self, report.Options())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def __str__(self) -> str:
        return report.plain_text(self, report.Options())

    def __repr__(self) -> str:
        return f"<Diagnosis of {self.model}: {self.verdict}>"
