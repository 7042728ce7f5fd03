// A few lanes take one axis, and go through the pairs of strong bonds at its two ends. Most are too
// weak, so the warp queues the others, and a lane computes one: its torsion and its conjugation.
#pragma once

#include "lib/manybody/warp_queue.h"
#include "lib/reaxff/bonded_inputs.h"

namespace tessera::reaxff {

// An outer bond of a torsion, in the frame of the axis that leaves its apex.
struct Wing {
  // In line with the axis, the energy has a cusp. The wing then feels no force.
  static constexpr double least_sine = 1e-8;

  Vec3d across;  // a unit vector
  double cosine, sine, per_sine, per_length;

  TESSERA_DEVICE Wing(const Arm& arm, Vec3d axis)
      : cosine(dot(arm.direction, axis)), per_length(arm.per_length) {
    across = arm.direction - axis * cosine;
    const double sine_sq = norm_sq(across);
    per_sine = sine_sq > square(least_sine) ? inverse_sqrt(sine_sq) : 0;
    sine = sine_sq * per_sine;
    across = across * per_sine;
  }

  // The force on its end, from the energy's slopes by its sine and by the dihedral's cosine.
  TESSERA_DEVICE Vec3d force(Vec3d axis, const Wing& other, double dihedral, double by_sine,
                             double by_dihedral) const {
    return ((across * cosine - axis * sine) * (by_sine * cosine) +
            (other.across - across * dihedral) * (by_dihedral * per_sine)) *
           -per_length;
  }
};

struct Torsions : BondedInputs {
  static constexpr int resident_blocks = 4;
  static constexpr int lanes = 4;

  // The bonds are the axis, one at its start and one at its end.
  struct alignas(16) Torsion {
    int site;
    int axis, near, far;
  };
  struct Shared {
    Torsion queued[block_size / warp_size][WarpQueue<Torsion>::room];
  };

  struct Totals {
    TermEnergy torsion{Term::torsion}, conjugation{Term::torsion_conjugation};
  };

  TESSERA_DEVICE bool exists(const Torsion& torsion) const {
    if (torsion.near == torsion.axis ||
        order(torsion.near) * order(torsion.axis) * order(torsion.far) <= general().strong_order) {
      return false;
    }
    // One site stands for all images of an atom, so only the vectors tell those apart.
    constexpr double same_place_sq = 1e-12;
    const Vec3d end = load(net.bonds + torsion.axis).vector + load(net.bonds + torsion.far).vector;
    return min(norm_sq(end), norm_sq(end - load(net.bonds + torsion.near).vector)) > same_place_sq;
  }

  TESSERA_DEVICE double excess(int site, int element) const {
    return load(&net.valences[site].sum) - net.tables.elements[element].valency_boc;
  }

  TESSERA_DEVICE void add_torsion(const Torsion& torsion, TermSink& sink, Totals& totals) const {
    const General& g = general();
    const int element = load(&net.sites[torsion.site].element);
    const Bond axis = load(net.bonds + torsion.axis);
    const Bond near = load(net.bonds + torsion.near);
    const Bond far = load(net.bonds + torsion.far);
    const TorsionType type = load(
        net.tables.torsions + net.tables.index(near.element, element, axis.element, far.element));
    if (!type.acts()) return;
    const Arm line(axis.vector);
    const Wing first(Arm(near.vector), line.direction);
    const Wing second(Arm(far.vector), -line.direction);
    const double w = clamp(dot(first.across, second.across), -1.0, 1.0);
    const double sines = first.sine * second.sine;

    const int bonds[] = {torsion.near, torsion.axis, torsion.far};
    double offs[3], rises[3];
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      const double over = order(bonds[k]) - g.strong_order;
      rises[k] = 1 - std::exp(-g.tor2 * over);
      offs[k] = over - 1.5;
    }
    const double strength = rises[0] * rises[1] * rises[2];
    const Sloped<double> step = double_step(
        -g.tor3, g.tor4, excess(torsion.site, element) + excess(axis.site, axis.element));
    const double lack = 2 - load(&net.orders[torsion.axis].pi) - step.value;
    const double v2 = type.v2 * std::exp(type.tor1 * square(lack));
    const double shape =
        (type.v1 * (1 + w) + type.v3 * (1 + w * (4 * square(w) - 3))) / 2 + v2 * (1 - square(w));
    const double shape_slope = (type.v1 + type.v3 * (12 * square(w) - 3)) / 2 - 2 * v2 * w;
    const double height =
        type.cot1 * std::exp(-g.cot2 * (square(offs[0]) + square(offs[1]) + square(offs[2])));
    const double twisted = strength * sines * shape;
    const double conjugated = height * (1 + (square(w) - 1) * sines);
    totals.torsion.value += twisted;
    totals.conjugation.value += conjugated;

#pragma unroll
    for (int k = 0; k < 3; ++k) {
      add(&net.order_slopes[bonds[k]].total,
          g.tor2 * (1 - rises[k]) * rises[(k + 1) % 3] * rises[(k + 2) % 3] * sines * shape -
              2 * g.cot2 * offs[k] * conjugated);
    }
    const double by_pi = -2 * type.tor1 * lack * v2 * (1 - square(w)) * strength * sines;
    add(&net.order_slopes[torsion.axis].pi, by_pi);
    add(net.sum_slopes + torsion.site, by_pi * step.slope);
    add(net.sum_slopes + axis.site, by_pi * step.slope);

