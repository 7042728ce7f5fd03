#pragma once

#include "lib/pair/list_lane.h"
#include "lib/snap/model_stage.h"

namespace tessera::snap {

template <class T>
struct Table {
  const T* entries;
  int count;
};

// Parameters and Basis as the kernel sees them.
template <class Real>
struct Tables {
  Real least_sq, pole_distance;
  int elements;
  int group;
  BasisSettings settings;
  int harmonics;  // of one channel
  const int* element_of_type;
  const double* scale_of_type;
  const Kind<Real>* kinds;
  const Recurrence<Real>* recurrences;
  const ProductBatch<Real>* batches;
  const Coupling* couplings;
  Table<Chain> chains;
  Table<CouplingSum> descriptor_sums, adjoint_sums;
};

// All of SNAP. A block takes 32 atoms at a time, until all are done. A lane keeps to one atom, so a
// warp follows the tables with no divergence, and reads whole rows of the scratch. The warps share
// the work of each stage:
//
//   listed neighbours  ->  those inside the cutoff, as points of the 3-sphere
//   chains             ->  their moments
//   descriptors        ->  their values, unless the model is linear; and the energy's slopes by
//   them moments            ->  their adjoints, the energy's derivatives by them neighbours ->  the
//   force on each
template <class Real>
struct Sites {
  // On an H100, one block of 32 warps is a fifth faster for 4,000 atoms, and 5% slower for 100,000.
  static constexpr int warps = 16;
  static constexpr int block_size = warps * warp_size;
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 2 : 1;

  int atoms;
  const int* groups;
  Tables<Real> tables;
  ModelStage model;
  PairAtoms::View<Real> slots;
  AtomList::View list;
  Scratch<Real> scratch;
  Vec4<Real>* forces;
  Outputs outputs;

  struct Shared {
    int sources[warp_size];
  };

  struct Site {
    int atom;
    int element;
    bool active;
  };

  TESSERA_DEVICE int type_of(int slot) const { return load(&slots.info[slot].type); }
  TESSERA_DEVICE int element_of(int slot) const {
    return tables.elements > 1 ? load(tables.element_of_type + type_of(slot)) : 0;
  }
  TESSERA_DEVICE int channel_of(int element) const {
    return tables.settings.channels > 1 ? element : 0;
  }
  TESSERA_DEVICE const Kind<Real>* kind_of(const Site& site, int element) const {
    return tables.kinds + site.element * tables.elements + element;
  }
  TESSERA_DEVICE Vec3<Real> separation(const Site& site, int slot) const {
    return load(slots.atoms + slot).relative_to(load(slots.atoms + site.atom), slots.resolution);
  }

  // The warps take a table's entries back and forth, which evens out sizes that fall steadily.
  template <class T, class Visit>
  static TESSERA_DEVICE void share_out(Thread thread, Table<T> table, Visit visit) {
    int place = thread.warp();
#pragma unroll 1
    for (int first = 0; first + place < table.count; first += warps, place = warps - 1 - place)
      visit(load(table.entries + first + place));
  }

  // The atom itself is a source at the pole.
  TESSERA_DEVICE void add_self(Thread thread, const Site& site) const {
    scratch.places.of(thread)[0] = {{1, 0}, {0, 0}};
    scratch.sources.of(thread)[0] = {1, tables.settings.self_in_all_channels
                                            ? Source<Real>::all_channels
                                            : channel_of(site.element)};
  }

  TESSERA_DEVICE void add_neighbors(Thread thread, const Site& site, int& count) const {
    const int listed = load(list.counts + site.atom);
#pragma unroll 1
    for (int index = thread.warp(); index < listed; index += warps) {
      const int slot = load(&list.entry(site.atom, index)).slot();
      const Vec3<Real> d = separation(site, slot);
      const int element = element_of(slot);
      const Kind<Real>* kind = kind_of(site, element);
      if (!(norm_sq(d) < load(&kind->cutoff_sq) && norm_sq(d) > tables.least_sq)) continue;
      const SpherePoint<Real> point(d, load(kind), tables.pole_distance);
      const int row = atomic_add(&count, 1);
      scratch.places.of(thread)[row] = point.place();
      scratch.sources.of(thread)[row] = {point.weight(), channel_of(element)};
      scratch.slots.of(thread)[row] = slot;
    }
  }

