"""A tree's diagram, and the stretch of x that each of its nodes holds."""

from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import cast

import numpy as np

from bvlab._core.arrays import Bools, Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.inside.parts import INSIDE, PART, Inside, one_of, pointed, remark, ring
from bvlab.figures.one_fit import OneFit
from bvlab.learners.tree_models import FittedTree
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, Phrases, Pick, Placed, Share, after_blank
from bvlab.scene.marks import Area, Dots, Label, Line, Mark
from bvlab.scene.model import Chart, Click
from bvlab.scene.palette import INK, NOISE, VARIANCE, Colour

#: The width of a letter, as a share of the diagram's.
_LETTER = 0.021
_MOST_LEVELS_NAMED, _MOST_LEVELS_APART = 7, 4


class Diagram:
    """One tree, cut off at each of some depths. Arrays are (steps, nodes).

    The leaves are evenly spaced, and every other node stands over the middle of its own.
    """

    def __init__(self, tree: FittedTree, depths: Sequence[int]) -> None:
        self.nodes = nodes = tree.nodes
        depth = np.array([node.depth for node in nodes])
        self.levels = np.minimum(depths, depth.max())[:, None]
        self.shown = depth <= self.levels
        self.splits = np.array([node.left is not None for node in nodes]) & (depth < self.levels)
        self.y = np.where(self.shown, 1 - depth / np.maximum(self.levels, 2.5), np.nan)
        self.parent = np.zeros(len(nodes), int)
        forks = [(i, n.left, n.right) for i, n in enumerate(nodes) if n.left and n.right]
        # The leaves under each node, and those to the left of them.
        under, before = (self.shown & ~self.splits).astype(float), np.zeros(self.y.shape)
        for index, left, right in reversed(forks):
            under[:, index] += under[:, left] + under[:, right]
        for index, left, right in forks:
            self.parent[left] = self.parent[right] = index
            before[:, left], before[:, right] = before[:, index], before[:, index] + under[:, left]
        self.x = (before + under / 2) / under[:, :1]

    def chart(
        self, questions: Sequence[str], answers: Sequence[str], notes: Sequence[str]
    ) -> Chart:
        """Each node has the question that it would ask, its answer as a leaf, and a note."""
        x, y, leaves = self.x, self.y, self.shown & ~self.splits
        size = 13 if len(self.nodes) <= 64 else 7
        edges = (_live(np.stack([each[:, self.parent], each], axis=-1)) for each in (x, y))
        counts = ["1 leaf" if n == 1 else f"{n} leaves" for n in leaves.sum(axis=1)]
        steps = np.arange(len(counts))[:, None]
        of_nodes = np.where(self.shown, len(counts) + np.arange(len(notes)), steps)
        said = Phrases([*counts, *notes], np.hstack([steps, of_nodes])[..., None])
        lit = (Pick(Coarse(after_blank(each, 1)[..., None]), COMPLEXITY, PART) for each in (x, y))
        across, forks, ends = _live(x), _live(_only(self.splits, y)), _live(_only(leaves, y))
        asked, answered = self._with_room(questions, answers)
        marks: list[Mark] = [
            Line("branches", next(edges), next(edges), NOISE, width=1.5),
            Dots("splits", across, forks, NOISE, size=size - 3),
            Dots("leaves", across, ends, VARIANCE, size=size, symbol="square"),
            self._labels("questions", questions, asked, INK, "top center"),
            self._labels("answers", answers, answered, VARIANCE, "bottom center"),
            ring(*lit),
            remark(Pick(said, COMPLEXITY, PART)),
        ]
        title = f"Its questions and {prose.coloured('leaves', VARIANCE)} <i>(yes goes left)</i>"
        axes = Scale(-0.04, 1.04).axis(visible=False), Scale(-0.14, 1.3).axis(visible=False)
        return Chart(INSIDE, title, marks, *axes, hover=Click(PART, across, _live(y), first=1))

    def _with_room(self, questions: Sequence[str], answers: Sequence[str]) -> tuple[Bools, Bools]:
        """The splits whose question has room, and the leaves whose answer has."""
        kept = np.zeros_like(self.shown)
        for step in np.flatnonzero(self.levels <= _MOST_LEVELS_NAMED):
            taken: defaultdict[float, list[tuple[float, float]]] = defaultdict(list)
            # In a deep tree, a leaf's answer shares a line with the next level's questions.
            drop = 1 if self.levels[step] > _MOST_LEVELS_APART else 0.5
            for index in np.flatnonzero(self.shown[step]).tolist():
                asks, x = self.splits[step, index], self.x[step, index]
                line = taken[self.nodes[index].depth + (0 if asks else drop)]
                half = _LETTER * (len((questions if asks else answers)[index]) + 1) / 2
                if all(abs(x - other) >= half + its_half for other, its_half in line):
                    kept[step, index] = True
                    line.append((x, half))
        kept[:, 0] = True
        return kept & self.splits, kept & ~self.splits

    def _labels(
        self, name: str, texts: Sequence[str], kept: Bools, colour: Colour, side: str
    ) -> Label:
        used = np.flatnonzero(kept.any(axis=0)).tolist() or [0]
        y = _only(kept, self.y)[:, used] + (0.04 if side.startswith("top") else -0.04)
        x, shown = Pick(self.x[:, used], COMPLEXITY), [texts[index] for index in used]
        return Label(name, x, Pick(y, COMPLEXITY), shown, colour, side=side)


