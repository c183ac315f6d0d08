"""How near each kernel is to the card's limits, from Nsight Compute's counters."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from program import output_of

TIME = "gpu__time_duration.sum"
ISSUE = "smsp__issue_active.avg.pct_of_peak_sustained_elapsed"
BYTES = ("dram__bytes_read.sum", "dram__bytes_write.sum")


def short_name(signature: str) -> str:
    return re.split(r"[<(]", signature.replace("<unnamed>", ""))[0].split("::")[-1].split()[-1]


def print_kernel_limits(command: list[str | Path]) -> None:
    """Runs each kernel alone. Leaves out those with under 1% of the time."""
    metrics = ",".join((TIME, ISSUE, *BYTES))
    options = ("--clock-control=none", "--csv", "--page=raw", "--print-units=base")
    printed = output_of("ncu", *options, f"--metrics={metrics}", *command)
    _units, *launches = csv.DictReader(line for line in printed.splitlines() if line[:1] == '"')

    time_ns: Counter[str] = Counter()
    issuing_ns: defaultdict[str, float] = defaultdict(float)
    moved_bytes: defaultdict[str, float] = defaultdict(float)
    for launch in launches:
        name = short_name(launch["Kernel Name"])
        value = {key: float(launch[key].replace(",", "")) for key in (TIME, ISSUE, *BYTES)}
        time_ns[name] += round(value[TIME])
        issuing_ns[name] += value[TIME] * value[ISSUE] / 100
        moved_bytes[name] += sum(value[key] for key in BYTES)

    print(f"{'kernel':32}{'of the time':>12}{'issue slots':>13}{'TB/s':>7}")
    for name, own_ns in time_ns.most_common():
        if (share := own_ns / time_ns.total()) >= 0.01:
            issuing, rate = issuing_ns[name] / own_ns, moved_bytes[name] / own_ns / 1000
            print(f"{name:32}{share:12.0%}{issuing:13.0%}{rate:7.2f}")
