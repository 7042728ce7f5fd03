#include <utility>

#include "domain.h"
#include "fix_indent.h"
#include "lib/external/walls.h"
#include "src/core/registry.h"
#include "src/lammps/enums.h"
#include "src/lammps/fixes.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

using LAMMPS_NS::FixIndent;

namespace {

class IndentGPU final : public PerAtomFix<FixIndent, Indenter> {
 public:
  using PerAtomFix::PerAtomFix;

  std::string obstacle() const override {
    const int geometry = members_of_indent(*this).shape;
    if (geometry == lammps_enum::cone) return "cone";
    // The CPU's distance from the axis then depends on the image of the axis that it picks.
    if (geometry == lammps_enum::cylinder && domain->triclinic != 0)
      return "a cylinder in a triclinic box";
    return PerAtomFix::obstacle();
  }

  bool sees_wrapping() const override {
    return members_of_indent(*this).shape == lammps_enum::plane;
  }

  // post_force() also places the indenter for dump image, so run it on an empty group.
  void fetch_atom_state() override {
    const int group_bit = std::exchange(groupbit, 0);
    FixIndent::post_force(0);
    groupbit = group_bit;
    fetch_state();
  }

 private:
  enum Value { x, y, z, radius, position };

  std::vector<Argument> arguments() override {
    const IndentMembers members = members_of_indent(*this);
    std::vector<Argument> all;
    for (const Value value : {x, y, z, radius, position})
      all.push_back({members.variables[value], members.values[value]});
    all[radius].sign = Sign::not_negative;
    return all;
  }

  Indenter operation() override {
    const IndentMembers members = members_of_indent(*this);
    const auto& values = members.values;
    Vec3d axis{};
    if (members.shape != lammps_enum::sphere) axis.set(members.axis, 1);
    if (members.shape == lammps_enum::plane)
      return {{}, {}, axis, *values[position], -1.0 * members.plane_side, members.stiffness};
    Vec3d centre{*values[x], *values[y], *values[z]};
    // The device's box is not periodic along z in two dimensions.
    if (domain->dimension == 2) centre.z = std::remainder(centre.z, domain->zprd);
    const double sense = members.outside != 0 ? 1 : -1;
    return {centre, Vec3d{1, 1, 1} - axis, {}, *values[radius], sense, members.stiffness};
  }

  RankTally tally() override {
    return {members_of_indent(*this).sums, members_of_indent(*this).totalled};
  }
};

}  // namespace

void add_indenter(Registry& registry) { registry.fix<IndentGPU>("indent/gpu"); }

}  // namespace tessera
