"""Awkward treebanks, through training, annotation and scoring."""

import gzip
import subprocess
import sysconfig
from pathlib import Path

import pytest
import toy

from zpar_py import InputError, evaluate, load, read, train, write


def block(*rows):
    """A CoNLL block from rows of the form ``FORM TAG HEAD DEPREL``; ~ stands for a space."""
    cells = [row.split() for row in rows]
    lines = [
        f"{i}\t{form.replace('~', ' ')}\t_\t{tag}\t{tag}\t_\t{head}\t{label}\t_\t_\n"
        for i, (form, tag, head, label) in enumerate(cells, 1)
    ]
    return "".join(lines) + "\n"


PLAIN = block("Cats N 2 nsubj", "sleep V 0 root", ". P 2 punct")
RICH = (
    "# sent_id = a\n# text = Tea isn't hot\n"
    "1\tTea\ttea\tN\tN\tNumber=Sing\t4\tnsubj\t4:nsubj\tNote=x\n"
    "2-3\tisn't\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tis\tbe\tV\tV\t_\t4\tcop\t4:cop\t_\n"
    "3\tn't\tnot\tR\tR\t_\t4\tadvmod\t4:advmod\t_\n"
    "3.1\tvery\tvery\tR\tR\t_\t_\t_\t4:advmod\t_\n"
    "4\thot\thot\tJ\tJ\t_\t0\troot\t0:root\t_\n\n"
)


def trees_of(model, sentences):
    results = [sentence for (sentence,) in model.pipe(sentences)]
    assert all(toy.is_tree(s.heads) and "_" not in s.labels for s in results)
    return results


@pytest.mark.parametrize(("task", "predicted"), [("tag", {3, 4, 5}), ("parse", {6, 7, 8})])
def test_what_is_not_predicted_passes_through(trained, parsed, written, task, predicted):
    def unpredicted(text):
        rows = [line.split("\t") for line in text.split("\n")]
        return [
            [cell for i, cell in enumerate(row) if i not in predicted or not row[0].isdigit()]
            for row in rows
        ]

    output = written(trained(task).pipe(parsed(RICH, "conllu")), "conllu")
    assert output != RICH and unpredicted(output) == unpredicted(RICH)


@pytest.mark.parametrize("more", [[], ["--nbest", "2"]])
def test_features_go_with_a_changed_tag_and_stay_with_one_that_holds(
    trained, command, tmp_path, more
):
    trained("tag").save(tmp_path / "model")
    rows = "1\tthe\t_\tDET\tDT\tA=B\t_\t_\t_\t_\n2\tcat\t_\tVERB\tVBZ\tC=D\t_\t_\t_\t_\n\n"
    output = command("run", "model", "--from", "conllu", *more, input=rows).stdout
    assert "DET\tDT\tA=B" in output and "NOUN\tNN\t_" in output and "NN\tC=D" not in output


def test_enhanced_arcs_go_with_a_changed_arc_and_stay_with_one_that_holds(
    trained, command, tmp_path
):
    trained("parse").save(tmp_path / "model")
    rows = ["a DET 2 det 2:det", "cat NOUN 3 obj 3:obj", "sees VERB 0 root 0:root"]
    text = "".join(
        "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t{}\t_\n".format(i, *row.split())
        for i, row in enumerate(rows, 1)
    )
    output = command("run", "model", "--from", "conllu", input=text + "\n").stdout
    assert [row.split("\t")[7:9] for row in output.strip().split("\n")] == [
        ["det", "2:det"],
        ["nsubj", "_"],
        ["root", "0:root"],
    ]


@pytest.mark.parametrize("task", ["segment", "tag", "segtag", "parse", "pipeline"])
def test_odd_forms_survive_training_saving_and_loading(parsed, tmp_path, task):
    odd = block("# X 2 dep", "40~000 X 0 root", "_ X 2 dep")
    sentences = parsed(odd + RICH + PLAIN, "conllu")
    model = train(task, sentences, quiet=True)
    model.save(tmp_path / "model")
    results = list(load(tmp_path / "model").pipe(sentences))
    assert results == list(model.pipe(sentences))
    assert task.startswith("seg") or results[0][0].words == ["#", "40 000", "_"]


def test_blank_lines_between_blocks_are_regularised(trained, parsed, written):
    text = "\n" + PLAIN + "\n\n" + PLAIN[:-1] + "\t\n" + PLAIN.rstrip()
    blocks = written(trained("parse").pipe(parsed(text, "conllx")), "conllx").split("\n\n")
    assert [len(lines.splitlines()) for lines in blocks] == [3, 3, 3, 0]


