"""One colour for each idea, after Okabe and Ito's colour-blind-safe hues.

Each has a shade for light pages and one for dark, so that it also reads as text.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Colour:
    name: str
    light: str
    dark: str

    def faded(self, opacity: float) -> str:
        return f"{self.light}{round(255 * opacity):02x}"


BIAS = Colour("bias", "#0068b0", "#56b4e9")
VARIANCE = Colour("variance", "#c24a00", "#ff9147")
NOISE = Colour("noise", "#666d78", "#a3abb8")
TRUTH = Colour("truth", "#007a58", "#2fd0a0")
MEAN = Colour("mean", "#9c2f86", "#ef9bd8")
TRAINING = Colour("training", "#8a6a00", "#e8d44d")
CLASSES = (
    Colour("class0", "#8f6b00", "#f0c93c"),
    Colour("class1", "#5b4bd6", "#a99fff"),
    Colour("class2", "#c2185b", "#ff7fa8"),
)
HELD_OUT = CLASSES[1]
INK = Colour("ink", "#1b1f27", "#f4f5f7")
PAPER = Colour("paper", "#ffffff", "#0e1117")

COLOURS = (BIAS, VARIANCE, NOISE, TRUTH, MEAN, TRAINING, INK, PAPER, *CLASSES)
SHADES = {colour.name: [colour.light, colour.dark] for colour in COLOURS}
