"""Time and peak memory of `sidecite clicks` on simulated logs of two sizes. Needs Linux.

python benchmarks/clicks.py [IMPRESSIONS]
"""

import os
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from sidecite.engine.clicks import Row
from sidecite.engine.records import Task

START = datetime(2026, 1, 1, tzinfo=UTC)


def simulate(path: Path, impressions: int) -> None:
    generator = random.Random(0)
    with path.open("wb") as file:
        for number in range(impressions // 10):
            request, time = f"r{generator.randbytes(12).hex()}", START + timedelta(minutes=5 * number)
            algorithm, task = generator.choice(["aae", "blend", "cooccurrence"]), generator.choice(list(Task))
            features = {f"feature_{each}": round(generator.random(), 6) for each in range(12)}
            for rank in range(1, 11):
                opened = int(generator.random() < 0.2 / rank)
                asked = (request, rank, time, "simulated", task, algorithm, "random", 0.5, 3.2)
                row = Row(*asked, rank, opened, opened, 0, 0, 0, 0, 0, time, features)
                file.write(msgspec.json.encode(row) + b"\n")


def measure(folder: Path, home: str, words: str) -> str:
    command = [sys.executable, "-m", "sidecite.desktop", "clicks", *words.split()]
    environment = os.environ | {"SIDECITE_HOME": str(folder / home)}
    child = subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(child.stderr.read().decode())
    return f"{words:<30}{usage.ru_utime + usage.ru_stime:7.1f} CPU s{usage.ru_maxrss / 1024:6.0f} MB"


def main(largest: int) -> None:
    for impressions in (largest // 10, largest):
        print(f"{impressions:,} impressions")
        with TemporaryDirectory() as name:
            folder = Path(name)
            simulate(folder / "log.jsonl", impressions)
            for words in (
                "import log.jsonl",
                "report",
                "export --output log.jsonl",
                "export --output log.csv",
            ):
                print(measure(folder, "ours", words), flush=True)
            print(measure(folder, "theirs", "import log.csv"), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
