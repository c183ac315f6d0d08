"""Plots a result's yields against time. Usage: plot_yields.py RESULT.h5 FIGURE.png"""

import sys

import h5py
import matplotlib.pyplot as plt

with h5py.File(sys.argv[1]) as result:
    time_ps = result["yields/time_ps"][:]
    species = list(result["yields/species"].asstr()[:])
    g, g_stderr = result["yields/g"][:], result["yields/g_stderr"][:]

for name in ("e_aq", "OH", "H", "H2", "H2O2"):
    column = species.index(name)
    plt.errorbar(time_ps, g[:, column], g_stderr[:, column], label=name)
    print(f"G({name}) = {g[-1, column]:.3f}")
plt.xscale("log")
plt.xlabel("time (ps)")
plt.ylabel("G (molecules per 100 eV)")
plt.legend()
plt.savefig(sys.argv[2])
