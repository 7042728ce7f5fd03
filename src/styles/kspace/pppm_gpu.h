#pragma once

#include <cmath>

#include "domain.h"
#include "lib/kspace/pppm_term.h"
#include "memory.h"
#include "pppm_cg.h"
#include "pppm_tip4p.h"
#include "src/styles/kspace/kspace_gpu.h"

namespace tessera {

// The CPU class chooses the mesh, the order and g_ewald; the device does the rest.
template <class Cpu>
class PppmGPU : public KSpaceOnDevice<Cpu, PppmTerm> {
 public:
  using KSpaceOnDevice<Cpu, PppmTerm>::KSpaceOnDevice;

  void init() override {
    KSpaceOnDevice<Cpu, PppmTerm>::init();
    if (this->differentiation_flag == 1 && this->slabflag == 1) {
      this->context().report.note(
          "with diff ad and slab, the z forces are the gradient of the energy. The CPU overstates "
          "the mesh's by the slab factor, and differs here");
    }
  }
  // The device follows the box by itself.
  void setup() override {}

  // A diagnostic that the CPU class computes, from the state that its own compute() would have
  // left.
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
  // Before the CPU class allocates and fills a mesh of that size.
  void set_grid_global() override {
    Cpu::set_grid_global();
    with_lammps_errors(this->lmp, [&] {
      PppmTerm::check_size({this->nx_pppm, this->ny_pppm, this->nz_pppm}, this->order);
    });
  }

  MeshSettings mesh_settings() {
    return {this->sum_settings(),
            {this->nx_pppm, this->ny_pppm, this->nz_pppm},
            this->order,
            this->differentiation_flag == 1};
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
    if (slabflag == 1) {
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

}  // namespace tessera
