// One thread tests, lists or keys one atom. In packing it writes one number, so that a warp's
// stores cross the bus together.
#include "lib/observe/atom_rows.h"

#include "lib/observe/sampler.h"
#include "lib/runtime/intrinsics.h"
#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

// Works out the values with the operations of LAMMPS's dumps, each rounded as it is there.
struct RowReader {
  // LAMMPS keeps an image flag in ten bits, counted from the middle.
  static constexpr int image_origin = 512;
  SampledAtoms atoms;
  Box box;

  TESSERA_DEVICE double operator()(const RowValue& value, int atom) const {
    using Kind = RowValue::Kind;
    switch (value.kind) {
      case Kind::sampled:
        return sampled(value.sampled, atom);
      case Kind::constant:
        return value.constant;
      case Kind::image:
        return image(atom)[value.axis];
      case Kind::unwrapped:
        return add_row(atoms.position[atom][value.axis], box.cell, value.axis, image(atom));
      case Kind::scaled:
        return scaled(atom, value.axis);
      default:
        return scaled(atom, value.axis) + (image(atom)[value.axis] + image_origin) - image_origin;
    }
  }

  TESSERA_DEVICE double sampled(const AtomValue& value, int atom) const {
    const double number = value(atoms, atom);
    // LAMMPS's last factor is negative, and its dumps show the sign of a zero.
    const bool is_stress =
        value.kind == AtomValue::Kind::stress && atoms.in_group(atom, value.group);
    return is_stress && number == 0 ? -0.0 : number;
  }

  TESSERA_DEVICE Vec3d image(int atom) const {
    const Vec3i flags = atoms.images[atoms.host_index[atom]];
    return {in_ten_bits(flags.x), in_ten_bits(flags.y), in_ten_bits(flags.z)};
  }

  TESSERA_DEVICE double scaled(int atom, int axis) const {
    return add_row(0, box.inverse_cell, axis, atoms.position[atom] - box.lo);
  }

  static TESSERA_DEVICE double in_ten_bits(int flag) {
    return ((flag + image_origin) & (2 * image_origin - 1)) - image_origin;
  }

  static TESSERA_DEVICE double add_row(double start, const Triangular& m, int axis, Vec3d v) {
    if (axis == 2) return start + rounded_product(m.zz, v.z);
    if (axis == 1) return start + rounded_product(m.yy, v.y) + rounded_product(m.yz, v.z);
    return start + rounded_product(m.xx, v.x) + rounded_product(m.xy, v.y) +
           rounded_product(m.xz, v.z);
  }
};

// As on the CPU, a NaN fails only the test for equality.
TESSERA_DEVICE bool fails(const RowThreshold& threshold, double value) {
  using Test = RowThreshold::Test;
  switch (threshold.test) {
    case Test::less:
      return value >= threshold.bound;
    case Test::at_most:
      return value > threshold.bound;
    case Test::greater:
      return value <= threshold.bound;
    case Test::at_least:
      return value < threshold.bound;
    case Test::equal:
      return value != threshold.bound;
    case Test::unequal:
      return value == threshold.bound;
    default:
      return (value == 0) == (threshold.bound == 0);
  }
}

// It runs over one more than the atoms, for the mark whose place will be their number.
struct MarkRows {
  RowReader read;
  int group;
  Shape region;
  const RowThreshold* thresholds;
  int threshold_count;
  int* marks;  // in host order

  TESSERA_DEVICE void operator()(int atom) const {
    const SampledAtoms& atoms = read.atoms;
    if (atom == atoms.count) {
      marks[atom] = 0;
      return;
    }
    bool kept = atoms.in_group(atom, group) && region.contains(atoms.position[atom]);
    for (int k = 0; kept && k < threshold_count; ++k)
      kept = !fails(thresholds[k], read(thresholds[k].value, atom));
    marks[atoms.host_index[atom]] = kept ? 1 : 0;
  }
};

struct ListRows {
  const int* store_index;
  const int* marks;
  const int* places;
  int* selected;

  TESSERA_DEVICE void operator()(int host) const {
    if (marks[host] != 0) selected[places[host]] = store_index[host];
  }
};

struct KeyById {
  const int* ids;
  const int* list;
  std::uint32_t* keys;
  int* atoms;

  TESSERA_DEVICE void operator()(int row) const {
    atoms[row] = list[row];
    keys[row] = ids[list[row]];
  }
};

// A double takes two stable sorts, the first by its low word.
struct KeyByColumn {
  enum class Word { low, high };
  // LAMMPS's merge sort keeps equal rows in order within runs of this length, and puts later runs
  // first. The first pass lines them up so.
  static constexpr int run_length = 64;
  RowReader read;
  RowValue column;
  bool descending;
  Word word;
  const int* list;
  int count;
  std::uint32_t* keys;
  int* atoms;

