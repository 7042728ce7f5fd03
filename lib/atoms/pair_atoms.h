#pragma once

#include <cstdint>

#include "lib/atoms/slots.h"

namespace tessera {

// A cluster may be this many list ranges across. The fixed-point period leaves room for it.
inline constexpr double max_cluster_extent = 4;
// Whatever the caller's schedule, a list is stale once an atom has moved one list range or the box
// has been strained this much. That bounds every listed distance, and so the fixed-point period.
inline constexpr double max_list_strain = 0.2;

template <class Real>
struct PairAtom;

// Fixed-point coordinates that wrap around. Their difference is exact for slots within a few list
// ranges of each other, however large the box and wherever it lies.
template <>
struct alignas(16) PairAtom<float> {
  Vec3<std::uint32_t> position;
  float charge;

  TESSERA_HOST_DEVICE Vec3f relative_to(const PairAtom& other, float resolution) const {
    return (position - other.position).as<std::int32_t>().as<float>() * resolution;
  }
};

template <>
struct alignas(16) PairAtom<double> {
  Vec3d position;
  double charge;

  TESSERA_HOST_DEVICE Vec3d relative_to(const PairAtom& other, float /*resolution*/) const {
    return position - other.position;
  }
};

// When a refresh interrupts: `on`, once the lists may miss a pair; `off`, once they are unusable.
enum class SkinTest { off, on };

// Owns the coordinates and charges of all slots in the form that pair kernels read fastest. They
// are refreshed from the store before every evaluation, which also checks the displacements.
class PairAtoms {
 public:
  template <class Real>
  struct View {
    const PairAtom<Real>* atoms;
    const SlotInfo* info;
    const float* displacement;  // of each owned atom since the rebuild
    const SlotState* state;
    float resolution;
  };

  // For a PairAtomWriter.
  template <class Real>
  struct Target {
    AtomStore::View atoms;
    Slots::View slots;
    Ranges ranges;
    bool check;
    double steps_per_length;
    PairAtom<Real>* pair_atoms;
    float* displacement;
    Vec4<Real>* force;
  };

  PairAtoms(Device& device, const Precision& precision);

  void reserve(const AtomStore& atoms, const Slots& slots);
  // Also clears the forces and torques.
  void refresh(Stream& stream, const AtomStore& atoms, const Slots& slots, Part part, SkinTest test,
               Interrupt* interrupt);

  const float* displacement() const { return displacement_.data(); }

  template <class Real>
  View<Real> view(const Slots& slots) const {
    return {atoms_.data<Real>(), slots.view().info, displacement_.data(), slots.view().state,
            resolution_};
  }

  template <class Real>
  Target<Real> target(const AtomStore& atoms, const Slots& slots, SkinTest test) const {
    return {atoms.view(),      slots.view(),        slots.ranges(),       test == SkinTest::on,
            1.0 / resolution_, atoms_.data<Real>(), displacement_.data(), atoms.force<Real>()};
  }

 private:
  const Precision& precision_;
  float resolution_ = 0;
  RealBuffer<PairAtom> atoms_;
  Buffer<float> displacement_;
};

}  // namespace tessera
