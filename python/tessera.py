"""LAMMPS with Tessera, from Python.

    import tessera
    lmp = tessera.lammps()

After the import, every LAMMPS of this process has the plugin and finds the potentials, so ASE's
and other drivers' do too. Run this file once to make it importable by the Python that runs it.
"""

import importlib
import os
import site
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

_HERE = Path(__file__).resolve().parent
PREFIX = _HERE.parent.parent
EXAMPLES = PREFIX / "share/tessera/examples"


def lammps(cmdargs: Sequence[str] = (), comm: object = None) -> object:
    """An instance of LAMMPS's own class, with `-sf gpu` before the other arguments."""
    module = importlib.import_module("lammps")
    return module.lammps(cmdargs=["-sf", "gpu", *cmdargs], comm=comm)


def _add_to_path(variable: str, folder: Path) -> None:
    folders = [name for name in os.environ.get(variable, "").split(os.pathsep) if name]
    os.environ[variable] = os.pathsep.join(dict.fromkeys([*folders, str(folder)]))


def _register() -> None:
    packages = Path(sysconfig.get_path("purelib"))
    if not os.access(packages, os.W_OK):
        packages = Path(site.getusersitepackages())
    packages.mkdir(parents=True, exist_ok=True)
    (packages / "tessera.pth").write_text(f"{_HERE}\n")
    print(f"Wrote {packages / 'tessera.pth'}")


if __name__ == "__main__":
    _register()
else:
    # The module beside this file must win over that of any other LAMMPS.
    sys.path.insert(0, str(_HERE))
    _add_to_path("LAMMPS_PLUGIN_PATH", PREFIX / "lib/tessera")
    _add_to_path("LAMMPS_POTENTIALS", PREFIX / "share/tessera/lammps/potentials")
