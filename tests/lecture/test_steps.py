import pytest

from bvlab.lecture.steps import STEPS
from bvlab.scene import wire
from bvlab.scene.model import Chart

RESULTS = {}


def fetch(job):
    if job not in RESULTS:
        RESULTS[job] = job.run()
    return RESULTS[job]


@pytest.mark.parametrize("step", STEPS, ids=range(1, len(STEPS) + 1))
def test_each_step_is_a_valid_figure_from_a_full_page(step):
    scene = step.scene(fetch, 1, len(STEPS))
    controls, full = scene.controls(), step.source.build(fetch).parts()
    positions = {name: control.start for name, control in controls.items()}
    for control in controls.values():
        positions |= {name: table[control.start] for name, table in control.derived.items()}
    charts = [part for part in scene.parts().values() if isinstance(part, Chart)]
    assert charts
    for chart in charts:
        assert chart.figure(positions).data
    assert set(step.start) <= set(controls)
    assert set(step.without) <= {
        trace["name"] for chart in charts for trace in full[chart.name].traces
    }
    assert bool(step.question) == bool(step.answer)
    assert len(wire.pack(scene)) < 500_000
