"""Speed against accuracy, with a panel for each task."""

from __future__ import annotations

from pathlib import Path
from statistics import median

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullFormatter
from speed import Race

OURS, THEIRS = "#1a63b7", "#6b6b6b"


def draw(races: list[Race], path: Path) -> None:
    """A peer that has no score is a line at its speed."""
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    for axes, race in zip(figure.subplots(2, 2).flat, races):
        for contender in race.ours + race.theirs:
            rate, name = median(race.rates[contender.name]), contender.name
            colour, label = (OURS, name.split("`")[1]) if contender in race.ours else (THEIRS, name)
            if contender.score is None:
                axes.axvline(rate, color=colour, linestyle=":")
                place = axes.get_xaxis_transform()
                axes.text(rate, 0.03, label, transform=place, color=colour, rotation=90, ha="right")
            else:
                point = rate, contender.score
                axes.plot(*point, "o", color=colour)
                axes.annotate(label, point, (0, 7), textcoords="offset points", ha="center")
        axes.set(title=race.title, xlabel=f"{race.unit} a second", ylabel=race.metric, xscale="log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set(major_formatter=EngFormatter(), minor_formatter=NullFormatter())
        axes.margins(0.2)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=90, metadata={"Software": None})
