"""The models that the benchmarks measure. Each is trained once, by the command line, and kept."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from corpora import Corpus
from processes import ZPAR_PY, Cost, cost_of

import zpar_py

PRESETS = ("paper", "default", "fast")
LANGUAGES = ("en_ewt", "fr_sequoia", "vi_vtb", "th_tud", "hu_szeged", "la_perseus", "zh_gsd")


@dataclass(frozen=True)
class Recipe:
    task: str
    preset: str
    corpus: str
    tags: str | None = None

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.task, self.preset, self.corpus, self.tags]))

    @property
    def title(self) -> str:
        return f"{self.task} `{self.preset}`" + (f", {self.tags.upper()}" if self.tags else "")


SEGMENT = [Recipe("segment", preset, "zh_pku_seg") for preset in PRESETS]
SEGTAG = [Recipe("segtag", preset, "zh_pku_pos") for preset in PRESETS]
TAG = [Recipe("tag", preset, "en_ewt", "upos") for preset in PRESETS[1:]]
FINE_TAG = [Recipe("tag", "paper", "en_ewt", "xpos"), Recipe("tag", "default", "en_ewt")]
PARSE = [Recipe("parse", p, "en_ewt", "xpos" if p == "paper" else None) for p in PRESETS]
PIPELINES = [Recipe("pipeline", "default", corpus) for corpus in LANGUAGES]


@dataclass(frozen=True)
class Store:
    """The corpora, and the folder where trained models are kept."""

    data: Path
    folder: Path

    def corpus(self, name: str) -> Corpus:
        return Corpus(self.data, name)

    def path(self, recipe: Recipe) -> Path:
        """The model's file, which is trained first if it is not there."""
        path = self.folder / f"{recipe.name}.zpar"
        if not path.with_suffix(".json").exists():
            cost = cost_of(ZPAR_PY, "train", *self.arguments(recipe), "-o", path)
            path.with_suffix(".json").write_text(json.dumps(cost))
        return path

    def load(self, recipe: Recipe, backend: str = "cython") -> zpar_py.Model:
        return zpar_py.load(self.path(recipe), backend=backend)

    def training_cost(self, recipe: Recipe) -> Cost:
        return Cost(*json.loads(self.path(recipe).with_suffix(".json").read_text()))

    def arguments(self, recipe: Recipe) -> list[object]:
        corpus = self.corpus(recipe.corpus)
        arguments: list[object] = [recipe.task, corpus.path("train")]
        if recipe.task == "segment":  # the bakeoff's training data is both files
            arguments += [corpus.path("dev")]
        elif corpus.path("dev").exists():
            arguments += ["--dev", corpus.path("dev")]
        arguments += ["--tags", recipe.tags] if recipe.tags else []
        return [*arguments, "--from", corpus.format, "--preset", recipe.preset]
