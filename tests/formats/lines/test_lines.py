"""The text, words and tagged formats."""

import pytest

from zpar_py.data.sentence import Sentence
from zpar_py.data.text.tokens import WHITESPACE
from zpar_py.errors import InputError


@pytest.mark.parametrize("format", ["text", "words", "tagged", "jsonl"])
def test_blank_lines_are_empty_sentences(parsed, format):
    found = [(sentence.words, sentence._source.line) for sentence in parsed("\n \n", format)]
    assert found == [([], 1), ([], 2)]


def test_text_comes_back_untouched(parsed, written):
    content = "\u3000雪  很大 \n\n\tcold\n"
    assert written(parsed(content, "text"), "text") == content


def test_sentences_that_tile_a_line_give_it_back(written):
    result = [Sentence(["走。"], text=" 走。"), Sentence(["好"], text="好 ", start=3)]
    assert written([result], "text") == " 走。好 \n"


def test_text_with_a_line_break_is_written_on_one_line(written):
    assert written([Sentence([], text="a\nb 走\n好")], "text") == "a b 走好\n"


@pytest.mark.parametrize("space", sorted(set(WHITESPACE) - set("\r\n")))
def test_words_split_at_white_space_only(parsed, space):
    plain, control = parsed(f"a{space}b\u200b\na\x1f{space}b\n", "words")
    assert (plain.words, control.words) == (["a", "b\u200b"], ["a\x1f", "b"])


def test_each_result_is_one_line(written):
    results = [[Sentence(["a", "b"]), Sentence(["c"])], [], Sentence([]), Sentence(["d"])]
    assert written(results, "words") == "a b c\n\n\nd\n"


@pytest.mark.parametrize("format", ["words", "tagged"])
@pytest.mark.parametrize("word", ["a\tb", "a\u3000b", ""])
def test_word_with_other_whitespace_than_a_space_is_refused(written, format, word):
    with pytest.raises(InputError, match=f"the {format} format cannot hold"):
        written([Sentence(["a", word], xpos=["X", "X"])], format)


def test_a_space_in_a_word_is_written_as_an_underscore(written):
    sentences = [Sentence(["Hà Nội", "7\xa0000"], xpos=["N", "M"])]
    assert written(sentences, "words") == "Hà_Nội 7_000\n"
    assert written(sentences, "tagged") == "Hà_Nội/N 7_000/M\n"


@pytest.mark.parametrize("format", ["words", "tagged", "conllu", "zpar-dep", "tree"])
def test_raw_text_is_not_silently_dropped(parsed, written, format):
    with pytest.raises(InputError, match=r"input, line 2: .* needs words"):
        written(parsed("\n下雪\n", "text"), format)


def test_token_splits_at_its_last_separator(parsed):
    [sentence] = parsed("2/3/CD  //SYM my_file/NN ./. \n", "tagged")
    assert sentence == Sentence(["2/3", "/", "my_file", "."], xpos=["CD", "SYM", "NN", "."])


def test_later_line_settles_an_ambiguous_separator(parsed):
    first, _, _ = parsed("either/or_CC\n\nyes_UH\n", "tagged")
    assert (first.words, first.xpos) == (["either/or"], ["CC"])


def test_slash_wins_when_nothing_settles_it(parsed):
    assert parsed("my_file/NN\n", "tagged")[0].words == ["my_file"]


@pytest.mark.parametrize("content", ["茶/n 凉/a\n\n", "茶_NN 1/2_CD\n"])
def test_separator_is_written_as_it_was_read(parsed, written, content):
    assert written(parsed(content, "tagged"), "tagged") == content


@pytest.mark.parametrize("token", ["tea", "tea/", "/NN", "tea_NN"])
def test_token_without_word_or_tag_is_named(parsed, token):
    with pytest.raises(InputError, match=f"input, line 2: expected word/TAG, found '{token}'"):
        parsed(f"hot/JJ\nhot/JJ {token}\n", "tagged")


@pytest.mark.parametrize(
    "line",
    [
        "20410203-02-004-001/m  [东湖/ns  图书馆/n]nt  在/p  [东湖/ns  路/n]ns  ",
        "[东湖/ns 图书馆/n]/nt 在/p [东湖/ns 路/n]/ns",
        "[[东湖/ns 图书馆/n]nt 在/p [东湖/ns 路/n]ns]l",
    ],
)
def test_peoples_daily_ids_and_groups_are_not_words(parsed, line):
    [sentence] = parsed(line, "tagged")
    assert sentence.words == ["东湖", "图书馆", "在", "东湖", "路"]
    assert sentence.xpos == ["ns", "n", "p", "ns", "n"]


def test_ordinary_brackets_are_words(parsed):
    [sentence] = parsed("[/( [sic/FW a[0]/NN [1]/CD ]/) is/S[dcl]\n", "tagged")
    assert sentence.words == ["[", "[sic", "a[0]", "[1]", "]", "is"]
    assert sentence.xpos[-1] == "S[dcl]"


def test_tagged_output_needs_tags(written):
    with pytest.raises(InputError, match="needs tags"):
        written([Sentence(["a"])], "tagged")


def test_tag_with_the_separator_is_refused(written):
    with pytest.raises(InputError, match="cannot hold 'a/N/N'"):
        written([Sentence(["a"], xpos=["N/N"])], "tagged")


def test_column_of_the_wrong_length_is_refused(written):
    with pytest.raises(InputError, match="1 xpos for 2 words"):
        written([Sentence(["a", "b"], xpos=["X"])], "tagged")
