#include "unittest/lib/listed_pairs.h"

#include <algorithm>
#include <sstream>

#include "unittest/lib/device_scene.h"

namespace tessera::test {
namespace {

// A term with a list and no forces.
template <class List>
class ListTerm final : public ForceTerm {
 public:
  ListTerm(DeviceScene& device, const Scene& scene, Shell shell, std::function<void(List&)> reserve)
      : ForceTerm(device.system),
        list(device.system),
        shell_(shell),
        reserve_(std::move(reserve)),
        exclusions_(device.system.device) {
    exclusions_.set(system_.stream, scene.exclusions);
  }

  Shell shell() const override { return shell_; }
  void reserve() override { reserve_(list); }
  void rebuild(Stream& stream) override {
    list.rebuild(stream, exclusions_);
    ++builds;
  }
  void compute(Stream& /*stream*/, const Outputs& /*outputs*/) override {}

  List list;
  int builds = 0;

 private:
  Shell shell_;
  std::function<void(List&)> reserve_;
  Exclusions exclusions_;
};

struct SplitList {
  explicit SplitList(System& system) : whole(system) {}

  void rebuild(Stream& stream, const Exclusions& exclusions) {
    whole.rebuild(stream, exclusions);
    forms->rebuild(stream, whole);
  }

  AtomList whole;
  std::unique_ptr<FormLists> forms;
};

// Undoes the device's sorting and wrapping.
class SlotNames {
 public:
  explicit SlotNames(DeviceScene& device) {
    const AtomStore::View atoms = device.system.atoms.view();
    const Slots::View slots = device.system.slots.view();
    const std::vector<int> host_index = device.read(atoms.host_index, atoms.count);
    const std::vector<Vec3i> wraps = device.read(atoms.images, atoms.count);
    for (const int host : host_index) images_.push_back({host, -wraps.at(host)});
    for (const Ghost& ghost : device.read(slots.ghosts, device.read(slots.state, 1)[0].ghosts)) {
      const Image source = images_.at(ghost.source);
      images_.push_back({source.host, source.shift + ghost.shift});
    }
  }

  Pair pair(int atom, int slot) const {
    const Image& own = images_.at(atom);
    const Image& other = images_.at(slot);
    return {own.host, other.host, other.shift - own.shift};
  }

 private:
  struct Image {
    int host;
    Vec3i shift;
  };
  std::vector<Image> images_;
};

Listing read_atom_list(DeviceScene& device, const AtomList& built, int builds) {
  const int atoms = device.system.atoms.count();
  AtomList::View list = built.view();
  const std::vector<int> counts = device.read(list.counts, atoms);
  const int warps = divide_up(atoms * list.lanes(), warp_size);
  std::vector<NeighborBatch> batches = device.read(list.batches, warps * list.rows * warp_size);
  list.batches = batches.data();

  const SlotNames names(device);
  Listing listing{{}, builds};
  for (int atom = 0; atom < atoms; ++atom) {
    for (int index = 0; index < counts[atom]; ++index) {
      const Neighbor neighbor = list.entry(atom, index);
      listing.pairs.push_back({names.pair(atom, neighbor.slot()), neighbor.kind()});
    }
  }
  return listing;
}

struct UnpackedList {
  explicit UnpackedList(System& system) : host(system), matrix(system) {}
  void rebuild(Stream& stream, const Exclusions& exclusions) const {
    host.unpack(stream, cutoff, exclusions, matrix);
  }

