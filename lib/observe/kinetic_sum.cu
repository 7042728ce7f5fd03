// One thread takes one atom.
#include "observe/kinetic_sum.h"

#include "force/add_sums.h"

namespace tessera {
namespace {

struct SumKinetic {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  int group;
  Account* sum;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count && (atoms.groups[atom] & group) != 0) {
      sums.virial = outer(atoms.velocity[atom], atoms.velocity[atom] * atoms.mass[atom]);
    }
    add_sums(thread, sum, sums);
  }
};

}  // namespace

void KineticSum::measure(Stream& stream) {
  clear_account(stream, sum_.data());
  launch_threads(stream, system_.atoms.count(),
                 SumKinetic{system_.atoms.view(), group_, sum_.data()});
}

}  // namespace tessera
