// One thread converts one site. A warp finds its largest displacement.
#include "atoms/pair_atoms.h"

#include "atoms/pair_atom_writer.h"

namespace tessera {
namespace {

constexpr double min_period = 2 * ((max_cluster_extent + 1) * (1 + max_list_strain) + 2) + 1;

template <class Real>
struct RefreshPairAtoms {
  static constexpr int block_size = 128;
  PairAtoms::Target<Real> target;
  int first_site, end_site;
  Halt* halt;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int site = first_site + thread.global_index();
    const AtomStore::View& atoms = target.atoms;
    const Sites::View& sites = target.sites;
    const PairAtomWriter<Real> writer(target);
    float moved = 0;
    if (site < sites.owned) {
      moved = writer.store_owned(site, atoms.position[site], sites.reference[site]);
    } else if (site < min(end_site, sites.owned + sites.state->ghosts)) {
      const Ghost ghost = load(sites.ghosts + (site - sites.owned));
      const Vec3d position = atoms.position[ghost.source] + atoms.box->translation(ghost.shift);
      writer.store(site, ghost.source, position);
      if (ghost.source >= sites.owned) moved = writer.own_motion(position, sites.reference[site]);
    }

    moved = writer.note_motion(thread, moved);
    if (thread.lane() != 0) return;
    // Whether a guest has gone too far is for its owner to say.
    const bool stale = first_site > 0 ? site == first_site && sites.state->found_stale != 0
                                      : !writer.lists_hold(site, moved);
    if (stale) raise_halt(halt, HaltCause::stale_lists);
  }
};

}  // namespace

PairAtoms::PairAtoms(Device& device, const Precision& precision)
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
                   RefreshPairAtoms<Real>{target<Real>(atoms, sites, check), first, end, halt});
  });
}

}  // namespace tessera
