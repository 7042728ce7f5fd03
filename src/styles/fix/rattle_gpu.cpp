#include "src/styles/fix/rattle_gpu.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "atom.h"

namespace tessera {

void RattleGPU::init() {
  ConstraintFix::init();
  Context::of(lmp)->report.note(
      "fix rattle leaves no velocity along a constraint. The CPU corrects a cluster that crosses a "
      "periodic boundary twice, and differs here");
}

// The owned member that comes first is always in the list.
template <class Correct>
void RattleGPU::with_each_cluster_once(Correct correct) {
  const auto comes_first = [&](int i) {
    const int members = members_of(static_cast<ClusterShape>(shake_flag[i]));
    return std::all_of(shake_atom[i], shake_atom[i] + members,
                       [&](LAMMPS_NS::tagint member) { return atom->map(member) >= i; });
  };
  std::vector<int> once;
  std::copy_if(list, list + nlist, std::back_inserter(once), comes_first);

  // The CPU class gets its list back also after an ERROR.
  struct Restore {
    RattleGPU& fix;
    int* list;
    int count;
    ~Restore() {
      fix.list = list;
      fix.nlist = count;
    }
  };
  const Restore restore{*this, std::exchange(list, once.data()),
                        std::exchange(nlist, static_cast<int>(once.size()))};
  correct();
}

void RattleGPU::post_force(int vflag) {
  with_each_cluster_once([&] { FixRattle::post_force(vflag); });
}

void RattleGPU::post_force_respa(int vflag, int level, int loop) {
  with_each_cluster_once([&] { FixRattle::post_force_respa(vflag, level, loop); });
}

void RattleGPU::correct_velocities() {
  with_each_cluster_once([&] { FixRattle::correct_velocities(); });
}

}  // namespace tessera
