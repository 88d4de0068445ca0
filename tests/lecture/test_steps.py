import pytest

from bvlab.lecture.steps import PAGE, STEPS
from bvlab.scene.drawing import figure
from bvlab.scene.model import Chart
from tests.views.reading import run


@pytest.mark.parametrize("number", range(1, len(STEPS) + 1))
def test_each_step_is_a_valid_figure_from_a_full_page(number):
    step, view = STEPS[number - 1], PAGE.view(str(number))
    scene, full = view.show({}, run), step.source()[1].show(step.settings, run).parts()
    charts = [part for part in scene.parts().values() if isinstance(part, Chart)]
    assert charts
    for chart in charts:
        assert figure(chart, scene.positions()).data
    assert set(step.start) <= set(scene.controls())
    assert set(step.without) <= {mark.name for chart in charts for mark in full[chart.name].marks}
    assert bool(step.question) == bool(step.answer)
    assert len(view.packet(view.read({}), view.read({}), run)) < 500_000


def test_a_question_about_one_learner_is_not_asked_of_another():
    def texts(link):
        return [getattr(block, "style", "") for block in PAGE.view("3").show(link, run).blocks]

    assert "question" in texts({"noise": "0.3"})
    assert "question" not in texts({"learner": "tree"})