def _only(where: Bools, table: Floats) -> Floats:
    return np.where(where, table, np.nan)


def _live(table: Floats) -> Pick:
    return Pick(Coarse(table), COMPLEXITY)


def leaves(fit: OneFit) -> Inside:
    trees = cast(Sequence[FittedTree], fit.models)
    frame, tree = fit.frame, trees[-1]
    diagram, nodes = Diagram(tree, [each.depth for each in trees]), tree.nodes
    cuts = frame.centre + frame.half * np.array([node.threshold or 0 for node in nodes])
    ends = np.tile([frame.x.low, frame.x.high], (len(nodes), 1))
    for index, node in enumerate(nodes):
        if node.left:
            ends[node.left], ends[node.right] = (
                (ends[index, 0], cuts[index]),
                (cuts[index], ends[index, 1]),
            )
    means = np.array([node.value for node in nodes])
    # An input may be a year, which takes no comma.
    decimals = prose.decimals_to_read(frame.x.high - frame.x.low)
    at = [each.replace(",", "") for each in prose.numbers(cuts, decimals)]
    answers = prose.numbers(means, prose.decimals_to_read(frame.y.high - frame.y.low))
    notes = [
        f"the mean of {prose.counted(node.n_rows, 'point')} is {answer}"
        for node, answer in zip(nodes, answers, strict=True)
    ]
    chart = diagram.chart([f"x ≤ {each}" for each in at], answers, notes)

    dividers = np.where(diagram.splits, cuts, np.nan)[..., None].repeat(2, axis=-1)
    if_shown = Pick(after_blank(np.where(diagram.shown, 1, np.nan), axis=1), COMPLEXITY, PART)
    stretch = Placed(pointed(ends.repeat(2, axis=1)), if_shown, 0)
    under = [
        Line("cuts", Pick(dividers, COMPLEXITY), Share([0, 1]), NOISE, width=1, opacity=0.6),
        Area("stretch", stretch, Share([0, 1, 1, 0]), INK, opacity=0.14),
    ]
    mean = Line("its mean", stretch, pointed(means[:, None].repeat(4, axis=1)), INK, width=5)
    return Inside(chart, one_of(len(nodes), "nodes"), under=under, over=[mean])


def tree_chart(tree: FittedTree) -> Chart:
    """The diagram of a tree on any number of features, or of classes."""
    names, labels = tree.feature_names, tree.labels
    questions = [
        escape(f"{names[node.feature or 0]} ≤ {node.threshold or 0:.4g}") for node in tree.nodes
    ]
    answers = [
        escape(str(labels[np.argmax(node.value)]) if labels else f"{node.value:.3g}")
        for node in tree.nodes
    ]
    return Diagram(tree, [tree.depth]).chart(questions, answers, answers)