  TESSERA_DEVICE void operator()(int row) const {
    constexpr std::uint64_t sign = std::uint64_t{1} << 63;
    const int atom = list[row];
    const double value = read(column, atom);
    const std::uint64_t bits = value == 0 ? 0 : bit_cast<std::uint64_t>(value);
    const std::uint64_t rank = (bits & sign) != 0 ? ~bits : bits | sign;
    const std::uint64_t key = descending ? ~rank : rank;
    const int in_run = row % run_length;
    const int in_later_runs = max(count - (row - in_run) - run_length, 0);
    const int place = word == Word::low ? in_later_runs + in_run : row;
    atoms[place] = atom;
    keys[place] = static_cast<std::uint32_t>(word == Word::low ? key : key >> 32);
  }
};

struct PackRows {
  RowReader read;
  const RowValue* columns;
  int width;
  const int* list;
  double* rows;

  TESSERA_DEVICE void operator()(int entry) const {
    rows[entry] = read(columns[entry % width], list[entry / width]);
  }
};

}  // namespace

AtomRows::AtomRows(System& system)
    : system_(system),
      thresholds_(system.device, "dumps"),
      columns_(system.device, "dumps"),
      places_(system.device, "dumps"),
      selected_(system.device, "dumps"),
      count_(system.device),
      sorter_(system.device, "dumps"),
      rows_(system.device) {}

int AtomRows::fetch(const RowQuery& query) {
  List list = select(query);
  if (list.count == 0) return 0;
  if (query.order != RowQuery::Order::host) list = sort(query, list);
  pack(query, list);
  system_.stream.synchronize();
  return list.count;
}

AtomRows::List AtomRows::select(const RowQuery& query) {
  const SampledAtoms atoms = sampled_atoms(system_);
  const auto tests = static_cast<int>(query.thresholds.size());
  if (query.group == all_atoms && !query.has_region && tests == 0)
    return {atoms.store_index, atoms.count};
  Stream& stream = system_.stream;
  if (tests > 0) thresholds_.upload(stream, query.thresholds);
  places_.reserve(atoms.count);
  selected_.reserve(atoms.count);
  for_each(stream, places_.size(),
           MarkRows{{atoms, query.box},
                    query.group,
                    query.region,
                    thresholds_.data(),
                    tests,
                    places_.counts()});
  places_.add_up(stream);
  count_.copy_from(stream, places_.starts() + atoms.count, 1);
  for_each(stream, atoms.count,
           ListRows{atoms.store_index, places_.counts(), places_.starts(), selected_.data()});
  stream.synchronize();
  return {selected_.data(), count_[0]};
}

AtomRows::List AtomRows::sort(const RowQuery& query, List list) {
  constexpr int key_bits = 32;
  Stream& stream = system_.stream;
  const SampledAtoms atoms = sampled_atoms(system_);
  // With room for all atoms, a growing selection allocates nothing, which would outdate the graphs.
  sorter_.reserve(stream, atoms.count);
  sorter_.reserve(stream, list.count);
  if (query.order == RowQuery::Order::by_id) {
    for_each(stream, list.count, KeyById{atoms.id, list.atoms, sorter_.keys(), sorter_.values()});
    sorter_.sort(stream, key_bits);
    return {sorter_.sorted_values(), list.count};
  }
  for (const KeyByColumn::Word word : {KeyByColumn::Word::low, KeyByColumn::Word::high}) {
    for_each(stream, list.count,
             KeyByColumn{{atoms, query.box},
                         query.columns[query.sort_column],
                         query.order == RowQuery::Order::descending,
                         word,
                         list.atoms,
                         list.count,
                         sorter_.keys(),
                         sorter_.values()});
    sorter_.sort(stream, key_bits);
    list.atoms = sorter_.sorted_values();
  }
  return list;
}

void AtomRows::pack(const RowQuery& query, List list) {
  const auto width = static_cast<int>(query.columns.size());
  // Pinning memory is slow, so a selection gets room to double.
  if (list.count > room_) room_ = list.count + min(list.count, system_.atoms.count() - list.count);
  rows_.reserve(static_cast<std::size_t>(room_) * width);
  columns_.upload(system_.stream, query.columns);
  const int most_rows = (1 << 30) / width;
  for (std::int64_t first = 0; first < list.count; first += most_rows) {
    for_each(system_.stream, min(static_cast<int>(list.count - first), most_rows) * width,
             PackRows{{sampled_atoms(system_), query.box},
                      columns_.data(),
                      width,
                      list.atoms + first,
                      rows_.data() + first * width});
  }
}

}  // namespace tessera
