"""Joint entities and relations, and the JSON that they come in."""

import json

import pytest
import toy

from zpar_py import InputError, Sentence, evaluate, load, train

WORDS = ["Ann", "left", "New", "York", "for", "Acme"]
ENTITIES = [("PER", 0, 1), ("LOC", 2, 4), ("ORG", 5, 6)]
RELATIONS = [("lived_in", 0, 1), ("employs", 2, 0)]
GOLD = Sentence(WORDS, entities=ENTITIES, relations=RELATIONS)
AS_JSON = {
    "tokens": WORDS,
    "relations": [{"type": label, "head": a, "tail": b} for label, a, b in RELATIONS],
}
SPANS = {"entities": [{"type": label, "start": a, "end": b} for label, a, b in ENTITIES]}
TAGS = {"tags": ["U-PER", "O", "B-LOC", "L-LOC", "O", "U-ORG"]}


@pytest.mark.parametrize("entities", [SPANS, TAGS])
def test_both_layouts_of_json_are_read(parsed, entities):
    text = json.dumps([AS_JSON | entities], indent=1)
    assert parsed(text, "json") == parsed("\ufeff" + text.replace("\n", "\r\n"), "json") == [GOLD]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"tokens": ["a"]},\n}', "line 3: bad JSON"),
        ('{\n"data": []}', "expected a JSON array of objects"),
        ('[{"tokens": ["a"]}, {"tokens": []}]', 'record 2: .*"tokens"'),
        ('[{"tokens": ["a"], "tags": ["NN"]}]', '"tags" must'),
        ('[{"tokens": ["a"], "entities": [{"type": "A", "start": 0}]}]', '"end"'),
        (json.dumps([AS_JSON]), "must join two of the 0 entities"),
    ],
)
def test_bad_json_is_refused_with_its_place(parsed, text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, "json")


def test_json_lines_count_entities_through_all_the_sentences_of_a_line(parsed, written):
    text = written([[GOLD, GOLD]], "jsonl")
    assert json.loads(text)["relations"][2:] == [["lived_in", 3, 4], ["employs", 5, 3]]
    assert parsed(text, "jsonl") == [GOLD, GOLD]


def test_a_relation_is_right_only_with_both_spans_both_types_and_its_direction():
    def score(entities, relations):
        found = Sentence(WORDS, entities=entities, relations=relations)
        return evaluate([GOLD], [found])["relation_f1"]

    assert score(ENTITIES[::-1], [("lived_in", 2, 1), ("employs", 0, 2)]) == 100
    assert score([*ENTITIES[:2], ("LOC", 5, 6)], RELATIONS) == 50
    assert score([ENTITIES[0], ("LOC", 3, 4), ENTITIES[2]], RELATIONS) == 50
    assert score(ENTITIES, [("lived_in", 1, 0), RELATIONS[1]]) == 50


def test_training_keeps_the_relations_of_entities_that_come_in_any_order(caplog):
    entities = [("ORG", 5, 6), ("LOC", 3, 4), *ENTITIES[:2]]
    relations = [("lived_in", 2, 3), ("employs", 0, 2), ("near", 1, 0), ("is", 0, 0)]
    corpus = [Sentence(WORDS, entities=entities, relations=relations)] * 9
    assert train("relations", corpus, quiet=True)(WORDS) == [GOLD]
    assert "overlap" in caplog.text and "loop" in caplog.text


def test_a_model_that_is_given_entities_counts_them_as_they_come(tmp_path):
    train("relations", [GOLD] * 9, only="relations", quiet=True).save(tmp_path / "model")
    model = load(tmp_path / "model")
    (found,) = model(Sentence(WORDS, entities=ENTITIES[::-1]))
    assert found.entities == ENTITIES[::-1]
    assert found.relations == [("employs", 0, 2), ("lived_in", 2, 1)]
    (new,) = model(Sentence(WORDS, entities=[("DOG", 0, 1), *ENTITIES[1:]]))
    assert new.relations == []
    with pytest.raises(InputError, match="reads entities"):
        model(WORDS)


def test_on_a_pipeline_it_reads_raw_text_and_the_tree(trained):
    corpus = toy.for_task("relations", toy.grammatical(60))
    model = train("relations", corpus, parser=trained("pipeline"), quiet=True)
    gold = toy.sample("relations")
    assert evaluate(gold, model.pipe(s.text for s in gold))["relation_f1"] == 100
    assert "path+" in model.templates() and "path+" not in trained("relations").templates()


@pytest.mark.parametrize(("task", "has_entities"), [("relations", True), ("compress", False)])
def test_a_pipeline_brings_its_entities_only_to_a_model_that_reads_them(task, has_entities):
    parser = train("pipeline", toy.for_task("entities", toy.grammatical(40)), quiet=True)
    only = "relations" if has_entities else None
    corpus = toy.for_task(task, toy.grammatical(40))
    model = train(task, corpus, parser=parser, only=only, quiet=True)
    text = corpus[0].text
    assert parser(text)[0].entities
    assert bool(model(text)[0].entities) == has_entities


def test_another_model_of_entities_leaves_no_relation_pointing_astray(trained):
    gold = toy.sample("relations")[0]
    given = Sentence(gold.words, entities=gold.entities[1:], relations=[("SELF", 0, 0)])
    assert trained("entities")(given)[0].relations is None
    (kept,) = trained("entities")(given, keep=True)
    assert (kept.entities, kept.relations) == (gold.entities, [("SELF", 1, 1)])


def test_fine_tuning_adds_relations_and_entities(trained):
    corpus = toy.for_task("relations", toy.grammatical(30))
    gold = Sentence(WORDS, ["X"] * 6, ["X"] * 6, entities=ENTITIES, relations=RELATIONS)
    model = train("relations", corpus + [gold] * 9, init=trained("relations"), quiet=True)
    assert model(WORDS)[0].relations == RELATIONS and toy.score(model) == 100


def test_given_entities_come_before_those_of_the_parser():
    model = train("relations", [GOLD] * 9, only="relations", parser="en", quiet=True)
    (found,) = model(Sentence(WORDS, entities=ENTITIES))
    assert found.entities == ENTITIES and sorted(found.relations) == sorted(GOLD.relations)
    assert model(["Mary", "Smith", "left", "."])[0].entities == [("PER", 0, 2)]
