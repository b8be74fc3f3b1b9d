"""The word lists of `zh`, and the lexicon that they make together."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from workshop import Workshop

JIEBA = "jieba:jieba/dict.txt"
MIN_FREQUENCY = 4  # in jieba's list, whose rarer entries are mostly phrases, and two thirds of it
WHOLE_TAG, WHOLE_FREQUENCY = "whole", 500  # how the lexicon marks a word that is never cut
LONGEST_COMPOUND = 16
_HAN_WORD = re.compile("[\u4e00-\u9fff]{1,6}")


class WordLists:
    def __init__(self, shop: Workshop) -> None:
        def words(name: str) -> set[str]:
            lines = shop.lines(f"zh_wordlists/{name}.gz")
            return set(filter(_HAN_WORD.fullmatch, (line.partition("\t")[0] for line in lines)))

        self.jieba = {w: (int(n), tag) for w, n, tag in map(str.split, shop.lines(JIEBA))}
        self.glosses: dict[str, str] = {}  # of CC-CEDICT
        scripts: dict[str, str] = {}
        for line in shop.lines("zh_wordlists/cedict.txt.gz"):
            if line and not line.startswith("#"):
                traditional, simplified, gloss = line.split(" ", 2)
                scripts.update(zip(traditional, simplified))
                self.glosses[simplified] = self.glosses.get(simplified, "") + gloss
        self._to_simplified = {ord(a): b for a, b in scripts.items() if a not in self.glosses}
        self.brands, self.places = words("brands.txt"), words("places.txt")
        self.registered = words("companies.txt")  # short names, many of them also plain words
        self.idioms = words("thuocl/chengyu.tsv") | self.glossed(r"\(idiom")
        self.nouns = {
            w for w, (_, tag) in self.jieba.items() if tag[0] == "n" and w in self.glosses
        }
        # The pinyin of a name has a capital, and that of a person's name has another.
        self.names, self.simple_names = (
            self.glossed(r"\[[A-Z]"),
            self.glossed(r"^\[[A-Z][a-z\d: ]+]"),
        )
        # Those that have an entry as a name, and as a plain word. Some have both.
        self.proper, self.plain = self.glossed(r"(^|/)\[[A-Z]"), self.glossed(r"(^|/)\[[a-z]")

    def glossed(self, pattern: str) -> set[str]:
        return {word for word, gloss in self.glosses.items() if re.search(pattern, gloss)}

    def senses(self, word: str) -> list[str]:
        return [sense for sense in self.glosses[word].split("/") if sense and sense[0] != "["]

    def simplified(self, word: str) -> str:
        return word.translate(self._to_simplified)

    def compounds(self) -> list[str]:
        """CC-CEDICT's words, for `cut`. Its longer entries are mostly phrases, but for idioms."""
        words = (word for word in self.glosses if len(word) <= LONGEST_COMPOUND)
        return sorted(word for word in words if not self._is_phrase(word))

    def _is_phrase(self, word: str) -> bool:
        return (self.is_two_words(word) or len(word) > 4) and "idiom" not in self.glosses[word]

    def is_two_words(self, word: str) -> bool:
        return len(word) == 4 and {word[:2], word[2:]} <= self.glosses.keys()

    def lexicon(self, whole_words: Collection[str], companies: Collection[str]) -> Iterator[str]:
        """In jieba's layout."""
        entries = dict.fromkeys(self.places, (1, "ns"))
        entries |= dict.fromkeys(filter(_HAN_WORD.fullmatch, self.glosses), (1, "x"))
        entries |= {w: e for w, e in self.jieba.items() if e[0] >= MIN_FREQUENCY or w in entries}
        entries |= dict.fromkeys(whole_words, (WHOLE_FREQUENCY, WHOLE_TAG))
        entries |= {word: (entries.get(word, (1,))[0], "company") for word in companies}
        return (f"{word} {frequency} {tag}" for word, (frequency, tag) in sorted(entries.items()))
