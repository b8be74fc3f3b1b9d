"""Text of kinds that a treebank lacks: other shapes of marks, emoji, addresses, abbreviations."""

import json
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

from zpar_py import Sentence, load, train, write
from zpar_py.data.batch import Batch
from zpar_py.data.batch.places import places_in_text
from zpar_py.data.text.folding import learn_folding
from zpar_py.data.twins import for_backend
from zpar_py.tasks.split.endings import NO_END, after_introduced_speech, after_wide_cries, survey

embedded = cache(load)
# For each kind, how many of its cases need a better model.
KNOWN_FAULTS = {
    "en-sentence-after-initial": 1,
    "en-lemma-irregular": 2,
    "en-lemma-comparative": 1,
    "en-missing-space-glued": 1,
    "zh-names": 1,
    "zh-noun-glued-to-verb": 2,
    "zh-entity-person": 3,
}


def words_of(model, text):
    return [word for sentence in model(text) for word in sentence.words]


def fault_in(case):
    """What the embedded model gets wrong in a case, if anything."""
    model = embedded(case["model"])

    def analysis(text):
        sentences = model(text)
        return [[v for s in sentences for v in s.get(name)] for name in ("words", "upos", "heads")]

    words, upos, heads = analysis(case["text"])
    found = model(case["text"])
    lemmas = {pair for s in found for pair in zip(s.words, s.lemmas)}
    feats = {w: {*f.split("|")} for s in found for w, f in zip(s.words, s.feats or "_" * len(s))}
    entities = [
        [case["text"][s.offsets[first][0] : s.offsets[stop - 1][1]], label]
        for s in found
        for label, first, stop in s.entities
    ]
    checks = [
        set(case.get("words", ())) <= set(words),
        set(case.get("not_words", ())).isdisjoint(words),
        case.get("sentences") in (None, len(found)),
        set(case.get("lemmas", {}).items()) <= lemmas,
        all({*f.split("|")} <= feats.get(w, set()) for w, f in case.get("feats", {}).items()),
        all(entity in entities for entity in case.get("entities", ())),
        set(case.get("upos", {}).items()) <= set(zip(words, upos)),
        "same_as" not in case or analysis(case["same_as"])[1:] == [upos, heads],
    ]
    return None if all(checks) else f"{case}: {list(zip(words, upos))}"


def test_the_cases_beside_the_corpora(data):
    path = data.parent / "cases" / "text.jsonl"
    if not path.exists():
        pytest.skip("there is no cases/text.jsonl beside the folder of corpora")
    cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
    faults = Counter(case["kind"] for case in cases if fault_in(case))
    assert cases and faults - Counter(KNOWN_FAULTS) == {}


@pytest.mark.parametrize(
    "case",
    [
        {"text": "The soup was hot—too hot…for me.", "words": ["hot", "—", "…", "for"]},
        {"text": "Nice work👍🏽see you soon", "words": ["work", "see"], "upos": {"👍🏽": "SYM"}},
        {"text": "Ask Gen. Okafor about Fig. 3 today.", "words": ["Gen.", "Fig."], "sentences": 1},
        {"text": "We left at 5 p.m. She stayed.", "words": ["p.m."], "sentences": 2},
        {"text": "It is on p. 14. Read it twice.", "words": ["p.", "14"], "sentences": 2},
        {"text": "The bridge fell.[12] Nobody was hurt.", "sentences": 2},
        {"text": "Warm the milk to 40°C. Whisk in the yeast.", "sentences": 2},
        {"text": "Lead melts at 621 °F. Tin melts sooner.", "sentences": 2},
        {"text": "Keep it at 4°C. until it sets.", "sentences": 1},
        {"text": "She edits C++ in Notepad++.", "words": ["C++", "Notepad++"]},
        {"text": "Compare Fig. 3b with Tables 2a and 14c.", "words": ["3b", "2a", "14c"]},
        {"text": "It lost $3b on a tower of 90m.", "words": ["3", "b", "90", "m"]},
        {"text": "▪ Close the lid firmly.", "sentences": 1},
        {"text": "Its roof leaks.", "upos": {"Its": "PRON"}},
        {"text": "Cats hunt at night.", "upos": {"Cats": "NOUN"}},
        {"text": "We shouldn`t wait.", "same_as": "We shouldn't wait."},
        {
            "text": "See example.net/café/menu, or ask @tea_room.",
            "words": ["example.net/café/menu", "@tea_room"],
        },
        {"model": "zh", "text": "她們昨天參觀了圖書館。", "same_as": "她们昨天参观了图书馆。"},
        {
            "model": "zh",
            "text": "我把 PDF 发给了Anna和她的同事。",
            "sentences": 1,
            "words": ["PDF"],
        },
        {
            "model": "zh",
            "text": "她从百度辞职，去了微软。",
            "entities": [["百度", "ORG"], ["微软", "ORG"]],
        },
        {"model": "zh", "text": "腾讯收购了一家游戏公司。", "entities": [["腾讯", "ORG"]]},
        {"model": "zh", "text": "華碩推出了新電腦。", "entities": [["華碩", "ORG"]]},
        {"model": "zh", "text": "本报南京3月8日电 春耕已经开始。", "not_words": ["日电"]},
        {"model": "zh", "text": "她问：“几点了？”没有人回答。", "sentences": 2},
        {"model": "zh", "text": "“你吃过了吗？”她问。", "sentences": 1},
        {
            "model": "zh",
            "text": "太贵了吧？下次我请客。哇！这也太好看了吧！别闹了。",
            "sentences": 5,
        },
        {
            "model": "zh",
            "text": "我买了Kindle.他买了iPad.",
            "words": ["Kindle", "iPad"],
            "sentences": 2,
        },
    ],
    ids=lambda case: case["text"],
)
def test_other_text_of_those_kinds(case):
    assert fault_in({"model": "en", **case}) is None


