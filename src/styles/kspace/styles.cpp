#include <cmath>

#include "domain.h"
#include "ewald.h"
#include "lib/kspace/ewald_term.h"
#include "lib/kspace/pppm_term.h"
#include "memory.h"
#include "pppm_cg.h"
#include "pppm_tip4p.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/registry.h"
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

  // The CPU class computes this, and needs the phases that its own compute() would have left.
  void compute_group_group(int group, int other_group, int same_group) override {
    // Ewald::setup() resizes the per-atom phases only when kmax grows.
    if (atom->nmax > nmax) {
      if (group_allocate_flag != 0) deallocate_groups();
      kmax = 0;
    }
    Ewald::setup();
    triclinic != 0 ? eik_dot_r_triclinic() : eik_dot_r();
    Ewald::compute_group_group(group, other_group, same_group);
  }

  bool update_term() override {
    static_cast<SumSettings&>(settings_) = sum_settings();
    return term().configure(settings_);
  }

 private:
  EwaldSettings settings_{};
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

  // The CPU class computes this, and needs the mesh cells that its own compute() would have left.
  void compute_group_group(int group, int other_group, int same_group) override {
    Cpu::setup();
    const LAMMPS_NS::Atom& atom = *this->atom;
    LAMMPS_NS::Domain& domain = *this->domain;
    if (atom.nmax > this->nmax) {
      this->nmax = atom.nmax;
      this->memory->grow(this->part2grid, this->nmax, 3, "pppm:part2grid");
    }
    this->boxlo = this->triclinic != 0 ? domain.boxlo_lamda : domain.boxlo;
    if (this->triclinic != 0) domain.x2lamda(atom.nlocal);
    this->particle_map();
    if (this->triclinic != 0) domain.lamda2x(atom.nlocal);
    Cpu::compute_group_group(group, other_group, same_group);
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
  MeshSettings mesh_settings() {
    return {this->sum_settings(),
            {this->nx_pppm, this->ny_pppm, this->nz_pppm},
            this->order,
            uses_diff_ad()};
  }
};

class PppmCgGPU final : public PppmGPU<LAMMPS_NS::PPPMCG> {
 public:
  using PppmGPU::PppmGPU;

  void compute_group_group(int group, int other_group, int same_group) override {
    memory->grow(is_charged, atom->nmax, "pppm/cg:is_charged");
    num_charged = 0;
    for (int i = 0; i < atom->nlocal; ++i) {
      if (std::fabs(atom->q[i]) > smallq) is_charged[num_charged++] = i;
    }
    PppmGPU::compute_group_group(group, other_group, same_group);
  }

  bool update_term() override {
    MeshSettings settings = mesh_settings();
    settings.least_charge = std::nextafter(smallq, HUGE_VAL);
    return term().configure(settings);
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
