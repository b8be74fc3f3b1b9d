"""Rebuilds an embedded model, scores it, and writes it into the source tree."""

from __future__ import annotations

from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import word_lists
from accuracy import RAW_SCORES
from corpora import Corpus

import zpar_py
from zpar_py import Model, Sentence
from zpar_py.data.sentence import flatten, tokens
from zpar_py.engine.settings import SCALE
from zpar_py.model import modelfile, trial

PRETRAINED = Path(__file__).parents[1] / "zpar_py" / "pretrained"
MAX_BYTES = 20_000_000
MAX_STARTS = 30  # sentence starts that are made up for one token


def english(data: Path) -> Model:
    web, gum = Corpus(data, "en_ewt"), Corpus(data, "en_gum")
    corpus = web.read("train") + web.read("dev")
    corpus += _in_conventions_of(corpus, gum.read("train") + gum.read("dev"))
    lexicon = word_lists.abbreviations(data)
    model = zpar_py.train("pipeline", corpus, lexicon=lexicon)
    model = _with_fair_expansions(model, corpus, lexicon)
    # With predicted tags, this margin gains 0.15 of LAS on the development file.
    model._stages[-1].search = replace(model._stages[-1].search, margin=300)
    return _described(
        _pruned(model, {"segment": 1, "tag": 2, "features": 1, "parse": 1.75}),
        web.read("test"),
        description="English, trained on web text and on six genres of GUM",
        credit="Universal Dependencies English Web Treebank (commit 15d613d), by Silveira, Dozat, "
        "de Marneffe, Manning, Schneider and others; GUM (commit 72ce5ac), by Zeldes and the GUM "
        "annotators",
        licence="CC BY-SA 4.0",
        scored_on="the Web Treebank's test file, from raw text with a paragraph a line",
    )


def _in_conventions_of(treebank: list[Sentence], others: list[Sentence]) -> list[Sentence]:
    """`others` with model-labelled features and lemmas of punctuation, where treebanks differ."""
    model = zpar_py.train("pipeline", treebank, only="feats,lemmas", quiet=True)
    for sentence in others:
        pairs = zip(sentence.upos or (), sentence.lemmas or ())
        sentence.lemmas = ["_" if tag == "PUNCT" else lemma for tag, lemma in pairs] or None
        sentence.feats = None
    return list(flatten(model.pipe(others, keep=True)))


def _with_fair_expansions(model: Model, corpus: list[Sentence], lexicon: list[str]) -> Model:
    """The model with an `expand` stage that has seen "Its" and "Cats" stay whole.

    Where a sentence of the web text starts with such a token, it mostly lacks an apostrophe. So
    whole ones from inside sentences are made to start one too.
    """
    in_doubt = {form.lower() for sentence in corpus for *_, form in sentence.multiwords or ()}
    starts: defaultdict[str, list[Sentence]] = defaultdict(list)
    for sentence in corpus:
        for first, stop, form in tokens(sentence):
            if first > 0 and stop == first + 1 and form in in_doubt and form.islower():
                starts[form].append(Sentence([form.capitalize(), *sentence.words[stop : stop + 3]]))
    added = [start for own in starts.values() for start in own[:MAX_STARTS]]
    fair = zpar_py.train("pipeline", corpus + added, only="words", lexicon=lexicon)._stages[-1]
    stages = [fair if s.task.name == fair.task.name else s for s in model._stages]
    return Model(model.task, stages, model._about)


def chinese(data: Path) -> Model:
    treebank = Corpus(data, "zh_gsdsimp")
    lexicon = word_lists.jieba().read_text("utf-8").splitlines()
    corpus = treebank.read("train") + treebank.read("dev")
    return _described(
        _pruned(zpar_py.train("pipeline", corpus, lexicon=lexicon), {"tag": 1, "parse": 1.15}),
        treebank.read("test"),
        description="Chinese in either script, trained on Wikipedia text",
        credit="Universal Dependencies Chinese GSDSimp (commit eb3aed3), by Qi and Yasuoka, from "
        "the treebank of Shen, McDonald and Zeman; the word list of jieba, by Sun Junyi",
        licence="CC BY-SA 4.0; the word list is under the MIT licence",
        scored_on="the treebank's test file, from raw text with five sentences a line",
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


def _described(model: Model, test: list[Sentence], **about: Any) -> Model:
    scores = trial.scores(model, test, is_raw=True)
    about["scores"] = {name: round(scores[name], 2) for name in RAW_SCORES}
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
