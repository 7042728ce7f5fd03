// The fixes that set, add to, project or ignore forces.

#include "atom.h"
#include "fix_addforce.h"
#include "fix_aveforce.h"
#include "fix_efield.h"
#include "fix_enforce2d.h"
#include "fix_gravity.h"
#include "fix_lineforce.h"
#include "fix_nve_noforce.h"
#include "fix_planeforce.h"
#include "fix_setforce.h"
#include "fix_viscous.h"
#include "lib/external/applied_force.h"
#include "src/core/registry.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

namespace {

using Keep = ProjectForce::Keep;

// For the CPU classes that take a force and a region.
template <class Cpu, class Operation>
class ForceFix : public PerAtomFix<Cpu, Operation> {
 public:
  using PerAtomFix<Cpu, Operation>::PerAtomFix;

 protected:
  std::vector<Argument> arguments() override {
    return {{this->xstr, &this->xvalue}, {this->ystr, &this->yvalue}, {this->zstr, &this->zvalue}};
  }
  const LAMMPS_NS::Region* confined_to() const override { return this->region; }

  Vec3d axes() const { return axes_of(this->xstyle, this->ystyle, this->zstyle); }
  Vec3d value() const {
    return replace_along(axes(), {}, {this->xvalue, this->yvalue, this->zvalue});
  }
};

struct SetForceGPU final : ForceFix<LAMMPS_NS::FixSetForce, SetForce> {
  using ForceFix::ForceFix;

  SetForce operation() override { return {axes(), value()}; }
  RankTally tally() override { return {foriginal, &force_flag}; }
};

struct AddForceGPU final : ForceFix<LAMMPS_NS::FixAddForce, AddForce> {
  using ForceFix::ForceFix;

  std::string obstacle() const override {
    // The CPU then keeps the virial of the last step that it acted on.
    if (nevery > 1 && thermo_virial != 0) return "both every and a virial";
    return ForceFix::obstacle();
  }
  std::vector<Argument> arguments() override {
    std::vector<Argument> all = ForceFix::arguments();
    all.push_back({estr});
    return all;
  }
  AddForce operation() override { return {value()}; }
  RankTally tally() override { return {foriginal, &force_flag}; }
};

struct AveForceGPU final : ForceFix<LAMMPS_NS::FixAveForce, AverageForce> {
  using ForceFix::ForceFix;

  AverageForce operation() override { return {axes(), value()}; }
  void fetch_state() override { store_vector(solution().total, foriginal_all); }
};

struct EfieldGPU final : PerAtomFix<LAMMPS_NS::FixEfield, ElectricField> {
  using PerAtomFix::PerAtomFix;

  std::vector<Argument> arguments() override {
    return {{xstr, &ex, qe2f}, {ystr, &ey, qe2f}, {zstr, &ez, qe2f}, {estr}, {pstr}};
  }
  const LAMMPS_NS::Region* confined_to() const override { return region; }
  ElectricField operation() override {
    const auto scale = [&](int style) { return style == ATOM ? qe2f : 1.0; };
    return {{ex, ey, ez},
            {scale(xstyle), scale(ystyle), scale(zstyle)},
            qe2f,
            varflag == CONSTANT ? 1.0 : 0.0};
  }
  RankTally tally() override { return {fsum, &force_flag}; }
};

struct GravityGPU final : PerAtomFix<LAMMPS_NS::FixGravity, Gravity> {
  using PerAtomFix::PerAtomFix;

  std::vector<Argument> arguments() override {
    return {{mstr, &magnitude}, {vstr, &vert}, {pstr, &phi}, {tstr, &theta},
            {xstr, &xdir},      {ystr, &ydir}, {zstr, &zdir}};
  }
  // The energy depends on the wrapped positions.
  bool sees_wrapping() const override { return true; }
  int groups() const override { return disable != 0 ? 0 : groupbit; }
  Gravity operation() override {
    set_acceleration();
    return {{xacc, yacc, zacc}};
  }
  RankTally tally() override { return {&egrav, &eflag}; }
};

struct ViscousGPU final : PerAtomFix<LAMMPS_NS::FixViscous, Drag> {
  using PerAtomFix::PerAtomFix;

  Drag operation() override { return {}; }
  std::vector<double> table() const override { return {gamma + 1, gamma + 1 + atom->ntypes}; }
};

template <class Cpu, Keep keep>
struct ProjectionGPU final : PerAtomFix<Cpu, ProjectForce> {
  using PerAtomFix<Cpu, ProjectForce>::PerAtomFix;

  ProjectForce operation() override { return {{this->xdir, this->ydir, this->zdir}, keep}; }
};

struct NveNoforceGPU final : PerAtomFix<LAMMPS_NS::FixNVENoforce, Coast> {
  using PerAtomFix::PerAtomFix;

  Coast operation() override { return {dtv}; }
};

struct Enforce2dGPU final : PerAtomFix<LAMMPS_NS::FixEnforce2D, Flatten> {
  using PerAtomFix::PerAtomFix;

  Flatten operation() override { return {}; }
};

}  // namespace

void add_force_fixes(Registry& registry) {
  registry.fix<AddForceGPU>("addforce/gpu");
  registry.fix<AveForceGPU>("aveforce/gpu");
  registry.fix<EfieldGPU>("efield/gpu");
  registry.fix<Enforce2dGPU>("enforce2d/gpu");
  registry.fix<GravityGPU>("gravity/gpu");
  registry.fix<ProjectionGPU<LAMMPS_NS::FixLineForce, Keep::along>>("lineforce/gpu");
  registry.fix<NveNoforceGPU>("nve/noforce/gpu");
  registry.fix<ProjectionGPU<LAMMPS_NS::FixPlaneForce, Keep::across>>("planeforce/gpu");
  registry.fix<SetForceGPU>("setforce/gpu");
  registry.fix<ViscousGPU>("viscous/gpu");
}

}  // namespace tessera
