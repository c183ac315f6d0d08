"""Runs clang-tidy on every translation unit of build/, and on those that only a CPU build has.

It leaves out the static analyser unless asked, because that triples the time.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
JOINED_TARGETS = {
    "spur_runtime": "spur_kernels",
    "spur_cross_sections": "spur_kernels",
    "spur_library": "spur_sim",
}


def shared_flags(words: list[str]) -> list[str]:
    """The include paths and definitions of a compiler's command line."""
    flags = ["-std=c++20", "-Wno-deprecated-declarations"]  # in GCC 12's own headers
    for previous, word in zip(["", *words], words, strict=False):
        if previous == "-isystem" or word.startswith(("-I", "-D", "-isystem", "-fopenmp")):
            flags.append(word.replace("-isystem=", "-isystem"))
    return flags


def cuda_flags(nvcc: str) -> list[str]:
    """Lets clang read what nvcc compiles, with a Toolkit newer than clang knows."""
    toolkit = Path(shutil.which(nvcc) or nvcc).resolve().parent.parent
    stand_ins = BUILD / "tidy-headers"
    stand_ins.mkdir(exist_ok=True)
    (stand_ins / "texture_fetch_functions.h").touch()  # clang asks for it; CUDA 13 dropped it
    return [
        "-xcuda",
        "--cuda-host-only",
        "-nocudalib",
        f"--cuda-path={toolkit}",
        f"-isystem{toolkit}/include/cccl",
        f"-idirafter{stand_ins}",
        "-Wno-unknown-cuda-version",
    ]


def units() -> dict[str, list[str]]:
    """Each source file with its flags."""
    found: dict[str, list[str]] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if "generated" in Path(entry["file"]).parts:
            continue
        found[entry["file"]] = shared_flags(words)
        if entry["file"].endswith(".cu"):
            found[entry["file"]] += cuda_flags(next(w for w in words if w.endswith("nvcc")))
    widest = max((flags for file, flags in found.items() if "spur_sim" in file), key=len)
    for layer in ("kernels", "diagnostics", "sim"):
        found.update({str(path): widest for path in (ROOT / layer).rglob("no_*.cpp")})
    for file in ("examples/embedding/main.cpp", "tests/fuzz/fuzzer.cpp"):
        found[str(ROOT / file)] = [*widest, f"-I{ROOT}/include"]
    if geant4 := shutil.which("geant4-config"):  # no dependency of Spur's, so not in CI
        headers = Path(geant4).parents[1] / "include"
        peer_flags = ["-std=c++17", f"-isystem{headers}", f"-isystem{headers}/Geant4"]
        found[str(ROOT / "tests/peers/geant4/main.cpp")] = peer_flags
    return found


def merged(found: dict[str, list[str]]) -> dict[str, list[str]]:
    """Joins each layer's folders. Most of the time goes on the libraries' headers, once a unit."""
    targets: dict[str, list[str]] = {}
    for file in found:
        if "UnifiedSource" in file:
            target = Path(file).parents[1].stem
            targets.setdefault(JOINED_TARGETS.get(target, target), []).append(file)
    joined = {}
    for target, files in sorted(targets.items(), key=lambda entry: -len(entry[1])):
        unit = BUILD / f"UnifiedSource_{target}.cpp"  # the analyser looks into what this includes
        unit.write_text("".join(Path(file).read_text() for file in files))
        joined[str(unit)] = [*found[files[0]], f"-I{ROOT}/include"]
    return joined | {file: flags for file, flags in found.items() if "UnifiedSource" not in file}


def is_clean(tidy: list[str], file: str, flags: list[str]) -> bool:
    command = [*tidy, file, "--", *flags]
    start_s = time.monotonic()
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"{time.monotonic() - start_s:4.0f} s  {Path(file).relative_to(ROOT)}", flush=True)
    if outcome.returncode != 0:
        print(outcome.stdout, outcome.stderr, flush=True)
    return outcome.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="clang-tidy", help="which clang-tidy to run")
    parser.add_argument("--analyse", action="store_true", help="also run the static analyser")
    parser.add_argument("parts", nargs="*", help="only the units whose paths contain one of these")
    arguments = parser.parse_args()
    checks = [] if arguments.analyse else ["--checks=-clang-analyzer-*"]
    tidy = [arguments.program, "--quiet", *checks]
    wanted = arguments.parts or [""]
    chosen = {
        file: flags for file, flags in merged(units()).items() if any(w in file for w in wanted)
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(lambda file: is_clean(tidy, file, chosen[file]), chosen))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} units are clean")
    return 0 if clean and all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
