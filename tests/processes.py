"""Run commands as real processes, to stop them the way that the world does."""

import os
import socket
import subprocess
import sys
import time

import safetensors.torch
import torch

ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"} | ({"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def start(*arguments, processes=1, **options):
    launcher = [
        "torch.distributed.run",
        "--nproc-per-node",
        processes,
        "--master-addr",
        "127.0.0.1",
        "--master-port",
        free_port(),
        "-m",
    ]
    command = [sys.executable, "-m", *(launcher if processes > 1 else []), "bertkit", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        list(map(str, command)), text=True, encoding="utf-8", **{"env": ENVIRONMENT} | pipes | options
    )


def finish(*arguments, **options):
    process = start(*arguments, **options)
    out, err = process.communicate(timeout=240)
    assert process.returncode == 0, err
    return out, err


def wait_for(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline, process.communicate()
        time.sleep(0.003)


def largest_difference(first, second):
    one, other = (safetensors.torch.load_file(folder / "model.safetensors") for folder in (first, second))
    assert one.keys() == other.keys()
    return max(torch.dist(one[name], other[name], torch.inf).item() for name in one)
