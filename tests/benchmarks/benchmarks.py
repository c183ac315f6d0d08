"""Measures the figures of docs/performance.md. Usage: benchmarks.py PATH_TO_SPUR [NAME...]"""

import csv
import itertools
import json
import re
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


ONE_CORE = ("--backend=cpu", "--threads=1", "--passes=3")


def chemistry(spur: str) -> None:
    def report(label: str, profile: dict[str, Any]) -> None:
        stage = profile["tracks"] / profile["stages"]["chemistry"]["median_s"]
        whole = profile["tracks"] / profile["wall_s"]
        print(f"{label}: chemistry {stage:,.0f} tracks/s, whole pass {whole:,.0f}", flush=True)

    report("water, GPU", bench(spur, "bench_chemistry.toml", "--backend=cuda"))
    report(
        "Fricke, GPU",
        bench(spur, "fricke.toml", "--backend=cuda", "--set=source.repeat=2000", "--passes=1"),
    )
    report(
        "water, one core", bench(spur, "bench_chemistry.toml", *ONE_CORE, "--set=source.repeat=20")
    )
    report("Fricke, one core", bench(spur, "fricke.toml", *ONE_CORE, "--set=source.repeat=2"))


def write_long_track(folder: Path, segments: int) -> Path:
    """Lays standard tracks end to end as one, and writes a deck for it."""
    tracks: dict[str, list[dict[str, str]]] = {}
    with (ROOT / "inputs/tracks/electron_1MeV_segment.csv").open() as file:
        for row in csv.DictReader(file):
            tracks.setdefault(row["track"], []).append(row)
    lines = ["track,x_nm,y_nm,z_nm,state,energy_eV"]
    start_nm = 0.0
    for rows in itertools.islice(itertools.cycle(tracks.values()), segments):
        for r in rows:
            z_nm = start_nm + float(r["z_nm"])
            lines.append(f"0,{r['x_nm']},{r['y_nm']},{z_nm:.3f},{r['state']},{r['energy_eV']}")
        start_nm += max(float(row["z_nm"]) for row in rows)
    (folder / "long.csv").write_text("\n".join(lines) + "\n")
    deck = folder / "long.toml"
    deck.write_text('[source]\nevents = "long.csv"\n[chemistry]\n')
    return deck


def long_tracks(spur: str) -> None:
    """The chemistry's time on one core, and the whole process's peak memory."""
    for segments in (6, 60, 600):
        with tempfile.TemporaryDirectory() as folder:
            deck = write_long_track(Path(folder), segments)
            profile = bench(spur, str(deck), "--backend=cpu", "--threads=1", "--passes=1")
            run = [spur, "run", str(deck), "--backend=cpu", "--threads=1", "-o", f"{deck}.h5"]
            with subprocess.Popen(
                run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as child:
                peak_kB = 0
                while child.poll() is None:
                    status = Path(f"/proc/{child.pid}/status").read_text()
                    peak_kB = max([peak_kB, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
        time_s = profile["stages"]["chemistry"]["median_s"]
        print(
            f"one track of {profile['events']:>7,} events: {time_s:.3f} s, {peak_kB / 1024:.0f} MiB",
            flush=True,
        )


BENCHMARKS: dict[str, Callable[[str], None]] = {
    "prechemistry": prechemistry,
    "chemistry": chemistry,
    "long-tracks": long_tracks,
    "files": files,
}

if __name__ == "__main__":
    for name in sys.argv[2:] or BENCHMARKS:
        BENCHMARKS[name](sys.argv[1])
