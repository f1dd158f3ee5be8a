"""What the benchmarks share: timing a whole process, making workloads, and printing tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).resolve().parent / "peers"


@dataclass(frozen=True)
class Job:
    command: Sequence[str | Path]
    stdin: Path = Path(os.devnull)


@dataclass(frozen=True)
class Timing:
    seconds: float
    processor_seconds: float
    peak_bytes: int
    """Never below this script's own size, which the kernel counts until the command has started."""
    output: str


def timed(job: Job) -> Timing:
    with job.stdin.open() as stdin, tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(job.command, stdin=stdin, stdout=output, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        errors.seek(0)
        require(status == 0, f"{job.command} failed: {errors.read()}")
        output.seek(0)
        return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output.read())


def medians(jobs: Sequence[Job], runs: int) -> list[Timing]:
    """Each job's median time and highest peak. The jobs take turns, so that a slow spell falls on all alike."""
    rounds = [[timed(job) for job in jobs] for _ in range(runs)]
    return [
        Timing(
            statistics.median(t.seconds for t in timings),
            statistics.median(t.processor_seconds for t in timings),
            max(t.peak_bytes for t in timings),
            timings[0].output,
        )
        for timings in zip(*rounds, strict=True)
    ]


def workload(kind: str, path: Path, size: int) -> Path:
    subprocess.run([sys.executable, PEERS / "workloads.py", kind, path, str(size)], check=True)
    return path


def require(holds: bool, problem: str) -> None:
    if not holds:
        sys.exit(problem)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def verdict(is_met: bool) -> str:
    return "met" if is_met else "**missed**"


def target(figure: str, is_met: bool) -> str:
    return f"{figure}: {verdict(is_met)}"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
