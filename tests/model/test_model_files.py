"""Saving, loading, and every way in which a model file can be wrong."""

import json
import shutil
import zipfile

import forged_models
import numpy as np
import pytest
import saved_models
import toy
from hypothesis import given
from hypothesis import strategies as st

from zpar_py import ModelError, evaluate, load
from zpar_py.model.files import modelfile
from zpar_py.tasks import registry

RELEASED = saved_models.FOLDER
NAMES = sorted(path.stem for path in RELEASED.glob("*.zpar"))
SPARSE = [name for name in NAMES if name != "v1-neural"]
VERSION_1 = [name for name in SPARSE if name.startswith("v1")]
TASKS = list(toy.METRICS)
VERSION_3 = ["v3-pipeline", "v3-unpacked"]  # with both encoders, clusters and statistics


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.zpar"


@pytest.mark.parametrize("task", TASKS)
def test_a_loaded_model_is_the_saved_one(trained, path, task):
    trained(task).save(path)
    content, loaded = path.read_bytes(), load(path)
    assert list(loaded.pipe(toy.sample(task))) == list(trained(task).pipe(toy.sample(task)))
    loaded.save(path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("backend", ["cython", "numpy"])
@pytest.mark.parametrize("name", [*VERSION_1, "v2-pipeline", "v2-entities"])
def test_models_of_every_format_version_still_work(name, backend):
    assert toy.score(load(RELEASED / f"{name}.zpar", backend=backend)) == 100


def test_every_task_and_every_stage_has_a_saved_model():
    headers = [modelfile.read(RELEASED / f"{name}.zpar")[0] for name in NAMES]
    assert {header["task"] for header in headers} == set(registry.RECIPES)
    assert {s["task"] for header in headers for s in header["stages"]} == set(registry.TASKS)


@pytest.mark.parametrize("name", NAMES)
def test_a_saved_model_gives_its_old_results_also_when_saved_again(name, tmp_path):
    if name not in SPARSE:
        pytest.importorskip("torch")
    old, new = RELEASED / f"{name}.zpar", tmp_path / f"{name}.zpar"
    saved_models.opened(old).save(new)
    for model in (saved_models.opened(old), saved_models.opened(new)):
        assert saved_models.results_of(model, name) == saved_models.expected_of(old)


@pytest.mark.parametrize("backend", ["cython", "numpy"])
@pytest.mark.parametrize("name", VERSION_3)
def test_a_saved_network_still_gives_the_same_scores(name, backend):
    (sentence,) = load(RELEASED / f"{name}.zpar", backend=backend)(
        "这年轻鸭子喜欢那个年轻轮船！", nbest=2
    )
    assert [own.score for own in sentence.nbest] == [314.03125, 261.375]


def test_a_saved_pipeline_with_every_stage_still_works():
    gold = toy.inflected(10, seed=5)
    scores = evaluate(gold, load(RELEASED / "v2-treebank.zpar").pipe(s.text for s in gold))
    assert scores["mlas"] == scores["blex"] == 100


@pytest.mark.parametrize("name", VERSION_1)
def test_saving_an_old_model_again_keeps_every_weight(path, name):
    _, weights = modelfile.read(RELEASED / f"{name}.zpar")
    load(RELEASED / f"{name}.zpar").save(path)
    for stage, expected in zip(load(path)._stages, weights, strict=True):
        assert all(map(np.array_equal, stage.weights, expected))


def test_a_loaded_model_outlives_a_copy_over_its_file(path):
    load("en").save(path)  # as a small file could be read whole by chance
    model = load(path)
    shutil.copyfile(RELEASED / "v1-tag.zpar", path)
    assert model("She saw the ducks.")[0].lemmas == ["she", "see", "the", "duck", "."]


def test_a_dictionary_may_have_the_word_that_stands_for_an_array(trained, path):
    trained("tag").with_dictionary({"$array": "NN"}).save(path)
    assert load(path)(["$array"])[0].xpos == ["NN"]


def test_a_model_that_another_program_zipped_again_still_opens(path):
    with (
        zipfile.ZipFile(RELEASED / "v2-pipeline.zpar") as old,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name))
    assert toy.score(load(path)) == 100


