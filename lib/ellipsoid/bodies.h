#pragma once

#include "lib/ellipsoid/parameters.h"
#include "lib/ellipsoid/vector_sums.h"
#include "lib/pair/remote_values.h"

namespace tessera {

// One thread clears one particle's sums and, if it is owned, builds its matrices.
template <class Potential>
struct BuildBodies {
  AtomStore::View atoms;
  const ParticleType* types;
  typename Potential::Body* bodies;
  VectorSums<typename Potential::Real> force, torque;

  TESSERA_DEVICE void operator()(int atom) const {
    if (force.in_planes) force.clear(atom);
    torque.clear(atom);
    if (atom >= atoms.count) return;
    const Quaternion orientation = load(atoms.rotors.orientation + load(atoms.host_index + atom));
    bodies[atom] = Potential::body(orientation.frame(), types[load(atoms.type + atom)]);
  }
};

template <class Real>
struct TorqueField {
  using Value = Vec4<Real>;

  VectorSums<Real> torque;
  const int* store_index;

  TESSERA_DEVICE Value read(int remote) const { return {torque.of(remote), 0}; }
  TESSERA_DEVICE void write(int host, const Value& value) const {
    torque.add(store_index[host], value.xyz);
  }
};

// One thread adds one particle's sums to the store. The torque needs no atomic: all force terms
// that add torques share one stream.
template <class Real>
struct AddSumsToStore {
  AtomStore::View atoms;
  VectorSums<Real> force, torque;
  Vec4<Real>* total_force;

  TESSERA_DEVICE void operator()(int atom) const {
    if (force.in_planes) atomic_add(total_force + atom, force.of(atom));
    if (atom >= atoms.count) return;
    atoms.rotors.torque[load(atoms.host_index + atom)] += torque.of(atom).template as<double>();
  }
};

// Owns each particle's matrices, and the sums of its pair forces and torques, in store order.
template <class Potential>
class Bodies {
 public:
  using Real = typename Potential::Real;
  using Body = typename Potential::Body;

  Bodies(System& system, const std::vector<ParticleType>& types)
      : system_(system),
        types_(system, types),
        bodies_(system.device, "ellipsoid matrices"),
        force_(system.device, "forces"),
        torque_(system.device, "torques") {}

  void reserve() {
    bodies_.reserve(system_.atoms.with_remotes());
    if (in_planes) force_.reserve(system_.atoms.with_remotes());
    torque_.reserve(system_.atoms.with_remotes());
  }

  // `with_remotes` is for pairs that need a remote atom's body or give it a torque: those of two
  // ellipsoids, or of a large one. All ranks call this and add_sums_to_store() together.
  void build(Stream& stream, bool with_remotes) const {
    for_each(
        stream, system_.atoms.with_remotes(),
        BuildBodies<Potential>{system_.atoms.view(), types_.data(), data(), force(), torque()});
    if (with_remotes) send_to_remotes(stream, system_, system_.halo.position_route(), data());
  }

  void add_sums_to_store(Stream& stream, bool with_remotes) const {
    const AtomStore::View atoms = system_.atoms.view();
    if (with_remotes) {
      travel(stream, system_.halo.force_route(), Route::Direction::to_owners,
             TorqueField<Real>{torque(), atoms.store_index});
    }
    for_each(stream, system_.atoms.with_remotes(),
             AddSumsToStore<Real>{atoms, force(), torque(), system_.atoms.force<Real>()});
  }

  Body* data() const { return bodies_.data(); }
  VectorSums<Real> force() const {
    return {in_planes ? force_.data() : system_.atoms.force<Real>(), system_.atoms.with_remotes()};
  }
  VectorSums<Real> torque() const { return {torque_.data(), system_.atoms.with_remotes()}; }

 private:
  // If not in planes, forces go straight to the store.
  static constexpr bool in_planes = VectorSums<Real>::in_planes;

  System& system_;
  CoefficientBuffer<ParticleType> types_;
  Buffer<Body> bodies_;
  Buffer<Vec4<Real>> force_, torque_;
};

}  // namespace tessera
