// What LAMMPS's own classes access in a resident run, which LAMMPS does not declare. A wrong row
// gives a silently stale number, so the tests poison whatever the rows leave out.
#pragma once

#include <optional>

#include "lib/atoms/particle_fields.h"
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
  formula_word,
  function_of_names
};

// A row leaves out what the user names as inputs, which src/lammps/inputs.cpp must then know.
inline constexpr struct {
  Reader kind;
  const char* names;
  Access access;
} access_table[] = {
    // The CPU computes that search for neighbors or follow bonds have no row: they need ghosts.
    {Reader::compute,
     "pair bond angle dihedral improper pe pressure slice reduce reduce/region chunk/atom "
     "chunk/spread/atom global/atom property/chunk reduce/chunk gyration/shape "
     "gyration/shape/chunk",
     Access::of_globals()},
    {Reader::compute,
     "com displace/atom gyration msd msd/nongauss com/chunk gyration/chunk inertia/chunk msd/chunk",
     Access::reading({field::position})},
    {Reader::compute, "dipole dipole/chunk", Access::reading({field::position, field::dipole})},
    {Reader::compute,
     "heat/flux ke ke/atom momentum temp temp/com temp/partial temp/region vacf temp/chunk "
     "vacf/chunk vcm/chunk",
     Access::reading({field::velocity})},
    {Reader::compute, "temp/profile temp/ramp temp/rotate viscosity/cos angmom/chunk omega/chunk",
     Access::reading({field::position, field::velocity})},
    {Reader::compute, "sph/rho/atom", Access::reading({field::density})},
    {Reader::compute, "sph/e/atom sph/t/atom edpd/temp/atom",
     Access::reading({field::thermal_state})},
    {Reader::compute, "torque/chunk", Access::reading({field::position, field::force})},
    {Reader::compute,
     "pe/atom stress/atom property/atom temp/deform temp/asphere temp/sphere erotate/asphere "
     "erotate/sphere erotate/sphere/atom erotate/rigid ke/rigid SPEC/ATOM",
     Access::of_owned_atoms()},

    // These fixes return what they stored when they last ran, or its sum over the ranks.
    {Reader::fix_output,
     "ave/time ave/correlate ave/chunk ave/histo ave/histo/weight ave/moments vector controller "
     "balance dt/reset recenter nve/limit external colvars cmap shake rattle "
     "nvt npt nph nvt/sllod nvt/sphere npt/sphere nph/sphere nvt/asphere npt/asphere nph/asphere "
     "rigid rigid/nve rigid/nvt rigid/npt rigid/nph rigid/small rigid/nve/small rigid/nvt/small "
     "rigid/npt/small rigid/nph/small langevin gle baoab temp/rescale temp/berendsen temp/csvr "
     "temp/csld "
     "ehex thermal/conductivity viscosity electron/stopping ttm ttm/mod ttm/grid "
     "addforce aveforce setforce addtorque addtorque/group drag efield flow/gauss gravity indent "
     "freeze efield/lepton pafi rhok restrain smd spring spring/chunk spring/rg spring/self "
     "ti/spring "
     "wall/lj93 wall/lj126 wall/lj1043 wall/colloid wall/harmonic wall/harmonic/outside wall/morse "
     "wall/table wall/lepton wall/ees wall/region wall/region/ees "
     "deposit evaporate pour gcmc widom atom/swap mol/swap charge/regulation hmc "
     "bond/break bond/create bond/create/angle bond/swap bond/react",
     Access::of_globals()},
    // With an atom-style rate, it averages over the atoms in its region.
    {Reader::fix_output, "heat", Access::reading({field::position})},

    {Reader::fix_at_end_of_step,
     "ave/time ave/correlate ave/correlate/long ave/moments ave/histo ave/histo/weight ave/chunk "
     "vector controller halt print",
     Access::of_globals()},
    {Reader::fix_at_end_of_step, "ave/atom", Access::of_owned_atoms()},
    {Reader::fix_at_end_of_step, "ave/grid reaxff/bonds", Access::with_ghosts()},

    {Reader::dump, "custom custom/gz custom/zstd", Access::of_globals()},
    {Reader::dump, "atom atom/gz atom/zstd xyz xyz/gz xyz/zstd dcd xtc",
     Access::reading({field::position})},
    {Reader::dump, "cfg cfg/gz cfg/zstd yaml", Access::of_owned_atoms()},
    {Reader::dump_column, "id mol proc procp1 type typelabel element mass q", Access::of_globals()},
    {Reader::dump_column, "x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz",
     Access::reading({field::position})},
    {Reader::dump_column, "vx vy vz", Access::reading({field::velocity})},
    {Reader::dump_column, "fx fy fz", Access::reading({field::force})},

    // The other columns read no more than their computes.
    {Reader::thermo_column, "Fmax Fnorm", Access::reading({field::force})},
    {Reader::formula_word, "x y z", Access::reading({field::position})},
    {Reader::formula_word, "vx vy vz", Access::reading({field::velocity})},
    {Reader::formula_word, "fx fy fz fmax fnorm", Access::reading({field::force})},
    {Reader::formula_word,
     "PI version on off true false yes no sqrt exp ln log abs sign sin cos tan asin acos atan "
     "atan2 random normal ceil floor round ternary ramp stagger logfreq logfreq2 logfreq3 stride "
     "stride2 vdisplace swiggle cwiggle sum min max ave trap slope is_timeout step elapsed "
     "elaplong dt time cpu tpcpu spcpu cpuuse cpuremain part timeremain atoms bonds angles "
     "dihedrals impropers nbuild ndanger vol lx ly lz xlo xhi ylo yhi zlo zhi xy xz yz avecx "
     "avecy avecz bvecx bvecy bvecz cvecx cvecy cvecz xlat ylat zlat cella cellb cellc cellalpha "
     "cellbeta cellgamma density ecouple evdwl ecoul epair ebond eangle edihed eimp emol elong "
     "etail sort rsort id mol type mass q",
     Access::of_globals()},
    // Besides a region. The others are group functions, which the device sums if it can.
    {Reader::function_of_names,
     "gmask rmask grmask is_file is_os extract_setting label2type is_typelabel is_available "
     "is_active is_defined",
     Access::of_globals()},
};

inline std::optional<Access> declared_access(Reader kind, const std::string& name) {
  for (const auto& row : access_table) {
    if (row.kind == kind && among(name, row.names)) return row.access;
  }
  return std::nullopt;
}

}  // namespace tessera
