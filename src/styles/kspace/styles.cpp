#include <cmath>

#include "domain.h"
#include "ewald.h"
#include "lib/analysis/group_mesh.h"
#include "lib/analysis/group_waves.h"
#include "lib/kspace/ewald_term.h"
#include "lib/kspace/pppm_term.h"
#include "memory.h"
#include "modify.h"
#include "pppm_cg.h"
#include "pppm_tip4p.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/registry.h"
#include "src/lammps/computes.h"
#include "src/styles/kspace/kspace_gpu.h"

namespace tessera {
namespace {

class EwaldGPU final : public KSpaceOnDevice<LAMMPS_NS::Ewald, EwaldTerm> {
 public:
  using KSpaceOnDevice::KSpaceOnDevice;

  // As on the CPU, charges that change later leave the choice of waves alone.
  void setup() override {
    Ewald::setup();
    const double atoms = max(static_cast<double>(atom->natoms), 1.0);
    settings_ = {{},
                 triclinic != 0,
                 kewaldflag != 0,
                 2 * q2 * g_ewald / (std::sqrt(pi * atoms) * accuracy),
                 read_box(*lmp).cell,
                 {kxmax_orig, kymax_orig, kzmax_orig},
                 {{kxmax, kymax, kzmax}, gsqmx}};
  }

  void compute_group_group(int group, int other_group, int overlap) override {
    if (refuses_groups()) return Ewald::compute_group_group(group, other_group, overlap);
    sum_groups(group, other_group, overlap != 0, [&](const GroupCharges& charges) {
      if (!group_waves_) group_waves_.emplace(context().system);
      EwaldSettings settings = settings_;
      static_cast<SumSettings&>(settings) = sum_settings();
      return group_waves_->interaction(settings, charges);
    });
  }

  bool update_term() override {
    static_cast<SumSettings&>(settings_) = sum_settings();
    return term().configure(settings_);
  }

 private:
  EwaldSettings settings_{};
  std::optional<GroupWaves> group_waves_;
};

// The CPU class chooses the mesh, the order and g_ewald; the device does the rest.
template <class Cpu>
class PppmGPU : public KSpaceOnDevice<Cpu, PppmTerm> {
 public:
  using KSpaceOnDevice<Cpu, PppmTerm>::KSpaceOnDevice;

  void init() override {
    KSpaceOnDevice<Cpu, PppmTerm>::init();
    if (uses_diff_ad() && this->slabflag == slab_corrected) {
      this->context().report.note(
          "with diff ad and slab, the z forces are the gradient of the energy. The CPU overstates "
          "the mesh's by the slab factor, and differs here");
    }
  }
  // The device follows the box by itself.
  void setup() override {}

  void compute_group_group(int group, int other_group, int overlap) override {
    if (uses_diff_ad() || this->refuses_groups())
      return Cpu::compute_group_group(group, other_group, overlap);
    this->sum_groups(group, other_group, overlap != 0, [&](const GroupCharges& charges) {
      if (!group_mesh_) group_mesh_.emplace(this->context().system);
      return group_mesh_->interaction(mesh_settings(), charges);
    });
  }

  bool update_term() override { return this->term().configure(mesh_settings()); }

 protected:
  // Checks the mesh's size before the CPU class allocates and fills it.
  void set_grid_global() override {
    Cpu::set_grid_global();
    with_lammps_errors(this->lmp, [&] {
      PppmTerm::check_size({this->nx_pppm, this->ny_pppm, this->nz_pppm}, this->order);
    });
  }

  bool uses_diff_ad() const { return this->differentiation_flag == 1; }
  virtual MeshSettings mesh_settings() {
    return {this->sum_settings(),
            {this->nx_pppm, this->ny_pppm, this->nz_pppm},
            this->order,
            uses_diff_ad()};
  }

 private:
  std::optional<GroupMesh> group_mesh_;
};

class PppmCgGPU final : public PppmGPU<LAMMPS_NS::PPPMCG> {
 public:
  using PppmGPU::PppmGPU;

  void init() override {
    PppmGPU::init();
    for (const LAMMPS_NS::Compute* compute : modify->get_compute_by_style("^group/group")) {
      if (!members_of_group_group(*compute).has_mesh_part) continue;
      context().report.note(
          "the energy of compute group/group with pppm/cg is counted as with pppm. The CPU leaves "
          "out half of the mesh's between separate groups, and differs here");
    }
  }

 private:
  MeshSettings mesh_settings() override {
    MeshSettings settings = PppmGPU::mesh_settings();
    settings.least_charge = std::nextafter(smallq, HUGE_VAL);
    return settings;
  }
};

class PppmTip4pGPU final : public PppmGPU<LAMMPS_NS::PPPMTIP4P> {
 public:
  using PppmGPU::PppmGPU;

  void init() override {
    PppmGPU::init();
    if (slabflag == slab_corrected) {
      context().report.note(
          "the energy of pppm/tip4p includes the slab correction. The CPU has that only in the "
          "forces, and differs here");
    }
  }

  // The CPU class spreads an oxygen's charge from the atom, but onto the cells around its charge
  // site. It needs the cells that its own compute() would have left.
  bool sums_groups_on_device() const override { return false; }
  void compute_group_group(int group, int other_group, int overlap) override {
    PPPMTIP4P::setup();  // NOLINT(bugprone-parent-virtual-call)
    if (atom->nmax > nmax) {
      nmax = atom->nmax;
      memory->grow(part2grid, nmax, 3, "pppm:part2grid");
    }
    boxlo = triclinic != 0 ? domain->boxlo_lamda : domain->boxlo;
    if (triclinic != 0) domain->x2lamda(atom->nlocal);
    particle_map();
    if (triclinic != 0) domain->lamda2x(atom->nlocal);
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    PPPMTIP4P::compute_group_group(group, other_group, overlap);
  }

  bool update_term() override {
    // Bonds would have to be over twice their length, and in one line, to go past this.
    constexpr double max_stretch = 4;
    const WaterCharges::Settings water{{typeO - 1, typeH - 1, alpha},
                                       max_stretch * std::fabs(qdist)};
    return term().configure(mesh_settings(), water);
  }
};

}  // namespace

void add_kspace_styles(Registry& registry) {
  registry.kspace<EwaldGPU>("ewald/gpu");
  registry.kspace<PppmGPU<LAMMPS_NS::PPPM>>("pppm/gpu");
  registry.kspace<PppmCgGPU>("pppm/cg/gpu");
  registry.kspace<PppmTip4pGPU>("pppm/tip4p/gpu");
}

}  // namespace tessera
