"""The wire format, and the browser's look-up, on the fixtures that Python's is tested with."""

from bvlab.scene import wire
from bvlab.web.assets import FOLDER
from tests.scene import fixtures


def test_the_browser_looks_marks_up_as_python_does(visit):
    script = """async ([folder, bytes, positions, lineHeight]) => {
        const { unpack } = await import(`/${folder}scenes/packet.js`);
        const { frame } = await import(`/${folder}charts/frames.js`);
        const { marks, layout } = (await unpack(Uint8Array.from(bytes))).blocks[0].charts[0];
        return marks.map((mark) => frame(mark, positions, layout, lineHeight))
            .map(({ x, y, text }) => ({ x: [...x], y: [...y], text }));
    }"""
    packet = list(wire.pack(fixtures.SCENE))
    drawn = visit().evaluate(script, [FOLDER, packet, fixtures.POSITIONS, fixtures.LINE_HEIGHT])
    for frame, (_, expected) in zip(drawn, fixtures.CASES, strict=True):
        fixtures.check(frame, expected)
