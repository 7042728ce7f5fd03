#include "lib/pair/self_energy.h"

#include "lib/force/add_sums.h"

namespace tessera {
namespace {

// One thread takes one atom, and a warp sums its energies.
struct AddSelfEnergies {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  const double* factors;
  int group_bit;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count && (atoms.groups[atom] & group_bit) != 0) {
      sums.coulomb_energy = factors[atoms.type[atom]] * square(atoms.charge[atom]);
      if (outputs.request.atom_energy) {
        atomic_add(&outputs.atom_sums[atom].energy, sums.coulomb_energy * outputs.scale);
      }
    }
    add_sums(thread, outputs.accumulator, sums, outputs.scale);
  }
};

}  // namespace

void SelfEnergy::set(const std::vector<double>& factors, int group_bit) {
  factors_.upload(system_.stream, factors);
  group_bit_ = group_bit;
}

void SelfEnergy::add(Stream& stream, const Outputs& outputs) const {
  if (group_bit_ == 0 || !(outputs.request.energy || outputs.request.atom_energy)) return;
  const AtomStore::View atoms = system_.atoms.view();
  launch_threads(stream, atoms.count, AddSelfEnergies{atoms, factors_.data(), group_bit_, outputs});
}

}  // namespace tessera
