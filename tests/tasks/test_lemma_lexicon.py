"""A lexicon, or raw text, tells a lemma from a string that is no word."""

import random

import pytest

from zpar_py import Sentence, load, train
from zpar_py.tasks.base.options import Options
from zpar_py.tasks.edits.system import N_EVIDENCE
from zpar_py.tasks.lemma.task import Lemma
from zpar_py.training.inputs.word_lists import word_lists

CHANCE = random.Random(0)
STEMS = sorted(
    {"".join(map(CHANCE.choice, ["bdgklmnp", "aiou", "dklmnr", "aiou", "t"])) for _ in range(160)}
)
# Nothing in "balited" shows whether its lemma ends in e.
LEMMAS = [stem + CHANCE.choice(["", "e"]) for stem in STEMS]
ROWS = [(lemma, stem + "ed") for stem, lemma in zip(STEMS, LEMMAS)]
SEEN, NEW = ROWS[::2], ROWS[1::2]
CORPUS = [Sentence(["we", form], ["PRON", "VERB"], lemmas=["we", lemma]) for lemma, form in SEEN]


def n_wrong(model, rows=NEW):
    results = model.pipe(
        (Sentence(["we", form], ["PRON", "VERB"]) for _, form in rows), only="lemmas"
    )
    return sum(found.lemmas[1] != lemma for (found,), (lemma, _) in zip(results, rows))


def lemmatiser(**options):
    return train("lemma", CORPUS, quiet=True, **options)


def test_without_a_lexicon_the_lemmas_are_guesses():
    assert n_wrong(lemmatiser()) > len(NEW) / 4


@pytest.mark.parametrize(
    "lines",
    [
        LEMMAS,
        [f"{lemma}\t{form}\tV;PST" for lemma, form in ROWS],
        [f"{form}\t{lemma}\tVERB" for lemma, form in ROWS],
        [f"{form} {lemma} VERB" for lemma, form in ROWS],
        [f"{form}\t{lemma}" for lemma, form in ROWS],
    ],
    ids=["lemmas", "UniMorph", "form first", "spaces", "no tag"],
)
def test_a_listed_lemma_beats_one_that_is_no_word(lines):
    assert n_wrong(lemmatiser(lexicon=lines)) == 0


def test_a_table_with_a_header_has_its_columns_in_any_order(tmp_path):
    rows = "".join(f"VERB;{lemma};{form}\r\n" for lemma, form in ROWS)
    (tmp_path / "verbs.csv").write_bytes(f"\ufeffPOS;Lemma;Form\r\n{rows}".encode())
    assert n_wrong(lemmatiser(lexicon=tmp_path / "verbs.csv")) == 0


def test_a_word_of_raw_text_beats_one_that_is_no_word():
    text = [f"they {lemma}" for lemma in 2 * LEMMAS]
    assert n_wrong(lemmatiser(unlabelled=text, unlabelled_for="clusters")) == 0


@pytest.mark.parametrize("backend", ["cython", "numpy"])
def test_an_irregular_form_gets_its_lemma_and_an_address_is_its_own(tmp_path, backend):
    irregular = [("gork", "wend"), ("blaw", "blewn")]
    lines = [f"{lemma}\t{form}\tV;PST" for lemma, form in ROWS + irregular]
    lemmatiser(lexicon=lines).save(tmp_path / "model")
    addresses = [(word, word) for word in ("ted@example.org/cited", "www.example.org/Edited")]
    assert n_wrong(load(tmp_path / "model", backend=backend), NEW + irregular + addresses) == 0


def test_the_tags_of_a_lexicon_become_universal_ones():
    corpus = [Sentence(["cats"], ["NOUN"], ["NNS"], lemmas=["cat"])]
    lines = ["cat\tcats\tNNS", "ox\toxen\tPL;N", "go\tgone\tV.PTCP;PST", "far\tfurther\tCMPR"]
    rows = word_lists(lines, corpus, is_everyday=False, learns_lemmas=True).lemmas
    assert [row.word_class for row in rows] == ["NOUN", "NOUN", "VERB", ""]


@pytest.mark.parametrize(("ending", "is_tried"), [("까지", True), ("께", False)])
def test_a_rare_korean_ending_is_tried_on_new_words_if_it_has_two_syllables(ending, is_tried):
    syllables = [chr(ord("가") + 28 * n) for n in range(40)]
    rows = [(first + second,) * 2 for first in syllables for second in syllables]
    rows.append((f"학교+{ending}", f"학교{ending}"))
    corpus = [Sentence([form], ["NOUN"], lemmas=[lemma]) for lemma, form in rows]
    task, _ = Lemma.prepare(corpus, Options(("upos",)))
    choices = task.choices_for("NOUN", word := f"바다{ending}")
    results = [task.table.apply(choice // N_EVIDENCE, word) for choice in choices]
    assert (f"바다+{ending}" in results) == is_tried