    const double by_sines = strength * shape + height * (square(w) - 1);
    const double by_w = (strength * shape_slope + 2 * height * w) * sines;
    const Vec3d on_near = first.force(line.direction, second, w, by_sines * second.sine, by_w);
    const Vec3d on_far = second.force(-line.direction, first, w, by_sines * first.sine, by_w);
    // The forces across the axis cancel the torque of those two.
    const Vec3d torque = cross(near.vector, on_near) + cross(far.vector, on_far);
    const Vec3d on_axis = cross(line.direction, torque) * line.per_length;
    sink.push(near.site, on_near);
    sink.push(far.site, on_far);
    sink.push(torsion.site, -(on_near + on_axis));
    sink.push(axis.site, on_axis - on_far);
    if (!sink.tallies()) return;
    sink.tally({torsion.site, axis.site}, twisted + conjugated, {});
    sink.tally(
        {near.site, torsion.site, axis.site, far.site}, 0,
        outer(near.vector, on_near) + outer(axis.vector, on_axis) + outer(far.vector, on_far));
  }

  // One lane's way through the pairs of its axes.
  struct Cursor {
    int job;
    BondJob axis{};
    int first_near = 0, first_far = 0;
    int width = 1;
    int pair = 0, pairs = 0;
  };

  // Returns whether any pair was left.
  TESSERA_DEVICE bool advance(Thread thread, Cursor& at, Torsion& next) const {
    const int jobs = net.counts->axes;
    const int stride = thread.blocks() * (block_size / lanes);
    // An axis has at least two strong bonds at each end, and so a pair for every lane.
    if (at.pair >= at.pairs) {
      if (at.job >= jobs) return false;
      const BondJob axis = load(net.axes + at.job);
      const int end = load(&net.bonds[axis.bond].site);
      const int width = load(net.strong_counts + end);
      at = {at.job + stride,
            axis,
            load(&net.sites[axis.site].bonds.first),
            load(&net.sites[end].bonds.first),
            width,
            thread.index() % lanes,
            load(net.strong_counts + axis.site) * width};
    }
    next = {at.axis.site, at.axis.bond, load(net.strong_bonds + at.first_near + at.pair / at.width),
            load(net.strong_bonds + at.first_far + at.pair % at.width)};
    at.pair += lanes;
    return true;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    static_assert(lanes <= 4);
    TermSink sink = this->sink();
    Totals totals;
    WarpQueue<Torsion> queue(shared.queued[thread.warp()]);
    Cursor cursor{thread.global_index() / lanes};
#pragma unroll 1
    for (bool searches = true; searches || !queue.is_empty();) {
      Torsion torsion{};
#pragma unroll 1
      while (searches && !queue.is_full()) {
        const bool has_pair = advance(thread, cursor, torsion);
        queue.offer(thread, has_pair && exists(torsion), torsion);
        searches = thread.ballot(has_pair) != 0;
      }
      if (queue.take(thread, torsion)) add_torsion(torsion, sink, totals);
    }
    finish(thread, sink, totals.torsion, totals.conjugation);
  }
};

}  // namespace tessera::reaxff
