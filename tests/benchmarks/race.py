"""Interleaved timing, peak memory and agreement of one case's entrants."""

import gc
import os
import statistics
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import psutil

BY_CPU = os.environ.get("CLOCK") == "cpu"
now = time.process_time if BY_CPU else time.perf_counter
ROUNDS, SECONDS_A_ROUND, SLOW = 5, 0.1, 6
AGREES = 4  # digits: an entrant with fewer is not counted as the fastest peer


@dataclass
class Entrant:
    """`run` does the work and returns numbers to compare. `clock(calls)` gives the seconds a call, if it keeps time."""

    name: str
    run: Callable
    clock: Callable | None = None
    pid: int | None = None

    def seconds(self, calls):
        if self.clock:
            return self.clock(calls)
        start = now()
        for _ in range(calls):
            self.run()
        return (now() - start) / calls

    def measured(self):
        """The answer, the seconds and the most extra memory of one call."""
        gc.collect()
        process, done = psutil.Process(self.pid), threading.Event()
        sizes = [process.memory_info().rss]

        def watch():
            while not done.wait(0.001):
                sizes.append(process.memory_info().rss)

        clock = (lambda: sum(process.cpu_times()[:2])) if BY_CPU and self.pid else now
        watcher, start = threading.Thread(target=watch), clock()
        watcher.start()
        try:
            answer = self.run()
        finally:
            done.set()
            watcher.join()
        return np.asarray(answer, dtype=float).ravel(), clock() - start, max(sizes) - sizes[0]


def race(entrants):
    """The first entrant is the product. A peer may return only the first of its numbers, such as no standard errors."""
    entrants = [entrant for entrant in entrants if entrant]
    answers, firsts, memories = zip(*(entrant.measured() for entrant in entrants), strict=True)
    times = [[first] if first > SLOW else [] for first in firsts]  # one that takes seconds is timed once
    quick = [(entrant, calls(entrant), kept) for entrant, kept in zip(entrants, times, strict=True) if not kept]
    for _ in range(ROUNDS):
        for entrant, count, kept in quick:
            time.sleep(0.15)  # the last entrant's BLAS threads spin for a while after it returns
            kept.append(entrant.seconds(count))
    medians = [statistics.median(kept) for kept in times]
    digits = [agreement(answer, answers[0]) for answer in answers]
    for entrant, median, memory, agreed in zip(entrants, medians, memories, digits, strict=True):
        figures = (
            f"{median * 1e3:12.3f} ms {median / medians[0]:9.1f}x {memory / 1e6:8.0f} MB {agreed:6.1f} digits agree"
        )
        print(f"  {entrant.name:<30}{figures}", flush=True)
    seconds = {entrant.name: median for entrant, median in zip(entrants, medians, strict=True)}
    agreeing = [entrant.name for entrant, agreed in zip(entrants, digits, strict=True) if agreed >= AGREES]
    if peers := [name for name in agreeing if not name.startswith("leastwise")]:
        print(f"  {min(map(seconds.get, peers)) / medians[0]:.1f} times as fast as the fastest peer that agrees")
    if formulas := [seconds[name] for name in peers if "formula" in name]:
        print(f"  {min(formulas) / medians[0]:.1f} times, formula against formula")
    if "leastwise, arrays" in seconds and (arrays := [seconds[name] for name in peers if "formula" not in name]):
        print(f"  {min(arrays) / seconds['leastwise, arrays']:.1f} times, arrays against arrays")


def calls(entrant):
    return max(1, int(SECONDS_A_ROUND / max(entrant.seconds(1), 1e-4)))


def agreement(answer, ours):
    if len(answer) > len(ours) or not np.isfinite(answer).all():
        return 0
    ours = ours[: len(answer)]
    error = np.abs(answer - ours) / np.maximum(np.abs(ours), np.median(np.abs(ours)))
    return max(0, -np.log10(max(error.max(), 1e-16)))
