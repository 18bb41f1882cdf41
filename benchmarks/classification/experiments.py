"""What the benchmark runs, the most telling first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HELD_OUT_TASKS = ("books", "electronics", "imdb", "kitchen_housewares")
# The Chinese dev file has the training targets only, so one of them stands in for the unseen ones.
HELD_OUT_TARGET = {"hold_out": "深圳禁摩限电"}
SMALL_CHINESE_TASKS = ("dairy", "phone", "water_heater")
SENTENCE_SETS = ("sst2", "mr", "trec", "snli")


@dataclass(frozen=True)
class Experiment:
    name: str
    """The data set's folder, a slash, and a name for the system."""
    recipe: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    only_tasks: tuple[str, ...] = ()
    without_tasks: tuple[str, ...] = ()
    source: str | None = None
    """An earlier experiment, or a bundled segmenter, whose shared layer is transferred."""

    @property
    def data(self) -> str:
        return self.name.partition("/")[0]

    @property
    def recipe_file(self) -> Path | None:
        return Path(__file__).parent / "recipes" / f"{self.recipe}.toml" if self.recipe else None

    @property
    def is_baseline(self) -> bool:
        return "/svm" in self.name


def experiments() -> Iterator[Experiment]:
    yield Experiment("zh_shopping/default")
    for method in ("asp", "single", "fs", "sp"):
        yield Experiment(f"fdu_mtl/{method}", "reviews", {"method": method})
    yield from _stance()
    for data in ("zh_shopping", "fdu_mtl"):
        yield Experiment(f"{data}/svm-pooled", options={"pooled": True})
    for data in ("zh_shopping", "fdu_mtl", *SENTENCE_SETS, "stance_en", "stance_zh"):
        yield Experiment(f"{data}/svm")
    yield Experiment("sst2/bert", "bert")
    yield Experiment("sst2/bert-purified", "bert", {"purify": True})
    yield from _projection()
    yield from _transfer()


def _stance() -> Iterator[Experiment]:
    for variant in ("adversarial", "conditional", "concat", "dual"):
        plain = {"variant": variant}
        yield Experiment(f"stance_en/{variant}", None, plain)
        yield Experiment(f"stance_zh/{variant}", "stance_zh", {**plain, **HELD_OUT_TARGET})
        yield Experiment(f"stance_en/claim-{variant}", None, {**plain, "claim": "I support {}."})
        chinese = {**plain, **HELD_OUT_TARGET, "claim": "我反对{}。"}
        yield Experiment(f"stance_zh/claim-{variant}", None, chinese)


def _projection() -> Iterator[Experiment]:
    for data in SENTENCE_SETS:
        for encoder, n_layers in (("lstm", 1), ("cnn", 1), ("transformer", 3)):
            plain = {"encoder": encoder, "n_layers": n_layers}
            yield Experiment(f"{data}/{encoder}", "sentences", plain)
            yield Experiment(f"{data}/{encoder}-purified", "sentences", {**plain, "purify": True})
    for name, ablation in {
        "no-reversal": {"reversal": False},
        "subtract": {"projection": "subtract"},
        "neither": {"reversal": False, "projection": "subtract"},
    }.items():
        yield Experiment(f"sst2/lstm-{name}", "sentences", {"purify": True, **ablation})


def _transfer() -> Iterator[Experiment]:
    source = "fdu_mtl/transfer-source"
    yield Experiment(source, "reviews", {"ngrams": False}, without_tasks=HELD_OUT_TASKS)
    # With method single, the held-out tasks learn nothing from one another.
    apart = {"method": "single", "ngrams": False}
    yield Experiment("fdu_mtl/transfer-none", "reviews", apart, HELD_OUT_TASKS)
    for channel in ("single", "bi"):
        options = {**apart, "channel": channel}
        yield Experiment(
            f"fdu_mtl/transfer-{channel}", "reviews", options, HELD_OUT_TASKS, source=source
        )
    for name, segmenter in (("none", None), ("bi", "base")):
        yield Experiment(
            f"zh_shopping/segmenter-{name}", only_tasks=SMALL_CHINESE_TASKS, source=segmenter
        )
