"""Measures the figures of docs/performance.md. Usage: benchmarks.py PATH_TO_SPUR [NAME...]"""

import json
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kernel_limits import print_kernel_limits
from large_inputs import ROOT, write_event_csv, write_gmicromc_pair, write_long_track
from program import ONE_CORE, Profile, Spur, core_count, output_of, peak_mib, seconds_for

ON_GPU = ("--backend=cuda", "--passes=3")


def stage_rate(profile: Profile, stage: str, count: str = "tracks") -> str:
    return f"{profile[count] / profile['stages'][stage]['median_s']:.4g} {count}/s"


def pipeline(spur: Spur) -> None:
    time_s = seconds_for(*spur.run_command("bench_pipeline.toml", "--backend=cuda"), runs=1)
    saving_s = spur.last_run()["execution"]["saving_us"] / 1e6
    print(f"1e6 standard tracks, start to exit: {time_s:.2f} s, of which saving {saving_s:.3f} s")


def stages(spur: Spur) -> None:
    print("transport:", stage_rate(spur.bench("bench_transport.toml", *ON_GPU), "transport"))
    for model in ("gmicromc", "geant4-dna"):
        options = ("--backend=cuda", "--batch-events=1.1e7", f"--set=prechemistry.model={model}")
        profile = spur.bench("bench_prechemistry.toml", *options)
        print(f"pre-chemistry, {model}:", stage_rate(profile, "prechemistry", "events"))
    profile = spur.bench("bench_chemistry.toml", *ON_GPU)
    print("chemistry, Geant4-DNA's tracks:", stage_rate(profile, "chemistry"))
    profile = spur.bench("bench_pipeline.toml", *ON_GPU, "--set=source.tracks=1e5")
    print(f"whole pipeline, warm: {profile['tracks'] / profile['wall_s']:.4g} tracks/s")
    print("chemistry within it:", stage_rate(profile, "chemistry"))
    profile = spur.bench("bench_whole_track.toml", *ON_GPU)
    print(f"one whole 1 MeV track: {profile['wall_s']:.3f} s")


def limits(spur: Spur) -> None:
    if shutil.which("ncu") is None:
        print("no Nsight Compute")
        return
    print("whole pipeline:")
    options = ("--backend=cuda", "--set=source.tracks=2e4")
    print_kernel_limits(spur.run_command("bench_pipeline.toml", *options))
    for model in ("gmicromc", "geant4-dna"):
        print(f"pre-chemistry, {model}:")
        options = ("--batch-events=1.1e7", f"--set=prechemistry.model={model}")
        print_kernel_limits(spur.run_command("bench_prechemistry.toml", *options))


def one_core(spur: Spur) -> None:
    few = (*ONE_CORE, "--passes=3")
    profile = spur.bench("bench_chemistry.toml", *few, "--set=source.repeat=20")
    print("chemistry, Geant4-DNA's tracks:", stage_rate(profile, "chemistry"))
    for deck, tracks in (("default.toml", 300), ("fricke.toml", 30)):
        profile = spur.bench(deck, *few, f"--set=source.tracks={tracks}")
        print(f"whole pipeline, {deck}: {tracks / profile['wall_s']:.4g} tracks/s")


def scaling(spur: Spur) -> None:
    """Each core gets the same number of tracks. Times are from start to exit.

    Separate runs at once share nothing but the machine, so theirs is the best that it allows.
    """

    def command(cores: int, threads: int, program: Spur = spur) -> list[str | Path]:
        options = ("--backend=cpu", f"--threads={threads}", f"--set=source.tracks={6000 * cores}")
        return program.run_command("bench_pipeline.toml", *options)

    def separate_run_s(index: int) -> float:
        (folder := spur.folder / str(index)).mkdir(exist_ok=True)
        return seconds_for(*command(1, 1, Spur(spur.path, folder)), runs=1)

    def report(label: str, cores: int, shared: list[str | Path]) -> None:
        shared_s = seconds_for(*shared, runs=1)
        with ThreadPoolExecutor(cores) as pool:
            separate_s = statistics.harmonic_mean(list(pool.map(separate_run_s, range(cores))))
        print(f"{cores} {label}: {one_s / shared_s:.1%}; separate runs {one_s / separate_s:.1%}")

    one_s = separate_run_s(0)
    print(f"one core: {6000 / one_s:.4g} tracks/s. Efficiencies:")
    report("threads", core_count(), command(core_count(), core_count()))
    if shutil.which("mpirun") is None:
        print("no mpirun")
        return
    ranks = min(core_count(), 8)
    mpirun = ("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n")
    report("ranks", ranks, [*mpirun, str(ranks), *command(ranks, 1)])


