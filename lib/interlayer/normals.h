// The kernels before and after the pairs of curved layers. One thread takes one owned atom: it
// finds the atom's normal, and later turns the gradient by that normal into forces.
#pragma once

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/raise_interrupt.h"
#include "lib/pair/list_lane.h"

namespace tessera {

// The slots that span an atom's plane: three bonded neighbours, or two and the atom itself. With
// fewer bonds the normal is along z.
struct alignas(16) Facet {
  int corner[3];
  int bonds;

  TESSERA_DEVICE bool has_plane() const { return bonds >= 2; }
};

// A facet's corners as its atom sees them.
struct FacetShape {
  Vec3d arm[3];

  template <class Real>
  TESSERA_DEVICE FacetShape(const PairAtoms::View<Real>& slots, int atom, const Facet& facet) {
    const PairAtom<Real> own = load(slots.atoms + atom);
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      const PairAtom<Real> corner = load(slots.atoms + facet.corner[k]);
      arm[k] = corner.relative_to(own, slots.resolution).template as<double>();
    }
  }

  // Along the normal, and twice as long as the area.
  TESSERA_DEVICE Vec3d span() const { return cross(arm[1] - arm[0], arm[2] - arm[0]); }
};

struct NormalErrors {
  InterruptCause crowded, straight;
};

template <class Real>
struct FindNormals {
  AtomStore::View atoms;
  PairAtoms::View<Real> slots;
  AtomList::View list;
  int types;
  const Real* bonds_sq;
  NormalErrors errors;
  Interrupt* interrupt;
  Facet* facets;
  Vec4<Real>* normals;

  TESSERA_DEVICE Facet facet_of(int atom) const {
    const PairAtom<Real> own = load(slots.atoms + atom);
    const Real* row = bonds_sq + load(atoms.type + atom) * types;
    const int molecule = load(atoms.molecule + atom);
    Facet facet{{atom, atom, atom}, 0};
    const int count = load(list.counts + atom);
    for (int index = 0; index < count; ++index) {
      const int slot = load(&list.entry(atom, index)).slot();
      const SlotInfo info = load(slots.info + slot);
      const Real r_squared = norm_sq(own.relative_to(load(slots.atoms + slot), slots.resolution));
      if (r_squared != 0 && r_squared < load(row + info.type) &&
          load(atoms.molecule + info.source) == molecule) {
        facet = {{slot, facet.corner[0], facet.corner[1]}, facet.bonds + 1};
      }
    }
    return facet;
  }

  TESSERA_DEVICE void operator()(int atom) const {
    const Facet facet = facet_of(atom);
    const Vec3d span = facet.has_plane() ? FacetShape(slots, atom, facet).span() : Vec3d{0, 0, 1};
    if (facet.bonds > 3) return raise_interrupt(interrupt, errors.crowded, atoms.id[atom]);
    if (norm_sq(span) == 0) return raise_interrupt(interrupt, errors.straight, atoms.id[atom]);
    facets[atom] = facet;
    normals[atom] = {(span * inverse_sqrt(norm_sq(span))).as<Real>(), 0};
  }
};

template <class Real>
struct TurnFacets {
  static constexpr int block_size = atom_block_size;

  int atoms;
  PairAtoms::View<Real> slots;
  const Facet* facets;
  const Vec4<Real>* turning;
  Vec4<Real>* forces;
  Outputs outputs;

  // As on the CPU, the atom and a corner share that corner's virial.
  TESSERA_DEVICE Tensor<double> push_corners(int atom, const Facet& facet) const {
    const FacetShape shape(slots, atom, facet);
    const double per_span = inverse_sqrt(norm_sq(shape.span()));
    const Vec3d normal = shape.span() * per_span;
    const Vec3d turn = load(turning + atom).xyz.template as<double>();
    const Vec3d on_span = (turn - normal * dot(normal, turn)) * per_span;
    Tensor<double> total{};
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      const int corner = load(&slots.info[facet.corner[k]].source);
      const Vec3d force = cross(shape.arm[(k + 1) % 3] - shape.arm[(k + 2) % 3], on_span);
      atomic_add(forces + corner, (force * outputs.scale).as<Real>());
      const Tensor<double> virial = outer(shape.arm[k], force);
      total += virial;
      if (outputs.atom_sums != nullptr)
        add_atom_sums(outputs.atom_sums + corner, 0.0, virial, outputs.scale / 2);
    }
    if (outputs.atom_sums != nullptr)
      add_atom_sums(outputs.atom_sums + atom, 0.0, total, outputs.scale / 2);
    return total;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const Facet facet = atom < atoms ? load(facets + atom) : Facet{};
    Sums<double> sums{};
    if (facet.has_plane()) sums.virial = push_corners(atom, facet);
    if (outputs.request.virial) add_sums(thread, outputs.accumulator, sums, outputs.scale);
  }
};

}  // namespace tessera
