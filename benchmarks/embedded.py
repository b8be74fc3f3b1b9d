"""Rebuilds an embedded model, scores it, and writes it into the source tree."""

from __future__ import annotations

from argparse import ArgumentParser
from importlib.resources import files
from pathlib import Path
from typing import Any

from corpora import Corpus, paragraphs

import zpar_py
from zpar_py import Model, Sentence
from zpar_py.engine.settings import SCALE
from zpar_py.model import modelfile

PRETRAINED = Path(__file__).parents[1] / "zpar_py" / "pretrained"
MAX_BYTES = 8_000_000
N_FOLDS = 5
SHOWN = ("word_f1", "sentence_f1", "upos", "xpos", "uas", "las")


def english(data: Path) -> Model:
    corpus = Corpus(data, "en_ewt")
    model = zpar_py.train("pipeline", corpus.read("train"), dev=corpus.read("dev"))
    model, gold = _pruned(model, {"segment": 1, "tag": 1.5, "parse": 2}), corpus.read("test")
    return _described(
        model,
        description="English, trained on web text",
        credit="Universal Dependencies English Web Treebank (commit 15d613d), by Silveira, Dozat, "
        "de Marneffe, Manning, Schneider and others",
        licence="CC BY-SA 4.0",
        scored_on="the treebank's test file, from raw text with a paragraph a line",
        scores=_scores(gold, list(model.pipe(paragraphs(gold)))),
    )


def chinese(data: Path) -> Model:
    corpus = Corpus(data, "zh_gsdsimp")
    gold = corpus.read("dev") + corpus.read("test")
    word_list = files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines()

    def train(sentences: list[Sentence]) -> Model:
        model = zpar_py.train("pipeline", sentences, lexicon=word_list, quiet=True)
        return _pruned(model, {"segment": 0.5, "tag": 1, "parse": 1.5})

    predicted: list[list[Sentence]] = []
    for fold in range(N_FOLDS):
        first, stop = (len(gold) * n // N_FOLDS for n in (fold, fold + 1))
        predicted += train(gold[:first] + gold[stop:]).pipe(paragraphs(gold[first:stop]))
    return _described(
        train(gold),
        description="A starter model for simplified Chinese, trained on only 1,000 sentences",
        credit="Universal Dependencies Chinese GSDSimp (commit eb3aed3), by Qi and Yasuoka, from "
        "the treebank of Shen, McDonald and Zeman; the word list of jieba, by Sun Junyi",
        licence="CC BY-SA 4.0; the word list is under the MIT licence",
        scored_on=f"{N_FOLDS}-fold cross-validation, from raw text with five sentences a line",
        scores=_scores(gold, predicted),
    )


def _pruned(model: Model, thresholds: dict[str, float]) -> Model:
    """Without the weights of less than so many perceptron steps, in the stages that are named."""
    stages = []
    for s in model._stages:
        threshold = thresholds.get(s.task.name, s.training["threshold"])
        weights = s.weights
        weights = weights.select(abs(weights.values) >= threshold * SCALE)
        training = {name: value for name, value in s.training.items() if name != "dev"}
        training["threshold"] = threshold
        stages.append(s.changed(stored=weights, training=training))
    return Model(model.task, stages, model._about)


def _scores(gold: list[Sentence], predicted: list[list[Sentence]]) -> dict[str, float]:
    scores = zpar_py.evaluate(gold, predicted)
    return {name: round(scores[name], 2) for name in SHOWN}


def _described(model: Model, **about: Any) -> Model:
    return Model(model.task, model._stages, about | model._about)


def main() -> None:
    builders = {"en": english, "zh": chinese}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path, help="the folder of corpora")
    parser.add_argument("name", choices=builders)
    options = parser.parse_args()
    model, path = builders[options.name](options.data), PRETRAINED / f"{options.name}.zpar"
    # Format version 1 is a third of the size. Installing converts it to version 2.
    modelfile.write(path, model._header(), [stage.weights for stage in model._stages])
    print(f"{path}: {path.stat().st_size:,} bytes, {model.info()['scores']}")
    if path.stat().st_size > MAX_BYTES:
        raise SystemExit(f"that is over the limit of {MAX_BYTES:,} bytes")


if __name__ == "__main__":
    main()
