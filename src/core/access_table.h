// What LAMMPS's own classes access in a resident run, which LAMMPS does not declare. A wrong row
// gives a silently stale number, so the tests poison whatever the rows leave out.
#pragma once

#include <optional>

#include "src/core/atoms/access.h"
#include "src/lammps/style_names.h"

namespace tessera {

enum class Reader {
  compute,
  fix_output,
  fix_at_end_of_step,
  dump,
  dump_column,
  thermo_column,
  formula_word
};

// A row leaves out the computes, fixes and variables that the user names as inputs.
inline constexpr struct {
  Reader kind;
  const char* names;
  Access access;
} access_table[] = {
    {Reader::compute, "pair bond angle dihedral improper", Access::of_globals()},
    {Reader::compute, "com msd", Access::reading({field::position})},
    {Reader::compute, "ke ke/atom temp temp/com temp/partial vacf",
     Access::reading({field::velocity})},
    {Reader::compute,
     "chunk/atom heat/flux pe pe/atom pressure reduce stress/atom temp/asphere temp/deform "
     "temp/region temp/chunk temp/profile temp/ramp",
     Access::of_owned_atoms()},

    // These fixes return what they stored when they last ran.
    {Reader::fix_output,
     "ave/time ave/correlate ave/chunk ave/histo vector temp/rescale temp/berendsen temp/csvr "
     "balance restrain smd spring/rg colvars",
     Access::of_globals()},
    {Reader::fix_at_end_of_step, "ave/time ave/correlate ave/chunk halt print",
     Access::of_globals()},
    {Reader::fix_at_end_of_step, "ave/atom ave/histo ave/histo/weight", Access::of_owned_atoms()},

    {Reader::dump, "custom custom/gz custom/zstd", Access::of_globals()},
    {Reader::dump, "atom atom/gz atom/zstd xyz xyz/gz xyz/zstd dcd xtc",
     Access::reading({field::position})},
    {Reader::dump_column, "id mol proc procp1 type typelabel element mass q", Access::of_globals()},
    {Reader::dump_column, "x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz",
     Access::reading({field::position})},
    {Reader::dump_column, "vx vy vz", Access::reading({field::velocity})},
    {Reader::dump_column, "fx fy fz", Access::reading({field::force})},

    // The other columns read no more than their computes.
    {Reader::thermo_column, "Fmax Fnorm", Access::of_owned_atoms()},
    {Reader::formula_word,
     "PI version on off true false yes no sqrt exp ln log abs sign sin cos tan asin acos atan "
     "atan2 random normal ceil floor round ternary ramp stagger logfreq logfreq2 logfreq3 stride "
     "stride2 vdisplace swiggle cwiggle sum min max ave trap slope is_timeout step elapsed "
     "elaplong dt time cpu tpcpu spcpu cpuuse cpuremain part timeremain atoms bonds angles "
     "dihedrals impropers nbuild ndanger vol lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz avecx "
     "avecy avecz bvecx bvecy bvecz cvecx cvecy cvecz xlat ylat zlat cella cellb cellc cellalpha "
     "cellbeta cellgamma density ecouple evdwl ecoul epair ebond eangle edihed eimp emol elong "
     "etail",
     Access::of_globals()},
};

inline std::optional<Access> declared_access(Reader kind, const std::string& name) {
  for (const auto& row : access_table) {
    if (row.kind == kind && among(name, row.names)) return row.access;
  }
  return std::nullopt;
}

}  // namespace tessera
