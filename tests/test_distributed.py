"""Two real processes on loopback."""

import json

import psutil
import pytest
import samples
from processes import finish, largest_difference, start, wait_for

import bertkit


def test_two_processes_pretrain_as_one_does_and_survive_a_dead_worker(without_dropout, tmp_path):
    options = {
        "model": without_dropout,
        "steps": 30,
        "batch_size": 7,
        "max_length": 32,
        "lr": 2e-5,
        "precision": "fp32",
    }
    alone = bertkit.pretrain(samples.REVIEWS, tmp_path / "one", **options).summary
    command = ["pretrain", samples.REVIEWS, "--out", tmp_path / "two", "--json", "--save-every", 0.2]
    command += [part for name, value in options.items() for part in (f"--{name.replace('_', '-')}", value)]
    process = start(*command, processes=2)
    wait_for((tmp_path / "two.unfinished" / "state.safetensors").exists, process)
    psutil.Process(process.pid).children()[-1].kill()
    process.communicate(timeout=60)
    assert process.returncode != 0 and not (tmp_path / "two").exists()
    out, err = finish(*command, "--resume", processes=2)
    assert "Resuming after step" in err
    assert json.loads(out)["after"] == pytest.approx(alone.after, abs=1e-4)
    assert largest_difference(tmp_path / "one", tmp_path / "two") < 1e-4


def test_two_processes_weigh_uneven_word_counts_as_one_does(without_dropout, tmp_path):
    (tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, samples.rows("tag", 61))))
    options = {"model": without_dropout, "layers": 1, "epochs": 2, "precision": "fp32"}
    alone = bertkit.train(tmp_path / "data.jsonl", **options).summary
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    out, _ = finish("train", tmp_path / "data.jsonl", "--out", tmp_path / "two", "--json", *flags, processes=2)
    assert json.loads(out)["history"][-1] == pytest.approx(alone.history[-1], abs=1e-4)


def test_two_processes_predict_every_row_once_and_in_order(trained, tmp_path):
    rows = samples.rows("classify", 31)
    rows[4]["text"] = ""
    data, model = samples.write_csv(tmp_path / "data.csv", rows), trained("classify")
    out, _ = finish("predict", model.checkpoint.folder, data, "--json", "--out", tmp_path / "out.csv", processes=2)
    expected = [result.label for result in model.predict(data)]
    assert [json.loads(line)["label"] for line in out.splitlines()] == expected
    assert [row["predicted_label"] or None for row in samples.read_csv(tmp_path / "out.csv")] == expected