def test_the_file_is_an_npz_archive_without_pickles(trained, path):
    trained("tag").save(path)
    with np.load(path, allow_pickle=False) as arrays:
        assert {array.dtype for array in arrays.values()} == {np.dtype(np.uint8)}
        assert json.loads(arrays["header"].tobytes())["version"] == 4


def test_a_missing_file_or_a_folder_is_named(path):
    with pytest.raises(ModelError, match=r"model\.zpar: cannot read the model"):
        load(path)
    with pytest.raises(ModelError, match="cannot read the model"):
        load(path.parent)


def test_foreign_files_are_refused(path):
    for content in [b"", b"some text\n", b"\x80\x04N."]:
        path.write_bytes(content)
        with pytest.raises(ModelError, match="not a zpar_py model"):
            load(path)
    with zipfile.ZipFile(path, "w") as other:
        other.writestr("other.npy", "")
    with pytest.raises(ModelError, match="not a zpar_py model"):
        load(path)


def test_a_newer_file_asks_for_an_upgrade(path):
    header, weights = modelfile.read(RELEASED / "v1-tag.zpar")
    forged_models.write(path, header | {"version": 99}, weights)
    with pytest.raises(ModelError, match=r"format version 99.*Upgrade"):
        load(path)


@pytest.mark.parametrize("name", ["v1-segment", "v2-entities"])
def test_a_file_cut_anywhere_is_refused(path, name):
    content = (RELEASED / f"{name}.zpar").read_bytes()
    for size in range(4, len(content), 37):
        path.write_bytes(content[:size])
        with pytest.raises(ModelError, match="truncated or damaged"):
            load(path)


@pytest.mark.parametrize("name", ["v1-segment", "v2-entities"])
@pytest.mark.slow
def test_a_flipped_bit_is_refused_or_harmless(path, name):
    content = (RELEASED / f"{name}.zpar").read_bytes()
    whole = load(RELEASED / f"{name}.zpar")._stages[0].weights
    for place in range(0, len(content), 13):
        path.write_bytes(content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :])
        try:
            weights = load(path)._stages[0].weights
        except ModelError:
            continue
        assert all(map(np.array_equal, weights, whole))


@pytest.mark.parametrize(
    ("array", "change"),
    [
        ("keys", lambda keys: keys[1:]),
        ("keys", lambda keys: keys[::-1]),
        ("sizes", lambda sizes: sizes + 1),
        ("sizes", lambda sizes: np.int32([-1, sizes[0] + sizes[1] + 1, *sizes[2:]])),
        ("actions", lambda actions: actions + 1000),
        ("actions", lambda actions: -actions),
        ("values", lambda values: values | 2**30),
    ],
)
def test_weights_that_compiled_code_could_not_trust_are_refused(path, array, change):
    header, (weights,) = modelfile.read(RELEASED / "v1-parse.zpar")
    forged_models.write(
        path, header, [weights._replace(**{array: change(getattr(weights, array))})]
    )
    with pytest.raises(ModelError, match="damaged"):
        load(path)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        *((name, "stages") for name in SPARSE if name != "v2-custom"),
        *(("v3-pipeline", key) for key in ("stages", "encoders", "statistics")),
    ],
)
@given(choices=st.data())
@pytest.mark.slow
def test_a_header_with_any_value_replaced_is_refused_or_works(path, name, key, choices):
    header, weights = modelfile.read(RELEASED / f"{name}.zpar")
    holder = header
    while isinstance(holder[key], dict | list) and holder[key] and choices.draw(st.integers(0, 7)):
        holder = holder[key]
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = choices.draw(st.sampled_from(keys))
    values = [None, -1, 0, 1, 2**40, 0.5, "", "x", [], [[]], {}]
    if isinstance(array := holder[key], np.ndarray):
        values += [array[1:], array[::-1], array[None], ~array, array + 99, array.astype("f4")]
    holder[key] = choices.draw(st.sampled_from(values))
    forged_models.write(path, header, weights)
    try:
        model = load(path)
    except ModelError:
        return
    assert model(saved_models.inputs_for(model, name)[0])[0].words and model.info()


def test_a_model_is_whatever_list_of_stages_it_has(path):
    header, weights = modelfile.read(RELEASED / "v1-pipeline.zpar")
    forged_models.write(path, header | {"stages": header["stages"][:3]}, weights[:3])
    (sentence,) = load(path)("the cat sees a dog.")
    assert sentence.upos[1] == "NOUN" and sentence.heads is None
