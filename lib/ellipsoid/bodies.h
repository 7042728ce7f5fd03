// What a pair kernel reads of a particle's orientation, and the torques that it leaves, both in
// store order. One thread builds one particle's body, or hands its torque to its rotor.
#pragma once

#include "atoms/route_kernels.h"
#include "atoms/system.h"
#include "ellipsoid/parameters.h"

namespace tessera {

template <class Potential>
struct BuildBodies {
  AtomStore::View atoms;
  const ParticleType* types;
  typename Potential::Body* bodies;
  Vec4<typename Potential::Real>* torque;

  TESSERA_DEVICE void operator()(int atom) const {
    torque[atom] = {};
    if (atom >= atoms.count) return;
    const Quaternion orientation = load(atoms.rotors.orientation + load(atoms.host_index + atom));
    bodies[atom] = Potential::body(orientation.frame(), types[load(atoms.type + atom)]);
  }
};

template <class Body>
struct BodyField {
  using Value = Body;

  Body* bodies;
  const int* store_index;

  TESSERA_DEVICE Value read(int host) const { return bodies[store_index[host]]; }
  TESSERA_DEVICE void write(int guest, const Value& body) const { bodies[guest] = body; }
};

template <class Real>
struct TorqueField {
  using Value = Vec4<Real>;

  Vec4<Real>* torque;
  const int* store_index;

  TESSERA_DEVICE Value read(int guest) const { return torque[guest]; }
  TESSERA_DEVICE void write(int host, const Value& value) const {
    atomic_add(torque + store_index[host], value.xyz);
  }
};

// Only pair terms add torques while forces are computed, and they share one stream.
template <class Real>
struct AddTorques {
  AtomStore::View atoms;
  const Vec4<Real>* torque;

  TESSERA_DEVICE void operator()(int atom) const {
    atoms.rotors.torque[load(atoms.host_index + atom)] +=
        load(torque + atom).xyz.template as<double>();
  }
};

template <class Potential>
class Bodies {
 public:
  using Real = typename Potential::Real;
  using Body = typename Potential::Body;

  Bodies(System& system, const std::vector<ParticleType>& types)
      : system_(system),
        types_(system.device, "pair coefficients"),
        bodies_(system.device, "ellipsoid matrices"),
        torque_(system.device, "torques") {
    types_.upload(system.stream, types);
  }

  void reserve() {
    bodies_.reserve(system_.atoms.with_guests());
    torque_.reserve(system_.atoms.with_guests());
  }

  // Only a pair of two ellipsoids reads or turns a guest. All ranks call these together.
  void build(Stream& stream, bool with_guests) const {
    const AtomStore::View atoms = system_.atoms.view();
    for_each(stream, system_.atoms.with_guests(),
             BuildBodies<Potential>{atoms, types_.data(), data(), torque()});
    if (!with_guests) return;
    travel(stream, system_.halo.position_route(), Route::Direction::to_guests,
           BodyField<Body>{data(), atoms.store_index});
  }

  void hand_over_torques(Stream& stream, bool with_guests) const {
    const AtomStore::View atoms = system_.atoms.view();
    if (with_guests) {
      travel(stream, system_.halo.force_route(), Route::Direction::to_owners,
             TorqueField<Real>{torque(), atoms.store_index});
    }
    for_each(stream, atoms.count, AddTorques<Real>{atoms, torque()});
  }

  Body* data() const { return bodies_.data(); }
  Vec4<Real>* torque() const { return torque_.data(); }

 private:
  System& system_;
  Buffer<ParticleType> types_;
  Buffer<Body> bodies_;
  Buffer<Vec4<Real>> torque_;
};

}  // namespace tessera
