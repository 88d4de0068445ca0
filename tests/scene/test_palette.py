import numpy as np
import pytest

from bvlab.scene.palette import COLOURS, PAPER


def luminance(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722] + 0.05


@pytest.mark.parametrize("colour", [colour for colour in COLOURS if colour != PAPER])
def test_every_colour_reads_as_text_in_both_themes(colour):
    assert luminance(PAPER.light) / luminance(colour.light) >= 4.5
    assert luminance(colour.dark) / luminance(PAPER.dark) >= 4.5
