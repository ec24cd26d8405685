import signal
import subprocess

import numpy as np
import pytest

import cwsrs
from conftest import COMMAND, CORPUS, error_of, output_of
from cwsrs.formats import Sentence, read_corpus
from cwsrs.training.features import pair_table

SENTENCES = list(read_corpus(CORPUS))
RAW = "".join("".join(sentence.words) + "\n" for sentence in SENTENCES) * 10


@pytest.mark.parametrize("preset", ["fast", "paper"])
@pytest.mark.parametrize("algorithm", ["psa", "sll", "softmax"])
@pytest.mark.parametrize("task", ["seg", "joint", "pos"])
def test_every_combination_learns_its_corpus(preset, algorithm, task):
    trained = cwsrs.train(SENTENCES * 10, preset=preset, algorithm=algorithm, task=task, epochs=20)
    scores = cwsrs.evaluate(SENTENCES, trained.segmenter)
    assert scores.f_word > 0.9
    assert scores.f_pos is None if task == "seg" else scores.f_pos > 0.85
    if task != "seg":
        tagged = trained.segmenter.tag("看 https://example.com/书")
        assert [word for word, _ in tagged] == ["看", " ", "https://example.com/", "书"]


def test_a_seed_gives_the_same_file(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        output_of("train", CORPUS, "-o", tmp_path / name, "--seed", seed, "--task", "pos")
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


def test_training_stops_at_the_desired_precision():
    history = cwsrs.train(CORPUS, preset="paper", epochs=500, precision=0.9).history
    assert history[-1].precision >= 0.9 > max(epoch.precision for epoch in history[:-1])


def test_the_best_epoch_on_the_development_set_is_kept():
    dev = [list("".join(sentence.words)) for sentence in SENTENCES]
    trained = cwsrs.train(CORPUS, dev=dev, epochs=15)
    scores = [epoch.dev.f_word for epoch in trained.history]
    assert cwsrs.evaluate(dev, trained.segmenter).f_word == max(scores) > scores[-1]


def test_a_lexicon_teaches_words_that_the_corpus_lacks(write):
    rng = np.random.default_rng(0)
    words = [
        "".join(map(chr, rng.integers(0x4E00, 0x4F00, rng.integers(2, 5)))) for _ in range(6000)
    ]
    train, test = (
        [list(rng.choice(part, 8)) for _ in range(600)] for part in (words[:5000], words[5000:])
    )
    plain, listed = (
        cwsrs.evaluate(test, cwsrs.train(train, lexicon=lexicon).segmenter).f_word
        for lexicon in ((), write("\n".join(words)))
    )
    assert plain < 0.5 < 0.95 < listed


@pytest.mark.parametrize("table", ["surnames", "entropy", "accessor_variety"])
def test_each_further_table_travels_inside_the_model(write, tmp_path, table):
    source = write("老\n欧阳\n" if table == "surnames" else RAW, table)
    cwsrs.train(CORPUS, tmp_path / "model", preset="paper", **{table: source})
    source.unlink()
    [stored] = cwsrs.Segmenter(tmp_path / "model").info()["tables"]
    assert stored["name"] == table.replace("_", " ")
    assert stored["entries"] > 1


def test_entropy_and_variety_count_a_pairs_neighbours():
    # 北京 has one neighbour on its left, and eight equally likely ones on its right.
    text = "".join(f"在北京{after}\n" for after in "一二三四五六七八")
    assert pair_table([text], "entropy")["北京"] == 1 + 0 * 6 + 3
    assert pair_table([text], "accessor variety")["北京"] == 1 + 0 * 6 + 2


def test_a_teachers_scores_teach_new_text():
    teacher = [("葡萄酒很甜", bytes([0, 0, 255, 255, 255]))] * 50
    assert cwsrs.train(CORPUS, teacher=teacher).segmenter.cut("葡萄酒很甜") == [
        "葡萄酒",
        "很",
        "甜",
    ]


def test_embeddings_of_another_dimension_and_vocabulary_are_counted(write, capsys):
    vectors = write("3 2\n北 0.1 0.2\n鲸 0.3 0.4\n</s> 0 0\n")
    trained = cwsrs.train(CORPUS, embeddings=vectors, progress=True, epochs=1)
    assert trained.segmenter.info()["dimension"] == 2
    report = capsys.readouterr().err
    assert "1 characters shared" in report
    assert "1 only in the embeddings, 1 other" in report


@pytest.mark.parametrize("task", ["joint", "pos"])
def test_tuning_adds_characters_words_and_tags(tmp_path, task):
    cwsrs.train(SENTENCES * 10, tmp_path / "first", task=task)
    new = [Sentence(["鲸鱼", "喜欢", "磷虾"], ["animal", "v", "animal"])] * 30
    tuned = cwsrs.train(new, init=tmp_path / "first").segmenter
    assert tuned.tag("鲸鱼喜欢磷虾") == list(zip(*new[0][:2], strict=True))
    assert set(cwsrs.Segmenter(tmp_path / "first").tags) < set(tuned.tags)


def test_tuning_the_bundled_model_on_untagged_text_keeps_what_it_knows():
    tuned = cwsrs.train(
        [["左", "心室", "肥厚"], ["做", "个", "彩超"]] * 10, init="bundled"
    ).segmenter
    assert tuned.cut("左心室肥厚") == ["左", "心室", "肥厚"]
    assert tuned.tag("臺灣的經濟") == cwsrs.tag("臺灣的經濟")


@pytest.mark.parametrize("option", [("--hidden", 7), ("--preset", "paper"), ("--task", "joint")])
def test_a_setting_that_contradicts_the_starting_model_is_named(seg_model, write, option):
    model = write(seg_model.read_bytes(), "model")
    assert option[0] in error_of("train", CORPUS, "--init", model, "-o", model, *option)
    assert model.read_bytes() == seg_model.read_bytes()


def test_training_that_diverges_says_so_and_saves_nothing(tmp_path):
    message = error_of(
        "train", CORPUS, "-o", tmp_path / "m", "--preset", "paper", "--learning-rate", 1e15
    )
    assert "diverged" in message
    assert not list(tmp_path.iterdir())


def test_bad_requests_fail_before_training(write, tmp_path):
    corpus = write("北京 很 大\n")
    assert "No such file" in error_of("train", corpus, "-o", tmp_path / "none" / "m")
    assert "replace an input" in error_of("train", corpus, "-o", corpus)
    assert "input.txt, line 1" in error_of("train", corpus, "-o", tmp_path / "m", "--task", "pos")
    assert "window" in error_of("train", corpus, "-o", tmp_path / "m", "--window", 4)


@pytest.mark.parametrize("earlier", [False, True])
def test_ctrl_c_keeps_the_best_model_and_any_earlier_one(tmp_path, earlier):
    model = tmp_path / "model"
    if earlier:
        model.write_bytes(b"earlier")
    command = [*COMMAND, "train", CORPUS, "-o", model, "--epochs", "100000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert cwsrs.Segmenter(tmp_path / "model.interrupted" if earlier else model).cut("北京")
    assert (model.read_bytes() == b"earlier") == earlier
