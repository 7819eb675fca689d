"""Draws the reach plot for the docs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

_STYLES = (
    ("#1b1f4a", "o", 2.6),
    ("#d9730d", "s", 1.4),
    ("#2a9d8f", "^", 1.4),
    ("#b5478f", "D", 1.4),
    ("#7a7a7a", "v", 1.4),
)
_CAMERAS = ((1.14, "640 × 480\nover 90 cm"), (2.05, "720p\nover 1 m"), (3.84, "1080p\nover 80 cm"))


def draw_reach(curves: Mapping[str, Sequence[tuple[float, float]]], path: Path) -> None:
    figure = Figure(figsize=(8, 4.4), layout="constrained")
    axes = figure.subplots()
    for pixels, camera in _CAMERAS:
        axes.axvline(pixels, color="#bbbbbb", linestyle=":", zorder=0)
        axes.text(pixels, 1.05, camera, ha="center", va="bottom", color="#555555", fontsize=9)
    for (name, points), (colour, marker, width) in zip(curves.items(), _STYLES, strict=False):
        axes.plot(*zip(*points, strict=True), label=name, color=colour, marker=marker, markersize=4, linewidth=width)
    axes.set(xlabel="Pixels a QR module", ylabel="Cards read", ylim=(-0.02, 1.04))
    axes.set_title("Simulated photos with blur, noise, glare and JPEG", pad=36)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#eeeeee")
    axes.legend(loc="lower right", framealpha=1, edgecolor="white")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120)
