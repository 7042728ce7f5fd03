#include "kspace/pppm_gpu.h"

#include "atom.h"
#include "domain.h"
#include "memory.h"
#include "plugin/context.h"
#include "plugin/errors.h"

namespace tessera {

void PppmGPU::init() {
  PPPM::init();
  if (differentiation_flag == 1 && slabflag == 1 && me == 0) {
    error->warning(
        FLERR,
        "With diff ad and slab, LAMMPS's PPPM overstates the mesh's z forces by the slab "
        "factor, and Tessera follows it. Use kspace_modify diff ik");
  }
  with_lammps_errors(lmp, [&] {
    attach();
    if (!term_) term_ = std::make_unique<PppmTerm>(context().system);
  });
}

Request PppmGPU::start_tallies(int eflag, int vflag) {
  ev_init(eflag, vflag);
  return {vflag_global != 0, eflag_global != 0, vflag_atom != 0, eflag_atom != 0};
}

bool PppmGPU::update_term() {
  if (atom->natoms != natoms_original) {
    qsum_qsq();
    natoms_original = atom->natoms;
  }
  return term_->configure({{nx_pppm, ny_pppm, nz_pppm},
                           order,
                           differentiation_flag == 1,
                           g_ewald,
                           slab_volfactor,
                           slabflag == 1,
                           slabflag != 2,
                           qqrd2e * scale,
                           qsum,
                           qsqsum});
}

// Unlike other styles, a kspace style holds the totals of all ranks.
void PppmGPU::add_sums(Request request, const Sums<double>& own) {
  Sums<double> sums = own;
  context().system.ranks.sum(&sums.energy, sizeof(sums) / sizeof(double));
  if (request.energy) energy += sums.energy;
  if (request.virial) add_virial(sums.virial, virial);
}

void PppmGPU::add_atom_sums(Request request, const std::vector<AtomSums>& sums) {
  add_to_atoms(request, sums, eatom, vatom);
}

// A diagnostic that the CPU class computes, from the state that its own compute() would have left.
void PppmGPU::compute_group_group(int group, int other_group, int same_group) {
  PPPM::setup();
  if (atom->nmax > nmax) {
    nmax = atom->nmax;
    memory->grow(part2grid, nmax, 3, "pppm:part2grid");
  }
  boxlo = triclinic != 0 ? domain->boxlo_lamda : domain->boxlo;
  if (triclinic != 0) domain->x2lamda(atom->nlocal);
  particle_map();
  if (triclinic != 0) domain->lamda2x(atom->nlocal);
  PPPM::compute_group_group(group, other_group, same_group);
}

}  // namespace tessera
