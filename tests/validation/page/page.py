"""Writes the figures and tables of docs/validation.md. Usage: page.py FOLDER_OF_RUNS

Exits with 1 if a yield or a stopping power is outside its limit.
"""

import json
import re
import sys
from pathlib import Path

from figures import column, draw_let, draw_time_course, geant4, measured
from runs import LIKE_GEANT4, ROOT, SPECIES, Summary, stopping_name, stopping_rows

Table = list[list[str]]
FRICKE_MEASURED = 15.5


class Page:
    def __init__(self, runs: dict[str, Summary]) -> None:
        self.runs = runs
        self.failures: list[str] = []

    def require(self, what: str, value: float, lowest: float, highest: float) -> None:
        if not lowest <= value <= highest:
            self.failures.append(f"{what} is {value:.4g}, outside {lowest:.4g} to {highest:.4g}")

    def final(self, run: str, species: str) -> str:
        g, error = (self.runs[run][key][species][-1] for key in ("g", "g_stderr"))
        return f"{g:.3f} ± {error:.3f}"

    def low_let(self) -> Table:
        table = [["", "LET (keV/µm)", "e_aq at 1 ps", *(f"{name} at 1 µs" for name in SPECIES)]]
        for name, label in (
            ("electron_1MeV_segment", "standard track"),
            ("all_segments", "the same, none discarded"),
            ("whole_tracks", "whole 1 MeV tracks"),
        ):
            run = self.runs[name]
            start = [label, f"{run['let_keV_per_um']:.3f}", f"{run['g']['e_aq'][0]:.3f}"]
            table.append([*start, *(self.final(name, species) for species in SPECIES)])
        standard = self.runs["electron_1MeV_segment"]["g"]
        self.require("G(e_aq) at 1 ps", standard["e_aq"][0], 4.0, 4.5)
        table.append(["measured", "0.23 to 0.4", ""])
        for species in SPECIES:
            rows = measured("g_vs_let.csv", species)
            g = column([row for row in rows if float(row["let_keV_per_um"]) <= 0.4], "g")
            table[-1].append(f"{min(g):.2f} to {max(g):.2f}")
            self.require(f"G({species})", standard[species][-1], 0.95 * min(g), 1.05 * max(g))
        return table

    def fricke(self) -> Table:
        g = self.runs["fricke"]["g"]["Fe3+"][-1]
        self.require("G(Fe3+)", g, 0.95 * FRICKE_MEASURED, 1.05 * FRICKE_MEASURED)
        row = [self.final("fricke", "Fe3+"), "15.5 ± 0.1", f"{g / FRICKE_MEASURED - 1:+.1%}"]
        return [["G(Fe3+), standard track", "measured (ICRU)", "difference"], row]

    def against_geant4(self) -> Table:
        table = [["source", *SPECIES]]
        for source in LIKE_GEANT4:
            table.append([source.replace("_", " ")])
            for species in SPECIES:
                own = self.runs[source]["g"][species][-1]
                other = float(geant4(source, species)[-1]["g"])
                table[-1].append(f"{own:.3f} ({own / other - 1:+.0%})")
        return table

    def stopping(self) -> Table:
        groups: dict[tuple[str, str], list[tuple[float, float]]] = {}
        for row in stopping_rows():
            simulated = 10 * self.runs[stopping_name(row)]["let_keV_per_um"]
            ratio = simulated / float(row["stopping_MeV_cm2_per_g"])
            self.require(stopping_name(row), ratio, 0.95, 1.05)
            key = (row["particle"], re.findall("ICRU Report 90|[EP]STAR", row["authors"])[0])
            groups.setdefault(key, []).append((float(row["energy_MeV"]), ratio - 1))
        table = [["particle", "table", "energies (MeV)", "points", "differences"]]
        for key, points in groups.items():
            energies, differences = zip(*points, strict=True)
            spans = f"{min(differences):+.1%} to {max(differences):+.1%}"
            table.append([*key, f"{min(energies):g} to {max(energies):g}", str(len(points)), spans])
        return table

    def cut_off(self) -> Table:
        tolerances = ("1e-4", "1e-2", "1e-1")
        table = [["`tolerance`", *tolerances]]
        for deck, label in (("default", "standard track"), ("alpha", "5 MeV alpha")):
            exact = self.runs[f"{deck}_1e-12"]["g"]
            table.append([label])
            for tolerance in tolerances:
                g = self.runs[f"{deck}_{tolerance}"]["g"]
                table[-1].append(f"{max(abs(g[s][-1] / exact[s][-1] - 1) for s in SPECIES):.3%}")
        return table


def markdown(table: Table) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in table]
    return "\n".join([lines[0], "|---" * len(table[0]) + "|", *lines[1:]])


def main(folder: Path) -> int:
    page = Page({path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")})
    draw_time_course(page.runs, ROOT / "docs/figures/validation-time.svg")
    draw_let(page.runs, ROOT / "docs/figures/validation-let.svg")
    document = ROOT / "docs/validation.md"
    text = document.read_text()
    for make in (page.low_let, page.fricke, page.against_geant4, page.stopping, page.cut_off):
        before, mark, rest = text.partition(f"<!-- table: {make.__name__} -->\n")
        text = before + mark + markdown(make()) + "\n" + rest[rest.index("<!-- end -->") :]
    document.write_text(text)
    print("\n".join(page.failures) or "all is within its limits")
    return 1 if page.failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
