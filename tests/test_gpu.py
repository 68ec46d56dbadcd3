"""The CUDA path against the CPU's. Without a GPU, only the logic that needs none is tested."""

import numpy as np
import pytest
import samples
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import bertkit
from bertkit.network import replay
from bertkit.network.encoder import Encoder, EncoderConfig
from bertkit.network.layers import initialize
from bertkit.network.layouts import Packed
from bertkit.tasks import TASKS

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def test_the_worked_example_of_filling_up():
    assert replay.fill_up([200, 90]) == ((384, 8, 256), [200, 90, 94, 0, 0, 0, 0, 0])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 512), min_size=1, max_size=70))
def test_filler_covers_every_piece_and_wastes_little(lengths):
    shape, filled = replay.fill_up(lengths)
    assert filled[: len(lengths)] == lengths
    assert (sum(filled), len(filled)) == (shape.pieces, shape.windows) and max(filled) <= shape.longest
    assert shape.pieces <= max(sum(lengths) * 9 / 8, sum(lengths) + 127)


@needs_gpu
@pytest.mark.parametrize("passes", [1, 2])
def test_replayed_steps_have_the_values_and_gradients_of_plain_ones(passes):
    torch.manual_seed(0)
    encoder = Encoder(EncoderConfig(50, 128, 3, 2, 256, dropout=0))
    initialize(encoder, 0.05)
    weights, rng = list(encoder.cuda().blocks.parameters()), np.random.default_rng(0)
    replayed = replay.Replayed(encoder, 0, 3, 4096)
    for step in range(12):
        layouts = [Packed(rng.integers(20, 30, 6 + step % 2 * 12).tolist(), "cuda") for _ in range(passes)]
        inputs = [torch.randn(2, sum(layout.lengths), 128, device="cuda").bfloat16() for layout in layouts]
        results = []
        for run in (replayed, encoder.run):
            encoder.zero_grad()
            for layout, (states, direction) in zip(layouts, inputs, strict=True):
                states = states.clone().requires_grad_()
                (output := run(states, layout)).backward(direction)
            results.append([output.float(), states.grad.float(), torch.cat([w.grad.flatten() for w in weights])])
        for ours, plain in zip(*results, strict=True):
            assert (ours - plain).norm() < 0.01 * plain.norm()
    assert len(replayed._graphs) >= 2


@needs_gpu
def test_each_replay_draws_new_dropout_from_the_seed():
    encoder = Encoder(EncoderConfig(50, 128, 1, 2, 256))
    initialize(encoder, 0.05)
    replayed, states = replay.Replayed(encoder.cuda(), 0, 1, 4096), torch.randn(40, 128, device="cuda").bfloat16()
    outputs = []
    for seed in (0, 0, 0, 1, 2, 1):
        torch.manual_seed(seed)
        outputs.append(replayed(states, Packed([10, 30], "cuda")).detach().clone())
    assert replayed._graphs and torch.equal(outputs[3], outputs[5]) and not torch.equal(outputs[3], outputs[4])


@needs_gpu
@pytest.mark.parametrize("task", TASKS)
def test_every_task_learns_on_a_gpu_and_the_model_means_the_same_on_a_cpu(task):
    rows = samples.rows(task)
    model = bertkit.train(rows, model=samples.TINY, epochs=10, device="cuda")
    assert model.summary.metrics[TASKS[task].main_metric] > 0.8
    logits = {}
    for device, precision in (("cpu", "fp32"), ("cuda", "fp32"), ("cuda", "bf16")):
        loaded = bertkit.load(model.checkpoint.folder, device=device, precision=precision)
        scored = loaded.predictor.score(loaded.read_labelled(rows, {}).examples)
        logits[device, precision] = np.concatenate([own.ravel() for row in scored for own in row.logits])
    expected = logits["cpu", "fp32"]
    assert np.linalg.norm(logits["cuda", "fp32"] - expected) < 1e-4 * np.linalg.norm(expected)
    assert np.linalg.norm(logits["cuda", "bf16"] - expected) < 3e-2 * np.linalg.norm(expected)


def test_running_out_of_gpu_memory_is_one_message(cli, monkeypatch):
    def run_out(*arguments, **options):
        raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")

    monkeypatch.setattr(Encoder, "run", run_out)
    run = cli("fill", samples.TINY, "--text", "A [MASK].")
    assert run.status == 2 and run.err.count("\n") == 1 and "--device cpu" in run.err
