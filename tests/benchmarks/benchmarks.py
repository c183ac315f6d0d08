"""Measures the figures of docs/performance.md. Usage: benchmarks.py PATH_TO_SPUR [NAME...]"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = ROOT / "inputs/tracks/electron_1keV.csv"
GMICROMC_STATES = [
    *("ion_1b1", "ion_3a1", "ion_1b2", "ion_2a1", "ion_1a1", "exc_a1b1", "exc_b1a1"),
    *("exc_rydberg_ab", "exc_rydberg_cd", "exc_diffuse", "attachment"),
]
GMICROMC_CLASSES = [1, 1, 1, 1, 1, 2, 3, 4, 4, 4, 5]


def write_gmicromc_pair(folder: Path, events: int) -> Path:
    """Writes the sample's tracks over and over, 20 nm apart on a lattice, and a deck for them."""
    with SAMPLE.open() as file:
        rows = list(csv.DictReader(file))
    electrons = [row["state"] == "electron" for row in rows]
    states = [
        -1 if e else GMICROMC_STATES.index(r["state"]) for r, e in zip(rows, electrons, strict=True)
    ]
    values = [[float(row[key]) for key in ("energy_eV", "x_nm", "y_nm", "z_nm")] for row in rows]
    tracks = [int(row["track"]) for row in rows]

    integers, floats, trailer = array("i"), array("f"), array("i", [0] * 6)
    for event in range(events):
        copy, row = divmod(event, len(rows))
        site = copy * (tracks[-1] + 1) + tracks[row]
        energy_eV, x_nm, y_nm, z_nm = values[row]
        integers.extend((-1, site, 0 if electrons[row] else 7, states[row]))
        floats.extend(
            (
                energy_eV,
                x_nm + 20 * (site % 20),
                y_nm + 20 * (site // 20 % 20),
                z_nm + 20 * (site // 400),
                0,
            )
        )
        trailer[0 if electrons[row] else GMICROMC_CLASSES[states[row]]] += 1
    (folder / "phyint.dat").write_bytes((integers + trailer).tobytes())
    (folder / "phyfloat.dat").write_bytes(floats.tobytes())
    deck = folder / "pair.toml"
    deck.write_text('[source]\nevents = "phyint.dat"\n')
    return deck


def seconds_to_result(spur: str, deck: Path, backend: str) -> float | None:
    """The median of three runs, from start to exit; None if the back end is not there."""
    command = [spur, "run", str(deck), "--backend", backend, "-o", f"{deck}.h5", "--force"]
    times_s = []
    for _ in range(3):
        start_s = time.perf_counter()
        outcome = subprocess.run(command, capture_output=True, text=True, check=False)
        if "no usable GPU" in outcome.stderr:
            return None
        outcome.check_returncode()
        times_s.append(time.perf_counter() - start_s)
    return statistics.median(times_s)


def files(spur: str) -> None:
    for events in (100_000, 1_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as folder:
            deck = write_gmicromc_pair(Path(folder), events)
            for backend in ("cpu", "cuda"):
                time_s = seconds_to_result(spur, deck, backend)
                shown = "no GPU" if time_s is None else f"{time_s:.3f} s"
                print(f"gMicroMC pair, {events:>10,} events, {backend:<4}: {shown}", flush=True)


def bench(spur: str, deck: str, *options: str) -> dict[str, Any]:
    command = [spur, "bench", str(ROOT / "inputs/decks" / deck), "--json", *options]
    outcome = subprocess.run(command, capture_output=True, text=True, check=True)
    profile: dict[str, Any] = json.loads(outcome.stdout)
    return profile


def prechemistry(spur: str) -> None:
    for model in ("gmicromc", "geant4-dna"):
        options = ("--backend=cuda", "--batch-events=1.1e7", f"--set=prechemistry.model={model}")
        profile = bench(spur, "bench_prechemistry.toml", *options)
        stage_s = profile["stages"]["prechemistry"]["median_s"]
        print(f"pre-chemistry, {model}: {profile['events'] / stage_s:.3g} events/s", flush=True)


BENCHMARKS: dict[str, Callable[[str], None]] = {"prechemistry": prechemistry, "files": files}

if __name__ == "__main__":
    for name in sys.argv[2:] or BENCHMARKS:
        BENCHMARKS[name](sys.argv[1])
