#!/usr/bin/env python3
"""Write doc/style-table.md from the styles that the plugin registers.

style_table.py --src LAMMPS_TREE lmp-tessera [--check]
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DOC = ROOT / "doc"
FITTED_STYLES = ROOT / "src/styles/pair/fitted/styles.cpp"
KINDS = ["Pair", "KSpace", "Bond", "Angle", "Dihedral", "Improper", "Fix", "Compute"]
FORCE_KINDS = ["pair", "bond", "angle", "dihedral", "improper"]
PEERS = {"KOKKOS": "/kk", "GPU": "/gpu"}
ACCELERATORS = {"GPU", "INTEL", "KOKKOS", "OPENMP", "OPT"}
DOCUMENTED_VERSION = "4 Jul 2026"
OWN = "Tessera's own"
# The plugin answers to their /gpu names with the CPU styles.
ON_CPU = {"amoeba", "hippo"}
HEADING = """# Table of styles

<!-- Written by scripts/style_table.py. -->

These are the styles with a `/gpu` form. A style exists where LAMMPS has its package, and `pace`
always. Any other runs on the CPU; [step modes](step-modes.md) says what that does to a run.

A pair style is done by an evaluator, which is its formula as device code, or by a
[table](styles.md#pair-styles) that is fitted to the CPU style at the start of a run.
"""
MISSING_HEADING = """
## Styles that other GPU packages have

These pair and bonded styles have a form in KOKKOS or in the stock GPU package, and none in Tessera.

| Kind | Style | Package | Has a form in |
|---|---|---|---|
"""

Style = tuple[str, str]


def registered_styles(lammps: str) -> set[Style]:
    output = subprocess.run(
        [lammps, "-log", "none"], input="info styles\n", text=True, capture_output=True, check=True
    ).stdout
    parts = re.split(r"^(\w+) styles:$", output, flags=re.M)
    return {
        (kind.lower(), name)
        for kind, names in zip(parts[1::2], parts[2::2], strict=True)
        for name in re.findall(r"(\S+)/gpu\b", names)
        if name not in ON_CPU
    }


def styles_in_tree(tree: Path) -> list[tuple[Style, str]]:
    """Each style with its package, which is empty for those of the core."""
    return [
        ((kind.lower(), name.strip()), "" if header.parent.name == "src" else header.parent.name)
        for header in sorted((tree / "src").rglob("*.h"))
        for kind, name in re.findall(r"^(\w+)Style\(([^,]+),", header.read_text("latin-1"), re.M)
    ]


def styles_with_exceptions() -> set[Style]:
    """Those in the first column of the table of options that run on the host."""
    section = (DOC / "styles.md").read_text().split("## Options that run on the host")[1]
    rows = re.findall(r"^\| (\w+) (`[^|]*)\|", section.split("\n## ")[0], re.M)
    return {(kind.lower(), name) for kind, names in rows for name in re.findall("`(.*?)`", names)}


def fitted_styles() -> set[Style]:
    return {("pair", name) for name in re.findall(r'"(\S+)/gpu"', FITTED_STYLES.read_text())}


def missing_rows(ours: set[Style], in_tree: list[tuple[Style, str]]) -> str:
    """The force styles of the CPU that a peer has and the plugin has not. LAMMPS's hybrids and
    its placeholder need no form of their own."""
    peers: dict[Style, list[str]] = {}
    for (kind, name), package in in_tree:
        if package in PEERS and name.endswith(PEERS[package]):
            peers.setdefault((kind, name.removesuffix(PEERS[package])), []).append(package)
    packages = cpu_packages(in_tree)
    return "".join(
        f"| {kind} | `{name}` | {packages[kind, name]} | {', '.join(peers[kind, name])} |\n"
        for wanted in FORCE_KINDS
        for kind, name in sorted((peers.keys() & packages.keys()) - ours)
        if kind == wanted and not re.match("hybrid|zero", name)
    )


def cpu_packages(in_tree: list[tuple[Style, str]]) -> dict[Style, str]:
    return {style: package for style, package in in_tree if package not in ACCELERATORS}


def make_page(lammps: str, tree: Path) -> str:
    ours, in_tree = registered_styles(lammps), styles_in_tree(tree)
    packages, exceptions, fitted = cpu_packages(in_tree), styles_with_exceptions(), fitted_styles()
    page = HEADING
    for kind in KINDS:
        columns = ["Style", "Package", "On the device"] + (["Done by"] if kind == "Pair" else [])
        page += f"\n## {kind.capitalize()}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|\n"
        for style in sorted(style for style in ours if style[0] == kind.lower()):
            resident = "yes"
            if style in exceptions:
                resident += ", but for [some options](styles.md#options-that-run-on-the-host)"
            way = "table" if style in fitted else "evaluator"
            cells = [f"`{style[1]}`", packages.get(style, OWN), resident, way]
            page += f"| {' | '.join(cells[: len(columns)])} |\n"
    return page + MISSING_HEADING + missing_rows(ours, in_tree)


def is_documented_version(tree: Path) -> bool:
    return f'"{DOCUMENTED_VERSION}"' in (tree / "src" / "version.h").read_text()


def expected_styles(page: str, tree: Path) -> set[Style]:
    """Those that the page gives a /gpu form, without those whose parents the tree lacks."""
    parents = {style for style, _ in styles_in_tree(tree)}
    parts = re.split(r"^## (\w+)$", page, flags=re.M)
    return {
        (kind.lower(), name)
        for kind, rows in zip(parts[1::2], parts[2::2], strict=True)
        for name, package in re.findall(r"^\| `(.*?)` \| (.*?) \| yes", rows, re.M)
        if package == OWN or (kind.lower(), name) in parents
    }


def check_other_version(page: str, lammps: str, tree: Path) -> None:
    kinds = {kind.lower() for kind in KINDS}
    ours = {style for style in registered_styles(lammps) if style[0] in kinds}
    if differing := ours ^ expected_styles(page, tree):
        sys.exit(f"The table and the plugin differ in {sorted(differing)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--src", type=Path, required=True, help="LAMMPS source tree")
    parser.add_argument("--check", action="store_true", help="fail if the page is out of date")
    parser.add_argument("lammps")
    args = parser.parse_args()
    path = DOC / "style-table.md"
    if not is_documented_version(args.src):
        if not args.check:
            sys.exit(f"The table is written from LAMMPS {DOCUMENTED_VERSION}")
        check_other_version(path.read_text(), args.lammps, args.src)
        return
    page = make_page(args.lammps, args.src)
    if not args.check:
        path.write_text(page)
    elif page != path.read_text():
        sys.exit(f"{path} is out of date: run this script without --check")


if __name__ == "__main__":
    main()
