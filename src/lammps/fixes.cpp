// Styles are told by name, since a LAMMPS without some of these classes could not cast to them.
#include "src/lammps/fixes.h"

#include "fix_ave_atom.h"
#include "fix_ave_chunk.h"
#include "fix_ave_correlate.h"
#include "fix_ave_correlate_long.h"
#include "fix_ave_grid.h"
#include "fix_ave_histo.h"
#include "fix_ave_time.h"
#include "fix_halt.h"
#include "fix_indent.h"
#include "fix_print.h"
#include "fix_temp_csvr.h"
#include "fix_vector.h"
#include "src/lammps/enums.h"
#include "src/lammps/style_names.h"
#include "universe.h"

#if __has_include("fix_ave_moments.h")
#include "fix_ave_moments.h"
#endif

namespace tessera {

using namespace LAMMPS_NS;

const bigint* next_step_of(const Fix& fix) {
  const std::string style = fix.style;
  if (style == "ave/time") return &static_cast<const FixAveTime&>(fix).nvalid;
  if (style == "ave/correlate") return &static_cast<const FixAveCorrelate&>(fix).nvalid;
  if (style == "ave/correlate/long") return &static_cast<const FixAveCorrelateLong&>(fix).nvalid;
#if __has_include("fix_ave_moments.h")
  if (style == "ave/moments") return &static_cast<const FixAveMoments&>(fix).nvalid;
#endif
  if (style == "ave/atom") return &static_cast<const FixAveAtom&>(fix).nvalid;
  if (style == "ave/chunk") return &static_cast<const FixAveChunk&>(fix).nvalid;
  if (style == "ave/grid") return &static_cast<const FixAveGrid&>(fix).nvalid;
  if (among(style, "ave/histo ave/histo/weight"))
    return &static_cast<const FixAveHisto&>(fix).nvalid;
  if (style == "vector") return &static_cast<const FixVector&>(fix).nextstep;
  if (style == "print") return &static_cast<const FixPrint&>(fix).next_print;
  // Beside other partitions it may listen for their halts whenever it is called.
  if (style != "halt" || fix.universe->nworlds > 1) return nullptr;
  const auto& halt = static_cast<const FixHalt&>(fix);
  return halt.attribute == lammps_enum::time_limit ? &halt.nextstep : nullptr;
}

IndentMembers members_of_indent(const Fix& indent) {
  auto& fix = static_cast<FixIndent&>(const_cast<Fix&>(indent));
  return {fix.istyle,
          fix.cdim,
          fix.side,
          fix.planeside,
          fix.k,
          fix.indenter,
          &fix.indenter_flag,
          {&fix.xvalue, &fix.yvalue, &fix.zvalue, &fix.rvalue, &fix.pvalue},
          {fix.xstr, fix.ystr, fix.zstr, fix.rstr, fix.pstr}};
}

CsvrMembers members_of_csvr(const Fix& csvr) {
  auto& fix = static_cast<FixTempCSVR&>(const_cast<Fix&>(csvr));
  return {fix.temperature, fix.tstr, fix.t_start, fix.t_stop, fix.t_period, fix.energy, fix.random};
}

double sum_of_squared_noises(Fix& csvr, int count) {
  return static_cast<FixTempCSVR&>(csvr).sumnoises(count);
}

}  // namespace tessera
