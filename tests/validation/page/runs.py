"""Runs what the validation page shows, and keeps each summary. Usage: runs.py SPUR FOLDER"""

import csv
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
SPECIES = ("e_aq", "OH", "H", "H2", "H2O2")

Row = dict[str, str]
Summary = dict[str, Any]

WINDOW = "stop_after_loss='10 keV', discard_above_loss='10.1 keV'"
ALPHA_WINDOW = "stop_after_loss='20 keV', discard_above_loss='20.2 keV'"

# Under the names that Geant4-DNA's runs of the same sources have.
LIKE_GEANT4 = {
    "electron_1keV": "particle='electron', energy='1 keV', tracks=10000",
    "electron_10keV": "particle='electron', energy='10 keV', tracks=1000",
    "electron_1MeV_segment": f"particle='electron', energy='1 MeV', tracks=10000, {WINDOW}",
    "proton_10MeV_segment": f"particle='proton', energy='10 MeV', tracks=1000, {WINDOW}",
    "alpha_5MeV_segment": f"particle='alpha', energy='5 MeV', tracks=200, {ALPHA_WINDOW}",
}
OTHER_SOURCES = {
    "all_segments": "particle='electron', energy='1 MeV', tracks=10000, stop_after_loss='10 keV'",
    "whole_tracks": "particle='electron', energy='1 MeV', tracks=100",
}
LET_SERIES_MEV_PER_U = {
    "proton": (300, 100, 30, 10, 3, 1, 0.6),
    "alpha": (100, 30, 10, 3, 1, 0.6),
    "C12": (290, 100, 30, 10, 3, 1),
}


def read_table(path: Path) -> list[Row]:
    with path.open() as file:
        return list(csv.DictReader(file))


def stopping_rows() -> list[Row]:
    return read_table(ROOT / "inputs/measured/stopping_power.csv")


def stopping_name(row: Row) -> str:
    return f"stopping_{row['particle']}_{row['energy_MeV']}"


def stopping_source(row: Row) -> str:
    """Rare hard collisions set the error, so the deposit grows with the hardest: about 0.5%."""
    energy_MeV = float(row["energy_MeV"])
    hardest_MeV = energy_MeV * {"electron": 0.5, "proton": 0.0025, "alpha": 0.0006}[row["particle"]]
    tracks = round(min(500, max(5, 1000 * hardest_MeV)) / 0.05)
    return (
        f"particle='{row['particle']}', energy='{energy_MeV} MeV', tracks={tracks},"
        " stop_after_loss='50 keV', hold_energy=true"
    )


def run_all(spur: str, folder: Path) -> None:
    def run(name: str, deck: str, *settings: str) -> None:
        print(name, flush=True)
        result = str(folder / "result.h5")
        command = [spur, "run", str(ROOT / "inputs/decks" / deck), "-o", result, "--force"]
        subprocess.run(
            [*command, *(f"--set={s}" for s in settings)], check=True, capture_output=True
        )
        summary = subprocess.check_output([spur, "summary", result, "--json"], text=True)
        (folder / f"{name}.json").write_text(json.dumps(json.loads(summary)))

    folder.mkdir(parents=True, exist_ok=True)
    for name, source in (LIKE_GEANT4 | OTHER_SOURCES).items():
        run(name, "default.toml", f"source={{{source}}}")
    run("fricke", "fricke.toml", "source.tracks=2000")
    for particle, energies in LET_SERIES_MEV_PER_U.items():
        listed = ", ".join(f"'{energy} MeV/u'" for energy in energies)
        source = f"particle='{particle}', energy=[{listed}], hold_energy=true"
        run(particle, "default.toml", f"source={{{source}, tracks=40, stop_after_loss='100 keV'}}")
    for row in {stopping_name(row): row for row in stopping_rows()}.values():
        run(stopping_name(row), "bench_transport.toml", f"source={{{stopping_source(row)}}}")
    for deck in ("default", "alpha"):
        for tolerance in ("1e-12", "1e-4", "1e-2", "1e-1"):
            run(f"{deck}_{tolerance}", f"{deck}.toml", f"chemistry.tolerance={tolerance}")
    (folder / "result.h5").unlink()


if __name__ == "__main__":
    run_all(sys.argv[1], Path(sys.argv[2]))
