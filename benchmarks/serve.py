"""The server under load on loopback, beside a transformers pipeline behind FastAPI."""

import asyncio
import contextlib
import itertools
import socket
import sys
import time
from collections import Counter

import aiohttp
import common
import numpy as np
import psutil

import bertkit

PEER = """
import sys, fastapi, transformers, uvicorn
app, classify = fastapi.FastAPI(), transformers.pipeline("text-classification", sys.argv[1], dtype=sys.argv[2])
app.get("/health")(lambda: None)
@app.post("/predict")
async def predict(request: dict):
    return classify(request["inputs"], top_k=None)
uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[-1]), log_level="warning")
"""


@contextlib.contextmanager
def server(*command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    child = psutil.Popen([sys.executable, *map(str, command), str(port)])
    try:
        asyncio.run(wait_until_up(f"http://127.0.0.1:{port}"))
        yield f"http://127.0.0.1:{port}", child
    finally:
        child.terminate()
        child.wait()


def our_server(args):
    return server("-m", "bertkit", "serve", args.runs / args.model, "--quiet", "--port")


async def wait_until_up(url):
    async with aiohttp.ClientSession() as session:
        for _ in range(300):
            with contextlib.suppress(aiohttp.ClientError):
                return (await session.get(f"{url}/health")).close()
            await asyncio.sleep(0.2)
    raise TimeoutError(url)


async def ask(session, url, text):
    started = time.perf_counter()
    async with session.post(f"{url}/predict", json={"inputs": text}) as response:
        return response.status, await response.json(), time.perf_counter() - started


async def load(url, texts, clients):
    """Each client sends its next text when it has its answer. Returns requests/s and the latencies in ms."""
    waiting, latencies = iter(texts), []

    async def client(session):
        for text in waiting:
            status, _, seconds = await ask(session, url, text)
            assert status == 200
            latencies.append(1000 * seconds)

    async with aiohttp.ClientSession() as session:
        started = time.perf_counter()
        await asyncio.gather(*(client(session) for _ in range(clients)))
        return len(texts) / (time.perf_counter() - started), latencies


def rates(args):
    texts, model = (
        common.texts(args.data / "banking77/test.csv", 1000),
        bertkit.load(args.runs / args.model, quiet=True),
    )
    model.predict(texts[:2])
    offline = len(texts) / common.in_turns({"offline": lambda: model.predict(texts)}, 1)["offline"]
    dtype = str(common.DTYPES[common.PEER_PRECISIONS[-1]]).removeprefix("torch.")
    with our_server(args) as (ours, _), server("-c", PEER, args.runs / args.model, dtype) as (theirs, _):
        for name, url, count in (("bertkit", ours, 1000), ("pipeline", theirs, 250)):
            rate, latencies = asyncio.run(load(url, texts[:count], 32))
            p50, p99 = np.percentile(latencies, [50, 99])
            print(
                f"{name}: {rate:.1f} requests/s ({rate / offline:.0%} of offline), p50 {p50:.0f} ms, p99 {p99:.0f} ms"
            )
        extra = []
        for block in np.array_split(texts[:150], 5):
            direct = [common.in_turns({"": lambda t=text: model.predict([t])}, 1)[""] for text in block.tolist()]
            extra += list(asyncio.run(load(ours, block.tolist(), 1))[1] - 1000 * np.array(direct))
        print(f"Offline {offline:.1f} texts/s. One client waits {np.median(extra):.1f} ms more than the Python call.")


async def overload(url, child, expected, rate, seconds):
    statuses, health, memory, wrong, pending = Counter(), [], [], 0, set()

    async def one(session, text):
        nonlocal wrong
        status, answer, _ = await ask(session, url, text)
        statuses[status] += 1
        wrong += status == 200 and abs(answer[0]["score"] - expected[text]) > 0.02

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        started = time.perf_counter()
        for number, text in zip(range(int(rate * seconds)), itertools.cycle(expected)):
            await asyncio.sleep(max(started + number / rate - time.perf_counter(), 0))
            pending.add(asyncio.create_task(one(session, text)))
            if number % int(rate) == 0:
                asked = time.perf_counter()
                await (await session.get(f"{url}/health")).read()
                health.append(1000 * (time.perf_counter() - asked))
                memory.append(common.anonymous_memory(child) / 1e6)
        await asyncio.gather(*pending)
    print(f"{rate:.0f} requests/s for {seconds} s: {dict(statuses)}, {wrong} answers not their own")
    print(f"/health p50 {np.median(health):.1f} ms, worst {max(health):.0f} ms")
    print("MB in each fifth of the run:", [round(max(part)) for part in np.array_split(memory, 5)])


def soak(args):
    """At twice the rate that it can serve."""
    texts = common.texts(args.data / "banking77/test.csv", 300)
    results = bertkit.load(args.runs / args.model, quiet=True).predict(texts)
    with our_server(args) as (url, child):
        capacity, _ = asyncio.run(load(url, texts * 2, 64))
        expected = {text: result.score for text, result in zip(texts, results, strict=True)}
        asyncio.run(overload(url, child, expected, 2 * capacity, args.seconds))


if __name__ == "__main__":
    args = common.arguments(__doc__, ["rates", "soak"], seconds=600, model="banking77")
    for part in args.parts:
        globals()[part](args)