  TESSERA_DEVICE void sum_moments(Thread thread, const Chain& chain, int count) const {
    const Column<ComplexPair<Real>> places = scratch.places.of(thread);
    const Column<Source<Real>> sources = scratch.sources.of(thread);
    const Recurrence<Real>* steps = tables.recurrences + chain.harmonic;
    // The power of b times the real and the imaginary part of that of a.
    ComplexPair<Real> sums[Chain::longest]{};
#pragma unroll 1
    for (int row = 0; row < count; ++row) {
      const auto [a, b] = ComplexPair<Real>(places[row]);
      const Source<Real> source = sources[row];
      const bool counts =
          source.channel == chain.channel || source.channel == Source<Real>::all_channels;
      const Complex<Real> of_a = power(a, chain.p) * (counts ? source.weight : 0);
      const Complex<Real> of_b = power(b, chain.q);
      const ComplexPair<Real> parts{of_b * of_a.re, of_b * of_a.im};
      const Real y = dot(b, b);
      Polynomial<Real> polynomial;
#pragma unroll 1
      for (int n = 1; n <= chain.first_degree; ++n) polynomial.advance(y, load(steps + n));
#pragma unroll
      for (int k = 0; k < Chain::longest; ++k) {
        if (k == chain.degrees) break;
        if (k > 0) polynomial.advance(y, load(steps + chain.first_degree + k));
        sums[k].add(parts, polynomial.value);
      }
    }
    const int harmonic = chain.channel * tables.harmonics + chain.harmonic + chain.first_degree;
#pragma unroll
    for (int k = 0; k < Chain::longest; ++k) {
      if (k == chain.degrees) break;
      const auto [real, imaginary] = sums[k];
      const auto moments = scratch.moments.of(thread).from((harmonic + k) * moments_per_harmonic);
      const Complex<Real> same{real.re - imaginary.im, imaginary.re + real.im};
      const Complex<Real> opposite{real.re + imaginary.im, imaginary.re - real.im};
      moments[0] = same;
      moments[1] = opposite;
      moments[2] = same.conjugate();
      moments[3] = opposite.conjugate();
    }
  }

  // Calls visit(the row of a coupling's factor, the sum of its products).
  template <class Visit>
  TESSERA_DEVICE void for_each_coupling(Column<Complex<Real>> moments, const CouplingSum& sum,
                                        Visit visit) const {
    const int per_channel = tables.harmonics * moments_per_harmonic;
#pragma unroll 1
    for (int index = sum.first_coupling; index < sum.end_coupling; ++index) {
      const Coupling coupling = load(tables.couplings + index);
      const Column<Complex<Real>> firsts = moments.from(coupling.first_channel * per_channel);
      const Column<Complex<Real>> seconds = moments.from(coupling.second_channel * per_channel);
      Complex<Real> total{};
#pragma unroll 1
      for (int k = coupling.first_batch; k < coupling.end_batch; ++k) {
        const ProductBatch<Real> batch = load(tables.batches + k);
#pragma unroll
        for (const Product<Real>& product : batch.product)
          total.add(firsts[product.first] * product.coefficient, seconds[product.second]);
      }
      visit(coupling.factor, total);
    }
  }

  TESSERA_DEVICE void sum_descriptor(Thread thread, const CouplingSum& sum) const {
    const Column<Complex<Real>> moments = scratch.moments.of(thread);
    double descriptor = 0;
    for_each_coupling(moments, sum, [&](int row, Complex<Real> coupled) {
      descriptor += dot(moments[row], coupled);
    });
    scratch.nodes.of(thread)[sum.target] = descriptor;
  }

