"""The validation page's figures."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from runs import LET_SERIES_MEV_PER_U, ROOT, SPECIES, Row, Summary, read_table

BLUE, VERMILION, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"  # Okabe and Ito
MEASURED = {"fmt": "o", "color": "black", "mfc": "none", "ms": 4, "lw": 0.7, "label": "measured"}
GEANT4_LET_KEV_PER_UM = {
    "electron_1MeV_segment": 0.143,
    "proton_10MeV_segment": 4.01,
    "alpha_5MeV_segment": 85.9,
}
GEANT4 = read_table(Path(__file__).with_name("geant4_dna_yields.csv"))


def column(rows: list[Row], key: str) -> list[float]:
    return [float(row[key] or 0) for row in rows]


def measured(table: str, species: str) -> list[Row]:
    rows = read_table(ROOT / "inputs/measured" / table)
    return [row for row in rows if row["species"] == species and row.get("is_doubtful") != "1"]


def geant4(source: str, species: str) -> list[Row]:
    return [row for row in GEANT4 if (row["source"], row["species"]) == (source, species)]


def save_panels(path: Path, x_label: str, draw: Callable[[Any, str], None]) -> None:
    """A panel for each species, and the legend in the sixth."""
    plt.rcParams.update({"svg.hashsalt": "spur", "svg.fonttype": "none", "font.size": 9})
    figure, grid = plt.subplots(2, 3, figsize=(10, 5.6), layout="constrained")
    for axes, species in zip(grid.flat, SPECIES, strict=False):
        draw(axes, species)
        axes.set(xscale="log", xlabel=x_label, ylabel=f"G({species}) (per 100 eV)", ylim=(0, None))
    grid.flat[-1].axis("off")
    grid.flat[-1].legend(*grid.flat[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def draw_time_course(runs: dict[str, Summary], path: Path) -> None:
    def draw(axes: Any, species: str) -> None:
        for name, style, label in (
            ("electron_1MeV_segment", "-", "Spur, standard track"),
            ("whole_tracks", ":", "Spur, whole 1 MeV tracks"),
        ):
            run = runs[name]
            axes.plot(run["time_ps"], run["g"][species], style, color=BLUE, label=label)
        rows = geant4("electron_1MeV_segment", species)
        label = "Geant4-DNA, standard track"
        axes.plot(column(rows, "time_ps"), column(rows, "g"), "--", color=VERMILION, label=label)
        rows = [row for row in measured("g_vs_time.csv", species) if float(row["time_ps"]) <= 1.1e6]
        axes.errorbar(*(column(rows, key) for key in ("time_ps", "g", "g_uncertainty")), **MEASURED)

    save_panels(path, "time (ps)", draw)


def draw_let(runs: dict[str, Summary], path: Path) -> None:
    def draw(axes: Any, species: str) -> None:
        styles = zip(LET_SERIES_MEV_PER_U, (BLUE, GREEN, PURPLE), ("-", "--", "-."), strict=True)
        for particle, colour, style in styles:
            points = runs[particle]["series"]
            lets = [point["let_keV_per_um"] for point in points]
            yields = [point["g"][species][-1] for point in points]
            axes.plot(lets, yields, style, color=colour, label=f"Spur, {particle}")
        yields = [float(geant4(source, species)[-1]["g"]) for source in GEANT4_LET_KEV_PER_UM]
        label = "Geant4-DNA: electron, proton, alpha"
        axes.plot(list(GEANT4_LET_KEV_PER_UM.values()), yields, "s", color=VERMILION, label=label)
        rows = measured("g_vs_let.csv", species)
        keys = ("let_keV_per_um", "g", "g_uncertainty")
        axes.errorbar(*(column(rows, key) for key in keys), **MEASURED)

    save_panels(path, "LET (keV/µm)", draw)
