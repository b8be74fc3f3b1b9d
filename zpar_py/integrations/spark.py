"""Annotates a column of a Spark DataFrame."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.types import ArrayType, IntegerType, StringType, StructField, StructType

from zpar_py.data.sentence import Sentence
from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.model.loading import load
from zpar_py.model.model import Model

__all__ = ["annotate"]

_INTEGERS = ("start", "end", "sentence", "head")
_FIELDS = ("word", "start", "end", "sentence", "upos", "xpos", "feats", "head", "label")
_SPARK_TYPE = ArrayType(
    StructType([StructField(n, IntegerType() if n in _INTEGERS else StringType()) for n in _FIELDS])
)
_WORD_TYPE = pa.struct([(n, pa.int32() if n in _INTEGERS else pa.string()) for n in _FIELDS])


def annotate(
    frame: DataFrame,
    model: Model | StrPath,
    column: str = "text",
    output: str = "words",
    **options: Any,
) -> DataFrame:
    """Add a column that holds an array of words for each text.

    Parameters
    ----------
    frame : pyspark.sql.DataFrame
    model : Model, str or path-like
        Or what `load` takes. It is broadcast once; the workers need zpar_py, but not the file.
    column, output : str
        The names of the text column and of the new one.
    **options
        Those of `Model.pipe`.

    Returns
    -------
    pyspark.sql.DataFrame
        A word has ``word``, its ``start`` and ``end`` in code points, the number of its
        ``sentence`` from 0, ``upos``, ``xpos``, ``feats``, ``head`` (from 1 within the sentence)
        and ``label``. What the model does not predict is null. Null text gives null, and blank
        text an empty array.
    """
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType):
        raise InputError(f"the frame has no string column {column!r}")
    if output in frame.columns:
        raise InputError(f"the frame already has a column {output!r}; name another with output=")
    model = model if isinstance(model, Model) else load(model)
    model.pipe([], **options)  # a wrong option fails here, and not in a worker
    shared = frame.sparkSession.sparkContext.broadcast(model)

    def annotate_batches(batches: Any) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            texts = batch.column(column).to_pylist()
            results = shared.value.pipe([text or "" for text in texts], **options)
            words = [None if text is None else _words(r) for text, r in zip(texts, results)]
            arrays = [*batch.columns, pa.array(words, pa.list_(_WORD_TYPE))]
            yield pa.RecordBatch.from_arrays(arrays, [*batch.schema.names, output])

    schema = StructType([*frame.schema.fields, StructField(output, _SPARK_TYPE)])
    return frame.mapInArrow(annotate_batches, schema)


def _words(sentences: list[Sentence]) -> list[tuple[Any, ...]]:
    words = []
    for number, s in enumerate(sentences):
        columns = (
            column or [None] * len(s) for column in (s.upos, s.xpos, s.feats, s.heads, s.labels)
        )
        for word, span, *annotation in zip(s.words, s.offsets or (), *columns):
            words.append((word, *span, number, *annotation))
    return words
