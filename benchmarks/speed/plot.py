"""Draws speed against F1."""

from pathlib import Path

from benchmarks.speed.results import Results
from benchmarks.speed.sections.accuracy import F1, MEAN
from benchmarks.speed.sections.calls import CALL_SPEED, SENTENCES
from benchmarks.speed.systems import BASE, FAST, JIEBA_FAST, LTP
from cws.errors import InputError

_OURS, _PEERS, _GRID = "#c2362b", "#4d5866", "#e8eaed"
# These two have a neighbour of nearly the same F1, whose label goes above.
_LABELLED_BELOW = (FAST, JIEBA_FAST)


def plot(results: Results, path: Path) -> None:
    speeds, scores = results.table(CALL_SPEED).get(SENTENCES), results.table(F1).get(MEAN)
    if not speeds or not scores:
        raise InputError("the plot needs F1 and speed; measure them with --only accuracy,calls")
    try:
        from matplotlib.figure import Figure
        from matplotlib.ticker import LogLocator, MaxNLocator
    except ImportError:
        raise InputError("the plot needs matplotlib; run: pip install -e '.[benchmark]'") from None

    figure = Figure(figsize=(6.4, 3.5), layout="constrained")
    axes = figure.subplots()
    for name in (name for name in speeds if name in scores):
        is_ours, is_below = name in (BASE, FAST), name in _LABELLED_BELOW
        colour, point = _OURS if is_ours else _PEERS, (speeds[name], scores[name])
        axes.scatter(*point, s=60 if is_ours else 36, color=colour, zorder=2)
        axes.annotate(
            f"{name} perceptron, retrained" if name == LTP else name,
            point,
            xytext=(0, -8 if is_below else 6),
            textcoords="offset points",
            ha="center",
            va="top" if is_below else "bottom",
            color=colour,
            weight="bold" if is_ours else "normal",
        )
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.minorticks_off()
    axes.margins(x=0.14, y=0.16)
    axes.set_xlabel("Million characters a second (one core, a call a sentence)")
    axes.set_ylabel(f"Mean word F1, {len(results.table(F1)) - 1} test sets")
    axes.grid(color=_GRID)
    axes.set_axisbelow(True)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)
