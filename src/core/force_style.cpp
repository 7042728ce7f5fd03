#include "src/core/force_style.h"

#include "force.h"
#include "pair.h"
#include "src/core/context.h"
#include "src/core/moved_ghosts.h"

namespace tessera {

// The context is looked up again in attach(), since a later `package gpu` replaces it.
ForceStyle::ForceStyle(LAMMPS_NS::LAMMPS* lmp) : lammps_(lmp) { Context::of(lmp); }

ForceStyle::~ForceStyle() {
  if (context_) context_->styles.remove(*this);
}

void ForceStyle::attach(const std::string& cpu_reason) {
  if (!context_) {
    context_ = Context::of(lammps_);
    context_->system.device.activate();
  }
  cpu_reason_ = cpu_reason;
  cpu_reason.empty() ? context_->styles.add(*this) : context_->styles.remove(*this);
}

// A step that defers its forces may not have brought LAMMPS's ghosts up to date yet.
bool ForceStyle::needs_cpu_class() const {
  return verifying_ || !cpu_reason_.empty() ||
         (context_->ghosts_may_move && !context_->offload.is_deferring() &&
          ghosts_have_moved(*lammps_));
}

void ForceStyle::evaluate(int eflag, int vflag) {
  context_->offload.evaluate(*this, start_tallies(eflag, vflag));
}

Request request_of(int eflag, int vflag) {
  using namespace LAMMPS_NS;
  return {(vflag & (VIRIAL_PAIR | VIRIAL_FDOTR)) != 0, (eflag & ENERGY_GLOBAL) != 0,
          (vflag & (VIRIAL_ATOM | VIRIAL_CENTROID)) != 0, (eflag & ENERGY_ATOM) != 0,
          (vflag & VIRIAL_CENTROID) != 0};
}

int without_fdotr(int vflag) {
  using namespace LAMMPS_NS;
  return (vflag & VIRIAL_FDOTR) != 0 ? (vflag & ~VIRIAL_FDOTR) | VIRIAL_PAIR : vflag;
}

void deliver_tallies(ForceSet& forces, TallyOwner& owner, Request request) {
  if (request.any()) owner.add_sums(request, forces.reported(owner.term()));
  if (request.per_atom()) owner.add_atom_sums(request, forces.download_atom_sums(owner.term()));
}

void add_virial(const Tensor<double>& virial, double* to) {
  for (const double component :
       {virial.xx, virial.yy, virial.zz, virial.xy, virial.xz, virial.yz}) {
    *to++ += component;
  }
}

void add_to_pair(Request request, const Sums<double>& sums, LAMMPS_NS::Pair& pair) {
  if (request.energy) {
    pair.eng_vdwl += sums.energy;
    pair.eng_coul += sums.coulomb_energy;
  }
  if (request.virial) add_virial(sums.virial, pair.virial);
}

void add_to_atoms(Request request, const std::vector<AtomSums>& sums, double* energies,
                  double** virials) {
  for (std::size_t atom = 0; atom < sums.size(); ++atom) {
    if (request.atom_energy) energies[atom] += sums[atom].energy;
    if (request.atom_virial) add_virial(sums[atom].virial, virials[atom]);
  }
}

}  // namespace tessera
