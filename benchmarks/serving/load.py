"""Workers with no think time. A plain connection each, so that the load costs the shared cores little."""

import http.client
import json
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pipeline.text.template import Phrases


class Connection:
    def __init__(self, port: int, headers: dict[str, str]) -> None:
        self.http = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
        self.headers = {"Content-Type": "application/json"} | headers

    def request(self, method: str, path: str, body: object = None) -> bytes:
        self.http.request(method, path, None if body is None else json.dumps(body).encode(), self.headers)
        reply = self.http.getresponse()
        content = reply.read()
        if reply.status >= 300:
            raise RuntimeError(f"{method} {path}: {reply.status} {content[:300].decode(errors='replace')}")
        return content

    def post(self, path: str, body: object = None) -> dict:
        return json.loads(self.request("POST", path, body))


@dataclass(frozen=True)
class Load:
    seconds: float
    waits: list[list[float]]  # each worker's

    @property
    def rate(self) -> float:
        return sum(map(len, self.waits)) / self.seconds

    def wait(self, share: float = 0.5) -> float:
        """In milliseconds."""
        ordered = sorted(wait for waits in self.waits for wait in waits)
        return 1000 * ordered[min(int(share * len(ordered)), len(ordered) - 1)]

    def __str__(self) -> str:
        return f"{self.rate:.0f} a second; median {self.wait():.1f} ms, slowest {self.wait(1):.0f} ms"


def submit_until(port: int, tokens: list[str], texts: Iterator[Phrases], is_over: Callable[[], bool]) -> Load:
    def work(token: str) -> list[float]:
        connection, waits = Connection(port, {"Authorization": f"Token {token}"}), []
        held = connection.post("/api/v1/campaigns/default/claim")["assignments"]
        while held and not is_over():
            body, start = next(texts)._asdict(), time.perf_counter()
            held = connection.post(f"/api/v1/assignments/{held[0]['id']}/submit", body)["assignments"]
            waits.append(time.perf_counter() - start)
        return waits

    start = time.perf_counter()
    with ThreadPoolExecutor(len(tokens)) as pool:
        waits = list(pool.map(work, tokens))
    return Load(time.perf_counter() - start, waits)


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def median_ms(action: Callable[[], object], times: int = 7) -> float:
    def timed() -> float:
        start = time.perf_counter()
        action()
        return 1000 * (time.perf_counter() - start)

    return statistics.median(timed() for _ in range(times))
