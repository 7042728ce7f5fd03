#include "src/styles/fix/nve_gpu.h"

#include "atom.h"
#include "src/core/atoms/host_atoms.h"

namespace tessera {
namespace {

// For numbers or for vectors of them.
template <int kicks, bool drifts, class T>
void advance(T& position, T& velocity, T kick, double dt) {
  T kicked = velocity;
  for (int count = 0; count < kicks; ++count) kicked += kick;
  velocity = kicked;
  if constexpr (drifts) position += kicked * dt;
}

}  // namespace

template <int kicks, bool drifts>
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
      advance<kicks, drifts>(x[k], v[k], f[k] * factor, dt);
    }
  };
  const auto advance_each = [=, x = as_vectors(atom->x), v = as_vectors(atom->v),
                             f = as_vectors(atom->f), groups = atom->mask, types = atom->type,
                             masses = atom->rmass, group = groupbit, half_kick = dtf,
                             dt = dtv](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      if ((groups[i] & group) == 0) continue;
      const double factor = masses != nullptr ? half_kick / masses[i] : per_force[types[i]];
      advance<kicks, drifts>(x[i], v[i], f[i] * factor, dt);
    }
  };
  if (groupbit == all_atoms && atom->ntypes == 1 && atom->rmass == nullptr) {
    threads().for_each_piece(atom->nlocal, advance_alike);
  } else {
    threads().for_each_piece(atom->nlocal, advance_each);
  }
}

void NveGPU::initial_integrate(int /*vflag*/) { advance_on_host<1, true>(); }
void NveGPU::final_integrate() { advance_on_host<1, false>(); }
void NveGPU::cross_steps() { advance_on_host<2, true>(); }

}  // namespace tessera
