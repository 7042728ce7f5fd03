#include "src/styles/fix/nve_gpu.h"

#include "atom.h"
#include "src/core/atoms/host_atoms.h"

namespace tessera {
namespace {

using Motion = NveGPU::Motion;

// For numbers or for vectors of them.
template <Motion motion, class T>
void advance(T& position, T& velocity, T kick, double dt) {
  T kicked = velocity + kick;
  if constexpr (motion == Motion::two_kicks_and_drift) kicked += kick;
  velocity = kicked;
  if constexpr (motion != Motion::kick) position += kicked * dt;
}

}  // namespace

template <Motion motion>
void NveGPU::advance_on_host() {
  if (atom->nlocal == 0) return;
  std::vector<double> per_force(atom->ntypes + 1);
  for (int type = 1; atom->rmass == nullptr && type <= atom->ntypes; ++type) {
    per_force[type] = dtf / atom->mass[type];
  }

  // One flat loop, which the compiler vectorizes.
  const auto advance_alike = [x = atom->x[0], v = atom->v[0], f = atom->f[0], factor = per_force[1],
                              dt = dtv](int begin, int end) {
    for (std::int64_t k = 3 * std::int64_t{begin}; k < 3 * std::int64_t{end}; ++k) {
      advance<motion>(x[k], v[k], f[k] * factor, dt);
    }
  };
  const auto advance_each = [=, x = as_vectors(atom->x), v = as_vectors(atom->v),
                             f = as_vectors(atom->f), groups = atom->mask, types = atom->type,
                             masses = atom->rmass, group = groupbit, half_kick = dtf,
                             dt = dtv](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      if ((groups[i] & group) == 0) continue;
      const double factor = masses != nullptr ? half_kick / masses[i] : per_force[types[i]];
      advance<motion>(x[i], v[i], f[i] * factor, dt);
    }
  };
  if (groupbit == all_atoms && atom->ntypes == 1 && atom->rmass == nullptr) {
    threads().for_each_piece(atom->nlocal, advance_alike);
  } else {
    threads().for_each_piece(atom->nlocal, advance_each);
  }
}

void NveGPU::initial_integrate(int /*vflag*/) { advance_on_host<Motion::kick_and_drift>(); }
void NveGPU::final_integrate() { advance_on_host<Motion::kick>(); }
void NveGPU::cross_steps() { advance_on_host<Motion::two_kicks_and_drift>(); }

}  // namespace tessera
