#pragma once

#include "lib/force/add_sums.h"
#include "lib/force/force_term.h"

namespace tessera {

// Up to four slots that share a tally equally. Those that are absent come last.
struct Sharers {
  int first, second, third = -1, fourth = -1;
};

// The system's forces. One of the two is null.
struct ForceArray {
  Vec4<float>* mixed;
  Vec4<double>* full;
};

// Takes the forces and tallies of one thread's terms. Each is shared among the same atoms as on the
// CPU.
class TermSink {
 public:
  TESSERA_DEVICE TermSink(const SlotInfo* info, ForceArray forces, const Outputs& outputs)
      : info_(info), forces_(forces), outputs_(outputs) {}

  TESSERA_DEVICE void push(int slot, Vec3d force) const {
    if (force == Vec3d{}) return;
    const int atom = load(&info_[slot].source);
    force = force * outputs_.scale;
    if (forces_.mixed != nullptr) {
      atomic_add(forces_.mixed + atom, force.as<float>());
    } else {
      atomic_add(forces_.full + atom, force);
    }
  }

  TESSERA_DEVICE bool tallies() const { return outputs_.request.any(); }

  TESSERA_DEVICE void tally(Sharers atoms, double energy, const Tensor<double>& term) {
    virial += term;
    if (outputs_.atom_sums == nullptr) return;
    const double share = outputs_.scale / (atoms.third < 0 ? 2 : (atoms.fourth < 0 ? 3 : 4));
#pragma unroll 1
    for (; atoms.first >= 0; atoms = {atoms.second, atoms.third, atoms.fourth})
      add_atom_sums(outputs_.atom_sums + load(&info_[atoms.first].source), energy, term, share);
  }

  // For an energy with this slope along a bond from the slot `from`.
  template <class Bond>
  TESSERA_DEVICE void stretch(int from, const Bond& bond, double slope, double energy = 0) {
    if (slope == 0 && energy == 0) return;
    const Vec3d force = bond.direction * -slope;
    push(from, -force);
    push(bond.end.slot, force);
    tally({from, bond.end.slot}, energy, outer(bond.vector(), force));
  }

  Tensor<double> virial{};

 private:
  const SlotInfo* info_;
  ForceArray forces_;
  const Outputs& outputs_;
};

}  // namespace tessera