  // Returns the adjoint times its moment.
  TESSERA_DEVICE Real sum_adjoint(Thread thread, const CouplingSum& sum) const {
    const Column<Complex<Real>> moments = scratch.moments.of(thread);
    const Column<Real> slopes = scratch.slopes.of(thread);
    Complex<Real> adjoint{};
    for_each_coupling(moments, sum,
                      [&](int row, Complex<Real> coupled) { adjoint.add(coupled, slopes[row]); });
    ComplexPair<Real>& pair = scratch.adjoints.of(thread)[sum.target / moments_per_harmonic];
    (sum.target % 2 == 0 ? pair.first : pair.second) = adjoint;
    return dot(moments[sum.target], adjoint);
  }

  // Returns this thread's part of its atom's energy.
  TESSERA_DEVICE double find_adjoints(Thread thread, const Site& site) const {
    const bool is_linear = model.form == ModelForm::linear;
    if (!is_linear) {
      if (site.active) {
        share_out(thread, tables.descriptor_sums,
                  [&](const CouplingSum& sum) { sum_descriptor(thread, sum); });
      }
      thread.sync_block();
    }
    const double energy = model.evaluate<warps>(thread, site.element, scratch);
    thread.sync_block();
    if (!site.active) return 0;
    // A linear model is cubic in the moments, so by Euler's theorem this is thrice its energy.
    double contracted = 0;
    share_out(thread, tables.adjoint_sums,
              [&](const CouplingSum& sum) { contracted += sum_adjoint(thread, sum); });
    return is_linear ? energy + contracted / 3 : energy;
  }

  // Returns the virial, of which each end of a pair gets half.
  TESSERA_DEVICE Tensor<Real> push_neighbors(Thread thread, const Site& site, int count,
                                             double scale) const {
    Vec3<Real> total{};
    Tensor<Real> virial{};
#pragma unroll 1
    for (int row = 1 + thread.warp(); row < count; row += warps) {
      const int slot = scratch.slots.of(thread)[row];
      const int element = element_of(slot);
      const Vec3<Real> d = separation(site, slot);
      const Vec3<Real> force = -contracted_gradient(
          SpherePoint<Real>(d, load(kind_of(site, element)), tables.pole_distance),
          tables.settings.band_limit, tables.recurrences,
          scratch.adjoints.of(thread).from(channel_of(element) * tables.harmonics));
      const int source = load(&slots.info[slot].source);
      atomic_add(forces + source, force * static_cast<Real>(scale));
      total -= force;
      virial += outer(d, force);
      if (outputs.request.atom_virial) {
        atomic_add(&outputs.atom_sums[source].virial,
                   outer(d, force).template as<double>() * (scale / 2));
      }
    }
    if (1 + thread.warp() < count) atomic_add(forces + site.atom, total * static_cast<Real>(scale));
    return virial;
  }

  TESSERA_DEVICE void evaluate(Thread thread, int atom, int& shared_count) const {
    const bool included = atom < atoms && (load(groups + atom) & tables.group) != 0;
    const int element = included ? load(tables.element_of_type + type_of(atom)) : -1;
    const Site site{atom, max(element, 0), element >= 0};
    if (thread.warp() == 0) shared_count = 1;
    thread.sync_block();
    if (thread.warp() == 0) add_self(thread, site);
    if (site.active) add_neighbors(thread, site, shared_count);
    thread.sync_block();
    const int count = shared_count;
    if (site.active) {
      share_out(thread, tables.chains,
                [&](const Chain& chain) { sum_moments(thread, chain, count); });
    }
    thread.sync_block();
    const double energy = find_adjoints(thread, site);
    thread.sync_block();

    const double scale =
        site.active ? load(tables.scale_of_type + type_of(atom)) * outputs.scale : 0;
    const Tensor<Real> virial = push_neighbors(thread, site, count, scale);
    if (!outputs.request.any()) return;
    const Sums<double> sums{energy * scale, 0, virial.template as<double>() * scale};
    add_sums(thread, outputs.accumulator, sums);
    if (site.active && outputs.atom_sums != nullptr)
      add_atom_sums(outputs.atom_sums + atom, sums.energy, sums.virial * 0.5);
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
#pragma unroll 1
    for (int first = thread.block() * warp_size; first < atoms;
         first += thread.blocks() * warp_size) {
      evaluate(thread, first + thread.lane(), shared.sources[thread.lane()]);
    }
  }
};

}  // namespace tessera::snap