def test_spaces_for_tabs_stop_training_and_leave_no_model(command, tmp_path):
    (tmp_path / "bad.conllu").write_text(PLAIN + PLAIN.replace("\t", " ", 9))
    done = command("train", "tag", "bad.conllu", "-o", "model")
    assert done.returncode == 1 and not (tmp_path / "model").exists()
    assert "bad.conllu, line 5: expected 10 tab-separated columns" in done.stderr


def test_missing_heads_are_reported_and_never_learned(parsed, caplog):
    partial = block("Dogs N _ _", "bark V 0 root") + block("Go V _ _")
    sentences = parsed(PLAIN + partial, "conllu")
    assert train("tag", sentences, quiet=True).info()["stages"][0]["sentences"] == 3
    parser = train("parse", sentences, quiet=True)
    assert "2 sentences with missing heads" in caplog.text
    assert parser.info()["stages"][0]["labels"] == ["nsubj", "punct", "root"]
    assert len(trees_of(parser, sentences)) == 3


def test_a_cycle_stops_training_but_not_parsing(trained, parsed):
    sentences = parsed(PLAIN + block("a N 2 dep", "b N 1 dep", "c V 0 root"), "conllu")
    with pytest.raises(InputError, match="input, line 5: the heads of words 1 and 2 form a cycle"):
        train("parse", sentences, quiet=True)
    assert len(trees_of(trained("parse"), sentences)) == 2


def test_several_roots_are_reported_and_never_predicted(parsed, caplog):
    sentences = parsed(PLAIN + block("Stop V 0 root", "look V 0 root", "! P 2 punct"), "conllx")
    assert evaluate(sentences, sentences)["las"] == 100
    trees_of(train("parse", sentences, quiet=True), sentences)
    assert "1 sentence with several roots" in caplog.text and "attached to the first" in caplog.text


@pytest.mark.parametrize("transitions", ["arc-eager", "arc-standard", "swap"])
def test_crossing_arcs_are_learned_and_restored(parsed, caplog, transitions):
    crossing = block("A D 2 det", "man N 3 nsubj", "came V 0 root", "who W 5 mark", "sang S 2 acl")
    sentences = parsed(crossing + PLAIN, "conllu")
    parser = train("parse", sentences * 20, transitions=transitions, quiet=True)
    assert ("20 sentences with crossing arcs" in caplog.text) == (transitions != "swap")
    assert trees_of(parser, sentences) == sentences


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("mix/V 1/4/CD  m/s/N box_2/N \n//SYM or/CC\n", "CC CD N SYM V"),
        ("19990203-04-005-006/m  [西山/ns  小学/n]nt  开学/v\n\n", "n ns v"),
    ],
)
@pytest.mark.parametrize("task", ["tag", "segtag"])
def test_tagged_text_gives_exactly_its_own_tags(parsed, task, text, tags):
    sentences = parsed(text, "tagged")
    assert train(task, sentences, quiet=True).info()["stages"][0]["xpos"] == tags.split()
    assert evaluate(sentences, sentences)["xpos"] == 100


def assert_valid(path, language):
    validator = Path(sysconfig.get_path("scripts"), "udvalidate")
    done = subprocess.run(
        [validator, "--lang", language, "--level", "2", path], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("corpus", ["fr_sequoia", "vi_vtb", "hu_szeged", "la_perseus"])
def test_the_parser_gives_valid_trees_in_other_languages(data, tmp_path, corpus):
    test = data / corpus / "test.conllu.gz"
    parser = train("parse", read(data / corpus / "train.conllu.gz"), preset="paper", epochs=1)
    write(parser.pipe(read(test)), tmp_path / "parsed.conllu")
    assert_valid(tmp_path / "parsed.conllu", corpus[:2])


@pytest.mark.parametrize(("name", "corpus"), [("en", "en_ewt"), ("zh", "zh_gsdsimp")])
def test_embedded_models_give_valid_conllu_from_raw_text(data, tmp_path, name, corpus):
    with gzip.open(data / corpus / "dev.conllu.gz", "rt", encoding="utf-8") as lines:
        texts = [line[9:-1] for line in lines if line.startswith("# text = ")]
    paragraphs = [" ".join(texts[i : i + 3]) for i in range(0, len(texts), 3)]
    write(load(name).pipe(paragraphs), tmp_path / "parsed.conllu")
    assert_valid(tmp_path / "parsed.conllu", name)
