#include "src/output/text_dumps.h"

#include "dump_atom.h"
#include "dump_custom.h"
#include "dump_xyz.h"
#include "src/output/compressed_dumps.h"
#include "src/output/dump_styles.h"

namespace tessera {

void use_threaded_text_dumps(LAMMPS_NS::LAMMPS& lmp) {
  replace_dump_style<AtomDump<LAMMPS_NS::DumpAtom>>(lmp, "atom");
  replace_dump_style<CustomDump<LAMMPS_NS::DumpCustom>>(lmp, "custom");
  replace_dump_style<XyzDump<LAMMPS_NS::DumpXYZ>>(lmp, "xyz");
  use_threaded_compressed_dumps(lmp);
}

}  // namespace tessera
