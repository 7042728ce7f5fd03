// One thread converts one site. A warp finds its largest displacement.
#include "atoms/pair_atoms.h"

#include "atoms/raise_halt.h"

namespace tessera {
namespace {

// Whatever the caller's schedule, a list is stale once an atom has moved one list range or the box
// has been strained this much. That bounds every listed distance, and so the fixed-point period.
constexpr double max_strain = 0.2;
constexpr double min_period = 2 * ((max_cluster_extent + 1) * (1 + max_strain) + 2) + 1;

template <class Real>
struct RefreshPairAtoms {
  static constexpr int block_size = 128;
  AtomStore::View atoms;
  Sites::View sites;
  Ranges ranges;
  int first_site, end_site;
  bool check;
  double steps_per_length;
  PairAtom<Real>* pair_atoms;
  float* displacement;
  Vec4<Real>* force;
  Halt* halt;

  TESSERA_DEVICE void store(int site, int source, Vec3d position) const {
    const auto charge = static_cast<Real>(load(atoms.charge + source));
    if constexpr (std::is_same_v<Real, double>) {
      pair_atoms[site] = {position, charge};
    } else {
      const Vec3d steps = (position - sites.state->box.lo) * steps_per_length;
      const Vec3<std::int64_t> fixed{round_to_int64(steps.x), round_to_int64(steps.y),
                                     round_to_int64(steps.z)};
      pair_atoms[site] = {fixed.as<std::uint32_t>(), charge};
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int site = first_site + thread.global_index();
    SiteState& state = *sites.state;
    const Box& box = *atoms.box;
    const Triangular strain = (box.cell - state.box.cell) * state.box.inverse_cell;

    // What the box's own motion explains is left out: it is bounded by the strain, for all images.
    const auto own_motion = [&](Vec3d position, Vec3d reference) {
      const Vec3d carried = (box.lo - state.box.lo) + strain * (reference - state.box.lo);
      return std::sqrt(norm_sq((position - reference - carried).as<float>()));
    };

    float moved = 0;
    if (site < sites.owned) {
      const Vec3d position = atoms.position[site];
      moved = own_motion(position, sites.reference[site]);
      store(site, site, position);
      force[site] = {};
      if (atoms.rotors != nullptr) atoms.rotors[site].torque = {};
      displacement[site] = moved;
    } else if (site < min(end_site, sites.owned + state.ghosts)) {
      const Ghost ghost = load(sites.ghosts + (site - sites.owned));
      const Vec3d position = atoms.position[ghost.source] + box.translation(ghost.shift);
      store(site, ghost.source, position);
      if (ghost.source >= sites.owned) moved = own_motion(position, sites.reference[site]);
    }

    // As integers, non-negative floats keep their order and a NaN is the largest.
    const int largest = warp_max(thread, bit_cast<int>(moved) & 0x7fffffff);
    if (thread.lane() != 0) return;
    if (largest > state.largest_displacement) atomic_max(&state.largest_displacement, largest);
    // Whether a guest has gone too far is for its owner to say.
    if (site >= sites.owned && first_site > 0) return;

    const double shear = std::fabs(strain.xy) + std::fabs(strain.xz) + std::fabs(strain.yz);
    const double shrink = shear - min(min(strain.xx, strain.yy), min(strain.zz, 0.0));
    const double stretch = shear + max(max(strain.xx, strain.yy), strain.zz);
    if (site == 0) state.box_shrinkage = 1.0F / static_cast<float>(1 - shrink);
    const double allowed = check ? 0.5 * (ranges.skin - shrink * ranges.reach()) : ranges.reach();
    if (!(bit_cast<float>(largest) <= allowed && max(shrink, stretch) <= max_strain)) {
      raise_halt(halt, HaltCause::stale_lists);
    }
  }
};

}  // namespace

PairAtoms::PairAtoms(Device& device, Precision precision)
    : precision_(precision),
      atoms_(device, "pair coordinates", precision),
      displacement_(device, "displacements") {}

void PairAtoms::reserve(const AtomStore& atoms, const Sites& sites) {
  atoms_.reserve(sites.capacity());
  displacement_.reserve(atoms.count());
  // A power of two, so that scaling by it rounds nothing.
  const double period = std::exp2(std::ceil(std::log2(min_period * sites.ranges().reach())));
  resolution_ = static_cast<float>(period * 0x1p-32);
}

void PairAtoms::refresh(Stream& stream, const AtomStore& atoms, const Sites& sites, Part part,
                        bool check, Halt* halt) {
  const int first = part == Part::rest ? atoms.count() : 0;
  const int end = part == Part::interior ? atoms.count() : sites.capacity();
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(stream, end - first,
                   RefreshPairAtoms<Real>{atoms.view(), sites.view(), sites.ranges(), first, end,
                                          check, 1.0 / resolution_, atoms_.data<Real>(),
                                          displacement_.data(), atoms.force<Real>(), halt});
  });
}

}  // namespace tessera