@pytest.mark.parametrize(
    ("texts", "places"),
    [
        (["a：“b？”c"], [6]),
        (['a:"b"c"d"e'], [5]),
        (["“b？”c", "a"], []),
        (["a:", "“b”c", "a:“b”", "c"], []),
    ],
)
def test_only_a_colon_in_the_same_text_introduces_speech(texts, places):
    batch = Batch.of([Sentence(list(text)) for text in texts])
    assert np.flatnonzero(after_introduced_speech(batch.words, batch.bounds)).tolist() == places


@pytest.mark.parametrize(
    ("texts", "places"),
    [
        (["好？走！来"], [2, 4]),
        (["好？！走"], [3]),
        (["《好！走》来！去"], [7]),
        (['"好！走"'], []),
        (["“好", "走！来"], [4]),
        (["好！", "走"], []),
        (["すごい！と"], []),
    ],
)
def test_a_wide_cry_ends_a_sentence_outside_quotes(texts, places):
    batch = Batch.of([Sentence(list(text), text=text) for text in texts])
    pieces = places_in_text(batch, np.ones(batch.size, bool))
    assert after_wide_cries(pieces, batch.bounds).tolist() == places


@pytest.mark.parametrize("backend", ["numpy", "cython"])
@pytest.mark.parametrize(
    ("text", "steps"), [("Cats sleep Dogs bark .", [0]), ("비가 온다 길이 젖는다 .", [0, 1, 2, 3])]
)
def test_only_a_script_with_capitals_shows_that_its_sentences_end_at_marks(text, steps, backend):
    batch = Batch.of([Sentence(text.split(), text=text.replace(" .", "."))])
    pieces = places_in_text(batch, np.ones(1, bool))
    found = for_backend(survey, backend)(pieces, batch.bounds, np.zeros(0, np.int64), NO_END)
    assert found.steps.tolist() == steps


def test_a_mark_that_training_never_saw_is_read_as_a_similar_one():
    folding = learn_folding(["(", "a", ")", "。"] * 10)
    assert folding.text("【á】！’") == "(a)。'"


@given(st.text(st.sampled_from("cat dog.!?”[1]…—😀\u200d\ufe0f@/é\u0301這 \n"), max_size=30))
def test_no_character_changes(trained, text):
    sentences = trained("pipeline")(text)
    assert "".join(word for s in sentences for word in s.words) == "".join(text.split())


def test_where_every_sentence_ends_with_a_mark_none_ends_without_one(trained):
    assert len(trained("pipeline")("the cat sees a dog the duck likes a boat. a cat sees")) == 2


def test_a_lexicon_gives_abbreviations():
    vocabulary = toy.ENGLISH | {"ADJ": ["small", "red", "sm.", "lg.", "med.", "approx."]}
    model = train("pipeline", toy.grammatical(200, vocabulary), lexicon=["duck."], quiet=True)
    assert "duck." in words_of(model, "the duck. cat sees a boat.")
    assert "boat." not in words_of(model, "a cat sees the boat. the dog likes a cat.")


@pytest.mark.parametrize("n_best", [None, 3])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("en", "I don't know\xa0why…  She's here (again)!It cannot be.\n😀 gonna_x  e.g. #1"),
        ("zh", "他说：“我們走吧。”大家都用 iPhone 15拍照！\u3000好"),
    ],
)
def test_conllu_from_raw_text_passes_the_official_validator(tmp_path, name, text, n_best):
    write(embedded(name).pipe(text.split("\n"), nbest=n_best), tmp_path / "out.conllu")
    validator = Path(sys.executable).with_name("udvalidate")
    command = [validator, "--lang", name, "--level", "2", tmp_path / "out.conllu"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "PASSED" in done.stdout + done.stderr, done.stderr