  HostList host;
  AtomList matrix;
  double cutoff = 0;
};

// The atoms stay unwrapped, and each use of an image gets a ghost of its own.
PackedList pack_all_pairs(const Scene& scene, double reach) {
  PackedList packed;
  for (int atom = 0; atom < scene.count(); ++atom) {
    packed.slots.push_back({scene.positions[atom], scene.atoms[atom].id});
  }
  packed.rows.resize(scene.count());
  std::vector<Pair> pairs = all_pairs(scene, reach);
  std::sort(pairs.begin(), pairs.end());
  for (const Pair& pair : pairs) {
    const PairKind kind = kind_of(scene, pair);
    if (kind == PairKind::excluded) continue;
    int slot = pair.j;
    if (!(pair.shift == Vec3i{})) {
      slot = static_cast<int>(packed.slots.size());
      packed.slots.push_back(
          {scene.positions[pair.j] + scene.box.translation(pair.shift), scene.atoms[pair.j].id});
    }
    PackedList::Row& row = packed.rows[pair.i];
    if (row.count++ == 0) row.first = static_cast<std::int64_t>(packed.entries.size());
    packed.entries.push_back(Neighbor::of(slot, kind));
  }
  return packed;
}

std::string describe(const Scene& scene, const Pair& pair, const char* fault) {
  std::ostringstream text;
  text << "atom " << pair.i << " with atom " << pair.j << " shifted by (" << pair.shift.x << ", "
       << pair.shift.y << ", " << pair.shift.z << "), "
       << std::sqrt(norm_sq(separation(scene, pair))) / scene.reach() << " list ranges apart, "
       << fault;
  return text.str();
}

}  // namespace

Listing list_in_tiles(const Scene& scene, Shell shell) {
  DeviceScene device(scene, Precision::mixed);
  ListTerm<TileList> term(device, scene, shell,
                          [&](TileList& list) { list.reserve(scene.cutoff); });
  device.use(term);
  device.evaluate(term);

  const TileList::View list = term.list.view();
  const std::vector<TileWork> pieces = device.read(list.work, term.list.work_capacity());
  int tiles = 0;
  int masked_tiles = 0;
  for (const TileWork& work : pieces) {
    tiles = std::max(tiles, work.first_tile + work.tiles);
    masked_tiles = std::max(masked_tiles, work.first_masked_tile + work.masked_tiles);
  }
  const std::vector<int> slots = device.read(list.slots, tiles * tile_size);
  const std::vector<std::uint32_t> masks = device.read(list.masks, masked_tiles * tile_size);

  const SlotNames names(device);
  Listing listing{{}, term.builds};
  for (const TileWork& work : pieces) {
    for (int entry = 0; entry < work.tiles * tile_size; ++entry) {
      const int slot = slots[work.first_tile * tile_size + entry];
      if (slot == no_slot) continue;
      const bool masked = entry < work.masked_tiles * tile_size;
      const std::uint32_t mask = masked ? masks[work.first_masked_tile * tile_size + entry] : 0;
      for (int member = 0; member < work.atoms; ++member) {
        const PairKind kind = pair_kind(mask, member);
        if (kind == PairKind::excluded) continue;
        const Pair pair = names.pair(work.first_atom + member, slot);
        listing.pairs.push_back({pair, kind});
        listing.pairs.push_back({pair.mirrored(), kind});
      }
    }
  }
  return listing;
}

Listing list_by_atom(const Scene& scene, int lanes) {
  DeviceScene device(scene, Precision::mixed);
  ListTerm<AtomList> term(device, scene, Shell::full,
                          [&](AtomList& list) { list.reserve(scene.cutoff, lanes); });
  device.use(term);
  device.evaluate(term);

  return read_atom_list(device, term.list, term.builds);
}

Listing list_unpacked(const Scene& scene, int lanes, double host_reach) {
  DeviceScene device(scene, Precision::mixed);
  // Excluded type pairs are left for the device to drop.
  Scene on_host = scene;
  on_host.exclusions.type_pairs.clear();
  const PackedList packed = pack_all_pairs(on_host, host_reach);
  ListTerm<UnpackedList> term(device, scene, Shell::full, [&](UnpackedList& list) {
    list.cutoff = scene.cutoff;
    list.host.upload(packed);
    list.matrix.reserve(scene.cutoff, lanes, list.host.longest_row());
  });
  device.use(term);
  device.evaluate(term);
  return read_atom_list(device, term.list.matrix, term.builds);
}

std::array<Listing, form_count> list_by_form(const Scene& scene,
                                             const EllipsoidParameters& parameters,
                                             Precision precision, int lanes) {
  DeviceScene device(scene, precision);
  ListTerm<SplitList> term(device, scene, Shell::full, [&](SplitList& list) {
    list.whole.reserve(scene.cutoff, lanes);
    list.forms->reserve(list.whole);
  });
  term.list.forms = std::make_unique<FormLists>(device.system, parameters);
  device.use(term);
  device.evaluate(term);
  term.list.forms->filter(device.system.stream);

  const SlotNames names(device);
  std::array<Listing, form_count> listings;
  for (int form = 0; form < form_count; ++form) {
    const FormLists::View list = term.list.forms->in_range(static_cast<Form>(form));
    listings[form].builds = term.builds;
    for (const SlotPair& pair : device.read(list.pairs, device.read(list.count, 1)[0])) {
      listings[form].pairs.push_back(
          {names.pair(pair.first, pair.second.slot()), pair.second.kind()});
    }
  }
  return listings;
}

std::string first_fault(const Scene& scene, Listing listing, double longest) {
  std::vector<ListedPair>& listed = listing.pairs;
  const auto by_pair = [](const ListedPair& a, const ListedPair& b) { return a.pair < b.pair; };
  std::sort(listed.begin(), listed.end(), by_pair);
  for (std::size_t k = 0; k < listed.size(); ++k) {
    const Pair& pair = listed[k].pair;
    const PairKind kind = kind_of(scene, pair);
    if (k > 0 && !(listed[k - 1].pair < pair)) return describe(scene, pair, "is listed twice");
    if (kind == PairKind::excluded) return describe(scene, pair, "is listed though excluded");
    if (kind != listed[k].kind) return describe(scene, pair, "has the wrong kind");
    if (norm_sq(separation(scene, pair)) > square(longest))
      return describe(scene, pair, "is too far");
  }
  // Rounding decides a pair that is exactly at the list range.
  for (const Pair& pair : all_pairs(scene, scene.reach() * (1 - 1e-9))) {
    if (kind_of(scene, pair) == PairKind::excluded) continue;
    if (!std::binary_search(listed.begin(), listed.end(), ListedPair{pair, {}}, by_pair)) {
      return describe(scene, pair, "is missing");
    }
  }
  return "";
}

}  // namespace tessera::test
