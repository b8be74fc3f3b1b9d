"""How the recipe of `zh` labels companies, with invented word lists."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from zpar_py import Sentence

LISTS = {
    "cedict": [
        "雲舟 云舟 [Yun2 zhou1] /Yunzhou, a maker of boats/",
        "青梅 青梅 [Qing1 mei2] /Qingmei (brand)/",
        "青梅 青梅 [qing1 mei2] /green plum/",
        "天好 天好 [Tian1 hao3] /Tianhao (brand)/",
        "何遠 何远 [He2 Yuan3] /He Yuan (1900-1980), founder of a company/",
    ],
    "dict.txt": ["青梅 30 nz", "赵大叔 9 nr", "天 9000 n", "好 9000 a"],
    "brands": ["赵大叔"],
    "companies": ["岚泊", "青梅"],
}


@pytest.fixture
def companies(monkeypatch):
    def lines(name):
        return next((found for part, found in LISTS.items() if part in name), [])

    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "recipes")
    lists = import_module("chinese_words").WordLists(SimpleNamespace(lines=lines))
    return import_module("chinese_companies").Companies(lists)


def about(name, upos, entities):
    heads, labels = [2, 0], ["nsubj", "root"]
    return Sentence([name, "来"], [upos, "VERB"], heads=heads, labels=labels, entities=entities)


@pytest.mark.parametrize(
    ("name", "upos", "before", "after"),
    [
        ("云舟", "NOUN", None, "ORG"),
        ("雲舟", "PROPN", "PER", "ORG"),
        ("青梅", "PROPN", None, "ORG"),
        ("青梅", "PROPN", "PER", "PER"),
        ("青梅", "NOUN", None, None),
        ("天好", "PROPN", None, None),
        ("何远", "PROPN", None, None),
        ("赵大叔", "PROPN", None, None),
    ],
)
def test_only_a_sure_name_overrules_the_teacher(companies, name, upos, before, after):
    found = companies.labelled(about(name, upos, [(before, 0, 1)] if before else []))
    assert found.entities == ([(after, 0, 1)] if after else [])


def test_copies_have_other_names_in_the_same_tree(companies):
    sentence = Sentence(
        ["东河", "公司", "雇", "何远"],
        ["PROPN", "NOUN", "VERB", "PROPN"],
        heads=[2, 3, 0, 3],
        labels=["nmod", "nsubj", "root", "obj"],
        text="东河公司雇何远",
        entities=[("ORG", 0, 2), ("PER", 3, 4)],
    )
    copies = list(companies.copies(sentence))
    assert sorted(c.text for c in copies) == ["云舟雇何远", "岚泊雇何远", "青梅雇何远"]
    for copy in copies:
        assert (copy.heads, copy.labels[0], copy.upos[0]) == ([2, 0, 2], "nsubj", "PROPN")
        assert copy.entities == [("ORG", 0, 1), ("PER", 2, 3)]
