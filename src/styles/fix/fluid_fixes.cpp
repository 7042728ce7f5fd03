// The fixes of SPH and of mesoscale DPD.
#include "src/core/registry.h"

#include "domain.h"
#include "fix_edpd_source.h"
#include "fix_mvv_dpd.h"
#include "fix_mvv_edpd.h"
#include "fix_sph.h"
#include "fix_sph_stationary.h"
#include "lib/meso/fluid_actions.h"
#include "src/core/atoms/host_fields.h"
#include "src/core/regions.h"
#include "src/styles/fix/fix_on_device.h"

namespace tessera {
namespace {

std::string unless_atoms_have(LAMMPS_NS::Atom& atom, FieldSet fields) {
  return HostFields(atom).has(fields) ? "" : "this atom style";
}

struct SphGPU final : FixOnDevice<LAMMPS_NS::FixSPH, SphVerlet> {
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    if (domain->deform_vremap != 0) return "fix deform remap v";
    return unless_atoms_have(*atom, {field::density, field::thermal_state});
  }
  StepAction& send_state() override {
    action().configure({groupbit, time_step(), /*moves=*/true});
    return action();
  }

  // It sets the estimates to the velocities, but only once LAMMPS has made its ghosts.
  void setup_pre_force(int vflag) override {
    bool changes = false;
    for (int i = 0; i < atom->nlocal; ++i)
      changes |=
          (atom->mask[i] & groupbit) != 0 && as_vectors(atom->vest)[i] != as_vectors(atom->v)[i];
    if (context().system.ranks.any(changes)) {
      context().report.note(
          "as a run starts, /gpu SPH styles see the present velocities of all neighbors. The CPU's "
          "see old ones on ghosts, and differ here");
    }
    FixSPH::setup_pre_force(vflag);
  }
};

struct SphStationaryGPU final : FixOnDevice<LAMMPS_NS::FixSPHStationary, SphVerlet> {
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    return unless_atoms_have(*atom, {field::density, field::thermal_state});
  }
  StepAction& send_state() override {
    action().configure({groupbit, time_step(), /*moves=*/false});
    return action();
  }
};

template <class Cpu>
struct MvvGPU final : FixOnDevice<Cpu, ModifiedVerlet> {
  static constexpr bool heats = std::is_same_v<Cpu, LAMMPS_NS::FixMvvEDPD>;
  using FixOnDevice<Cpu, ModifiedVerlet>::FixOnDevice;

  std::string obstacle() const override {
    return unless_atoms_have(
        *this->atom, heats ? FieldSet{field::thermal_state} : FieldSet{field::estimated_velocity});
  }
  StepAction& send_state() override {
    this->action().configure({this->groupbit, this->time_step(), this->verlet, heats});
    return this->action();
  }
};

struct EdpdSourceGPU final : FixOnDevice<LAMMPS_NS::FixEDPDSource, HeatSource> {
  // The CPU class's value of `option`. Its sphere has the radius to the power 3/2.
  static constexpr int sphere = 0;
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    if (option == sphere) return "the keyword sphere";
    const std::string reason =
        unless_atoms_have(*atom, {field::estimated_temperature, field::heating});
    return reason.empty() ? region_obstacle(region) : reason;
  }
  bool sees_wrapping() const override { return true; }
  StepAction& send_state() override {
    const bool is_cuboid = region == nullptr;
    action().configure(
        {groupbit, read_shape(region), is_cuboid ? vector_at(center) : Vec3d{},
         is_cuboid ? Vec3d{dLx, dLy, dLz} * 0.5 : Vec3d{HUGE_VAL, HUGE_VAL, HUGE_VAL}, value});
    return action();
  }
};

}  // namespace

void add_meso_dpd_fixes(Registry& registry) {
  registry.fix<EdpdSourceGPU>("edpd/source/gpu");
  registry.fix<MvvGPU<LAMMPS_NS::FixMvvDPD>>("mvv/dpd/gpu");
  registry.fix<MvvGPU<LAMMPS_NS::FixMvvEDPD>>("mvv/edpd/gpu");
}

void add_sph_fixes(Registry& registry) {
  registry.fix<SphGPU>("sph/gpu");
  registry.fix<SphStationaryGPU>("sph/stationary/gpu");
}

}  // namespace tessera