def messages(spur: Spur) -> None:
    command = spur.run_command("bench_pipeline.toml", "--backend=cuda", "--set=source.tracks=3e5")
    output_of("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2", *command)
    counts = spur.last_run()["execution"]
    size_kB = counts["message_bytes"] / counts["messages"] / 1000
    time_us = counts["message_handling_us"] / counts["messages"]
    print(f"a GPU rank's {counts['messages']} messages: {size_kB:.0f} kB and {time_us:.0f} us each")


def memory(spur: Spur) -> None:
    for segments in (6, 60, 600):
        deck = write_long_track(spur.folder, segments)
        profile = spur.bench(deck, *ONE_CORE, "--passes=1")
        time_s = profile["stages"]["chemistry"]["median_s"]
        peak = peak_mib(*spur.run_command(deck, *ONE_CORE))
        print(f"one track of {profile['events']:,} events: {time_s:.3f} s, {peak:.0f} MiB")
    for tracks in ("1e4", "1e7"):
        options = ("--set=source.energy=20eV", f"--set=source.tracks={tracks}", *ONE_CORE)
        peak = peak_mib(*spur.run_command("bench_transport.toml", *options))
        print(f"{tracks} tracks: {peak:.0f} MiB")


def files(spur: Spur) -> None:
    deck = write_event_csv(spur.folder, 1000)
    size_MB = deck.with_suffix(".csv").stat().st_size / 1e6
    print(f"event CSV: {size_MB / seconds_for(spur.path, 'check', deck):.0f} MB/s")
    backends = ("cpu", "cuda") if spur.has_gpu() else ("cpu",)
    for events in (1_000_000, 10_000_000):
        deck = write_gmicromc_pair(spur.folder, events)
        for backend in backends:
            time_s = seconds_for(*spur.run_command(deck, f"--backend={backend}"), runs=1)
            print(f"gMicroMC pair, {events:,} events, {backend}: {time_s:.2f} s")


def geant4(spur: Spur) -> None:
    """Both programs in turn on the same core, without their start-up."""
    if shutil.which("geant4-config") is None:
        print("no Geant4: activate the environment of tests/peers/geant4/environment.yml")
        return
    build = spur.folder / "peer"
    output_of("cmake", "-S", ROOT / "tests/peers/geant4", "-B", build, "-DCMAKE_BUILD_TYPE=Release")
    output_of("cmake", "--build", build)
    pinned = ("taskset", "--cpu-list", str(min(os.sched_getaffinity(0))))
    printed = output_of(*pinned, build / "geant4_peer", "200", spur.folder / "peer.csv")
    peer = json.loads(printed.splitlines()[-1])
    bench = ("bench", ROOT / "inputs/decks/default.toml", "--json", "--passes=3", *ONE_CORE)
    own = json.loads(output_of(*pinned, spur.path, *bench))
    peer_rate, own_rate = peer["tracks"] / peer["seconds"], own["tracks"] / own["wall_s"]
    ratio = own_rate / peer_rate
    print(f"Geant4-DNA {peer_rate:.3g} tracks/s, Spur {own_rate:.4g}: {ratio:.0f} times as fast")


Benchmark = Callable[[Spur], None]
GPU_BENCHMARKS: list[Benchmark] = [pipeline, stages, limits, messages]
BENCHMARKS = {b.__name__: b for b in [*GPU_BENCHMARKS, one_core, scaling, memory, files, geant4]}


def main(path: str, names: list[str]) -> int:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        print(f"unknown benchmark {unknown[0]}: choose from", *BENCHMARKS, file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory() as folder:
        spur = Spur(path, Path(folder))
        has_gpu = spur.has_gpu()
        for name in names or BENCHMARKS:
            print(f"== {name}", flush=True)
            if BENCHMARKS[name] in GPU_BENCHMARKS and not has_gpu:
                print("no GPU")
            else:
                BENCHMARKS[name](spur)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
