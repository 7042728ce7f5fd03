// What LAMMPS's own fixes access at their hooks inside a step, when they run on the host. A fix
// without a row is called on every step, and may read and change anything.
#pragma once

#include <optional>

#include "lib/atoms/particle_fields.h"
#include "src/core/atoms/access.h"
#include "src/lammps/style_names.h"

namespace tessera {

struct FixAccess {
  enum class Atoms {
    all,
    in_groups,         // the fix's own, and any second one; see groups_of()
    named,             // by their IDs; see atoms_named_by()
    named_and_ghosts,  // the same on one rank; on several, the fix looks for them among the ghosts
  };
  enum class Due { always, every_nevery };

  // With `whole_atoms`, the fix may also invoke any compute. Any field that it writes, it reads. Of
  // fewer than all atoms, only positions (with images), velocities and forces can be had.
  Access access;
  Atoms atoms = Atoms::all;
  Due due = Due::always;

  // Whether it may also change the settings of other styles, or evaluate the forces.
  bool changes_anything() const { return (FieldSet::all() - access.writes).empty(); }
};

namespace fix_access {

constexpr Access changing(FieldSet writes, const Access& read) {
  return read | Access{writes, writes};
}

inline constexpr Access pulls = changing({field::force}, Access::reading({field::position}));
inline constexpr Access pushes_by_formula =
    changing({field::force, field::torque}, Access::of_owned_atoms());
inline constexpr Access integrates = changing(
    FieldSet{field::position, field::velocity} | particle_fields, Access::of_owned_atoms());
inline constexpr Access rescales = changing({field::velocity}, Access::of_owned_atoms());
// Like `integrates`, but with no compute or variable.
inline constexpr Access moves = changing(
    FieldSet{field::position, field::velocity} | particle_fields, Access::reading({field::force}));

}  // namespace fix_access

inline constexpr struct {
  const char* names;
  FixAccess declared;
} fix_access_table[] = {
    {"restrain", {fix_access::pulls, FixAccess::Atoms::named_and_ghosts}},
    {"colvars", {fix_access::pulls, FixAccess::Atoms::named}},
    {"smd spring/rg accelerate/cos rhok", {fix_access::pulls, FixAccess::Atoms::in_groups}},
    {"flow/gauss",
     {fix_access::changing({field::force}, Access::reading({field::velocity})),
      FixAccess::Atoms::in_groups}},
    {"store/force", {Access::reading({field::force}), FixAccess::Atoms::in_groups}},
    {"tmd",
     {fix_access::changing({field::position, field::velocity, field::force}, Access::of_globals()),
      FixAccess::Atoms::in_groups}},
    {"ttm ttm/mod", {fix_access::pulls | Access::reading({field::velocity})}},
    {"addtorque addtorque/group addtorque/atom settorque/atom damping/cundall efield/lepton freeze "
     "neb propel/self spring/chunk viscous/sphere wall/ees wall/gran wall/gran/region wall/lepton "
     "wall/region/ees",
     {fix_access::pushes_by_formula}},
    {"nve/sphere nvk baoab gld", {fix_access::moves}},
    {"nvt/sphere npt/sphere nph/sphere", {fix_access::integrates}},
    {"pafi", {fix_access::integrates | fix_access::pulls}},
    {"momentum/chunk", {fix_access::rescales}},
    {"GROUP bond/break bond/create bond/create/angle bond/swap",
     {Access::everything(), FixAccess::Atoms::all, FixAccess::Due::every_nevery}},

    // These have a device form, but not for every option.
    {"setforce addforce aveforce efield gravity indent langevin spring/self wall/region "
     "wall/lj93 wall/lj126 wall/lj1043 wall/harmonic wall/harmonic/outside wall/morse "
     "wall/colloid wall/table",
     {fix_access::pushes_by_formula}},
    {"momentum temp/berendsen temp/csld temp/csvr temp/rescale", {fix_access::rescales}},
    {"nve nvt npt nph nvt/sllod nve/asphere nvt/asphere npt/asphere nph/asphere wall/reflect",
     {fix_access::integrates}},
};

inline std::optional<FixAccess> declared_fix_access(const std::string& style) {
  for (const auto& row : fix_access_table) {
    if (among(style, row.names)) return row.declared;
  }
  return std::nullopt;
}

}  // namespace tessera
