#!/usr/bin/env python3
"""Write doc/style-table.md from the styles that the plugin registers.

style_table.py --src LAMMPS_TREE lmp-tessera [--check]
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

DOC = Path(__file__).resolve().parent.parent / "doc"
KINDS = ["Pair", "KSpace", "Bond", "Angle", "Dihedral", "Improper", "Fix", "Compute"]
ACCELERATORS = {"GPU", "INTEL", "KOKKOS", "OPENMP", "OPT"}
DOCUMENTED_VERSION = "4 Jul 2026"
OWN = "Tessera's own"
# The plugin answers to their /gpu names with the CPU styles.
ON_CPU = {
    "amoeba",
    "hippo",
    "lj/cut/coul/msm",
}
HEADING = """# Table of styles

<!-- Written by scripts/style_table.py. -->

These are the styles with a `/gpu` form, and those of the stock GPU package that have none. A style
exists where LAMMPS has its package. Any other runs on the CPU; [step modes](step-modes.md) says
what that does to a run.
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
        ((kind.lower(), name), "" if header.parent.name == "src" else header.parent.name)
        for header in sorted((tree / "src").rglob("*.h"))
        for kind, name in re.findall(r"^(\w+)Style\(([^,]+),", header.read_text("latin-1"), re.M)
    ]


def styles_with_exceptions() -> set[Style]:
    """Those in the first column of the table of options that run on the host."""
    section = (DOC / "styles.md").read_text().split("## Options that run on the host")[1]
    rows = re.findall(r"^\| (\w+) (`[^|]*)\|", section.split("\n## ")[0], re.M)
    return {(kind.lower(), name) for kind, names in rows for name in re.findall("`(.*?)`", names)}


def make_page(lammps: str, tree: Path) -> str:
    ours, in_tree = registered_styles(lammps), styles_in_tree(tree)
    packages = {style: package for style, package in in_tree if package not in ACCELERATORS}
    stock = {(kind, name.removesuffix("/gpu")) for (kind, name), of in in_tree if of == "GPU"}
    exceptions = styles_with_exceptions()
    page = HEADING
    for kind in KINDS:
        page += f"\n## {kind.capitalize()}\n\n"
        page += "| Style | Package | On the device |\n|---|---|---|\n"
        for style in sorted(ours | (stock & packages.keys())):
            if style[0] != kind.lower():
                continue
            resident = "yes" if style in ours else "no: it runs on the CPU"
            if style in exceptions:
                resident += ", but for [some options](styles.md#options-that-run-on-the-host)"
            package = packages.get(style, OWN)
            page += f"| `{style[1]}` | {package} | {resident} |\n"
    return page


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
