"""The MBAR estimate and the plot, from the windows that hydration.py has run."""

# mypy: disable-error-code="import-not-found, import-untyped"

import json
import logging
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

BOLTZMANN = 0.0019872067  # kcal/mol/K
LEAST_OVERLAP = 0.03

# On import pymbar gives advice on its optional accelerator.
logging.getLogger("pymbar").setLevel(logging.ERROR)
from pymbar import MBAR, timeseries  # noqa: E402


def independent_samples(folder: Path, window: int, states: int) -> np.ndarray:
    """A row for each sample, with its energy change to each state."""
    path = folder / f"samples.{window}"
    if not path.exists():
        sys.exit(f"{path} is missing. Run the windows first, with --only run")
    changes = np.loadtxt(path)[:, 1:]
    slope = changes[:, min(window + 1, states - 1)] - changes[:, max(window - 1, 0)]
    return np.asarray(changes[timeseries.subsample_correlated_data(slope)])


def plot(
    path: Path, states: list[list[float]], energies: np.ndarray, errors: np.ndarray, title: str
) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.errorbar([sum(state) for state in states], energies, errors, marker="o", capsize=3)
    axes.axvline(1, color="grey", linewidth=0.8)
    axes.set_xticks([0, 0.5, 1, 1.5, 2], ["0", "0.5\nlambda", "1 | 0", "0.5\ncharges", "1"])
    axes.set(ylabel="Free energy (kcal/mol)", title=title)
    figure.savefig(path, dpi=150)


def report(folder: Path) -> None:
    if not (folder / "plan.json").exists():
        sys.exit(f"{folder} holds no windows. Run them first, with --only run")
    plan = json.loads((folder / "plan.json").read_text())
    states = plan["states"]
    thermal = BOLTZMANN * plan["temperature"]
    windows = [independent_samples(folder, k, len(states)) for k in range(len(states))]
    # A sample's own energy and its p V are the same for all states, so they cancel.
    mbar = MBAR(np.concatenate(windows).T / thermal, [len(window) for window in windows])
    result = mbar.compute_free_energy_differences()
    energies, errors = result["Delta_f"][0] * thermal, result["dDelta_f"][0] * thermal

    print("lambda  charges  independent samples  free energy (kcal/mol)")
    for k, (coupling, charge) in enumerate(states):
        print(
            f"{coupling:6.2f} {charge:8.2f} {len(windows[k]):20}"
            f"  {energies[k]:6.2f} +/- {errors[k]:.2f}"
        )
    overlap = np.diagonal(mbar.compute_overlap()["matrix"], 1).min()
    if overlap < LEAST_OVERLAP:
        print(f"Warning: two neighbouring windows overlap by only {overlap:.3f}. Add a state")
    title = f"Hydration free energy: {energies[-1]:.2f} +/- {errors[-1]:.2f} kcal/mol"
    plot(folder / "hydration.png", states, energies, errors, title)
    print(f"{title}\nPlot: {folder / 'hydration.png'}")
