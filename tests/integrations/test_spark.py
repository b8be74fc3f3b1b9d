"""The Spark integration, on a real local session."""

import os
import sys

import pytest
import toy

from zpar_py import InputError

sql = pytest.importorskip("pyspark.sql")
spark_integration = pytest.importorskip("zpar_py.integrations.spark")


@pytest.fixture(scope="module", params=["classic", "connect"])
def spark(request, tmp_path_factory):
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    builder = sql.SparkSession.Builder().config("spark.ui.enabled", "false")
    if request.param == "connect":
        pytest.importorskip("grpc_status")
    builder = (builder.remote if request.param == "connect" else builder.master)("local[2]")
    builder = builder.config("spark.sql.execution.arrow.maxRecordsPerBatch", 7)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("spark"))  # or workers would import the source tree
        session = builder.getOrCreate()
    yield session
    session.stop()


def test_two_workers_give_the_results_of_one_process(spark, trained):
    model = trained("pipeline").with_dictionary({"𠮷": "NOUN"})
    texts = [None, "", " ", "the 𠮷 sees a dog. a cat likes the boat."]
    texts += [sentence.text for sentence in toy.grammatical(40, seed=1)]
    frame = spark.createDataFrame(list(enumerate(texts)), "id int, text string").repartition(4)
    rows = sorted(spark_integration.annotate(frame, model).collect(), key=lambda row: row.id)
    assert [row.words for row in rows[:3]] == [None, [], []]
    for row, sentences in zip(rows[3:], model.pipe(texts[3:]), strict=True):
        assert [(w.sentence, w.word, (w.start, w.end), w.upos, w.head) for w in row.words] == [
            (number, *word)
            for number, s in enumerate(sentences)
            for word in zip(s.words, s.offsets, s.upos, s.heads)
        ]
    assert rows[3].words[-1].sentence == 1 and rows[3].words[0].entity is None
    assert [w.feats for w in rows[3].words] == [feats for s in model(texts[3]) for feats in s.feats]


def test_lemmas_and_entities_come_too(spark, trained):
    frame = spark.createDataFrame([("He sees two cats",)], "text string")
    (row,) = spark_integration.annotate(frame, "en").collect()
    assert [word.lemma for word in row.words] == ["he", "see", "two", "cat"]
    (row,) = spark_integration.annotate(frame, trained("entities")).collect()
    assert [w.entity for w in row.words] == trained("entities")(row.text)[0].to_dict()["entities"]


def test_a_wrong_column_is_refused_at_once(spark, trained):
    with pytest.raises(InputError, match="no string column 'id'"):
        spark_integration.annotate(spark.range(1), trained("tag"), "id")
