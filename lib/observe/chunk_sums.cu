// One thread takes one atom. The store's order is spatial, so a warp first combines each run of
// atoms that share a chunk, and the run's last lane adds to the chunk atomically. One address takes
// such additions in series, so a few chunks get many copies, which a second kernel adds up.
#include "lib/observe/chunk_sums.h"

#include <algorithm>
#include <climits>

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"
#include "lib/runtime/sort.h"

namespace tessera {

namespace {

using Weighted = ChunkSums::Weighted;

constexpr int threads_per_block = 256;
constexpr int rows_wanted = 8192;
constexpr int most_copies = 128;

int copies_for(int chunks) { return std::clamp(rows_wanted / std::max(chunks, 1), 1, most_copies); }

// Keeps the order of signed numbers.
TESSERA_HOST_DEVICE std::uint32_t as_unsigned(int key) {
  return static_cast<std::uint32_t>(key) ^ 0x80000000U;
}

struct AssignByKey {
  AtomStore::View atoms;
  ChunkKeys keys;
  const int* listed;
  const std::uint32_t* present;
  int* chunk_of_atom;

  TESSERA_DEVICE void operator()(int atom) const {
    const int groups = atoms.groups[atom];
    const bool member = (groups & keys.group) != 0 && (groups & keys.other_group) != 0;
    chunk_of_atom[atom] = member ? chunk_of(key_of(atom)) : no_bin;
  }

  TESSERA_DEVICE int key_of(int atom) const {
    if (keys.kind == ChunkKeys::Kind::listed) return listed[atoms.host_index[atom]];
    return keys.kind == ChunkKeys::Kind::type ? atoms.type[atom] + 1 : atoms.molecule[atom];
  }

  TESSERA_DEVICE int chunk_of(int key) const {
    if (keys.compressed) {
      const int place = lower_bound(present, keys.count, as_unsigned(key));
      if (place < keys.count && present[place] == as_unsigned(key)) return place;
    } else if (key >= 1 && key <= keys.count) {
      return key - 1;
    }
    return keys.discards ? no_bin : keys.count - 1;
  }
};

struct AssignByBin {
  AtomStore::View atoms;
  Bins bins;
  int* chunk_of_atom;

  TESSERA_DEVICE void operator()(int atom) const { chunk_of_atom[atom] = bins.find(atoms, atom); }
};

// The consecutive lanes of a warp that have the same chunk. All lanes use it together.
class Run {
 public:
  TESSERA_DEVICE Run(Thread thread, int chunk) : thread_(thread) {
    const int lane = thread.lane();
    starts_ = thread.ballot(chunk != thread.shuffle(chunk, max(lane - 1, 0))) | 1U;
    start_ = highest_bit(starts_ & (2 * lanes_below(lane) + 1));
  }

  TESSERA_DEVICE bool ends_here() const {
    return thread_.lane() == warp_size - 1 || ((starts_ >> (thread_.lane() + 1)) & 1U) != 0;
  }

  // The result is whole in the run's last lane.
  template <class T, class Combine>
  TESSERA_DEVICE T fold(T value, Combine combine) const {
    const int lane = thread_.lane();
    // After each pass, a bit is left for the lanes that have yet to reach their run's start.
    unsigned unfinished = ~starts_;
    for (int step = 1; step < warp_size && unfinished != 0; step *= 2) {
      const T below = thread_.shuffle(value, max(lane - step, 0));
      if (lane - step >= start_) value = combine(value, below);
      unfinished &= unfinished << step;
    }
    return value;
  }

 private:
  Thread thread_;
  unsigned starts_;
  int start_;
};

// A term gives an atom's share of its chunk's Row, which is any struct of doubles.
template <class Term>
struct AddToChunks {
  static constexpr int block_size = threads_per_block;
  static constexpr int row_bytes = sizeof(typename Term::Row);
  static constexpr int width = row_bytes / sizeof(double);
  using Columns = Words<double, width>;

  SampledAtoms atoms;
  const int* chunk_of_atom;
  Term term;
  int chunks;  // any beyond these count as the last
  int copies;
  double* sums;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const int chunk = atom < atoms.count ? min(chunk_of_atom[atom], chunks - 1) : no_bin;
    Columns columns{};
    if (chunk != no_bin) columns = bit_cast<Columns>(term(atoms, atom, chunk));
    const Run run(thread, chunk);
#pragma unroll
    for (int k = 0; k < width; ++k)
      columns.word[k] = run.fold(columns.word[k], [](double a, double b) { return a + b; });
    if (chunk == no_bin || !run.ends_here()) return;
    double* row = sums + (std::int64_t{atom / warp_size % copies} * chunks + chunk) * width;
#pragma unroll
    for (int k = 0; k < width; ++k) atomic_add(row + k, columns.word[k]);
  }
};

// One thread takes one sum of the first copy.
struct AddCopies {
  int size, copies;
  double* sums;

  TESSERA_DEVICE void operator()(int index) const {
    double sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += sums[copy * size + index];
    sums[index] = sum;
  }
};

struct PositionTerm {
  using Row = Weighted;
  ChunkSums::Centre centre;

  TESSERA_DEVICE Row operator()(const SampledAtoms& atoms, int atom, int /*chunk*/) const {
    const double weight = centre == ChunkSums::Centre::of_mass ? atoms.mass[atom] : 1.0;
    return {atoms.unwrapped(atom) * weight, weight};
  }
};

struct MomentumTerm {
  using Row = Weighted;

  TESSERA_DEVICE Row operator()(const SampledAtoms& atoms, int atom, int /*chunk*/) const {
    return {atoms.velocity[atom] * atoms.mass[atom], atoms.mass[atom]};
  }
};

struct KineticTerm {
  using Row = ChunkSums::WeightedTensor;

  TESSERA_DEVICE Row operator()(const SampledAtoms& atoms, int atom, int /*chunk*/) const {
    const Vec3d velocity = atoms.velocity[atom];
    return {outer(velocity, velocity * atoms.mass[atom]), 1};
  }
};

struct ValueTerm {
  using Row = double;
  AtomValue value;

  TESSERA_DEVICE Row operator()(const SampledAtoms& atoms, int atom, int /*chunk*/) const {
    return value(atoms, atom);
  }
};

// Moments about the origin would lose the digits of a small molecule that has travelled far.
template <class Moment>
struct AboutCentre {
  using Row = typename Moment::Row;
  const Weighted* centres;

  TESSERA_DEVICE Row operator()(const SampledAtoms& atoms, int atom, int chunk) const {
    return Moment::of(atoms, atom, atoms.unwrapped(atom) - load(centres + chunk).mean());
  }
};

struct SquaredRadiusMoment {
  using Row = ChunkSums::SquaredRadius;
  static TESSERA_DEVICE Row of(const SampledAtoms& atoms, int atom, Vec3d arm) {
    return {norm_sq(arm) * atoms.mass[atom], atoms.mass[atom]};
  }
};

struct SecondMoment {
  using Row = ChunkSums::WeightedTensor;
  static TESSERA_DEVICE Row of(const SampledAtoms& atoms, int atom, Vec3d arm) {
    return {outer(arm, arm * atoms.mass[atom]), atoms.mass[atom]};
  }
};

struct AngularMomentum {
  using Row = Vec3d;
  static TESSERA_DEVICE Row of(const SampledAtoms& atoms, int atom, Vec3d arm) {
    return cross(arm, atoms.velocity[atom]) * atoms.mass[atom];
  }
};

struct RotationMoments {
  using Row = ChunkSums::Rotation;
  static TESSERA_DEVICE Row of(const SampledAtoms& atoms, int atom, Vec3d arm) {
    return {SecondMoment::of(atoms, atom, arm).sum, AngularMomentum::of(atoms, atom, arm)};
  }
};

struct Torque {
  using Row = Vec3d;
  static TESSERA_DEVICE Row of(const SampledAtoms& atoms, int atom, Vec3d arm) {
    return cross(arm, atoms.force_on(atom));
  }
};

struct Dipole {
  using Row = Vec3d;
  static TESSERA_DEVICE Row of(const SampledAtoms& atoms, int atom, Vec3d arm) {
    return arm * atoms.charge[atom];
  }
};

// Turns the bits of a double into an integer of the same order, and back.
TESSERA_DEVICE std::int64_t in_order(std::int64_t bits) {
  return bits < 0 ? bits ^ INT64_MAX : bits;
}

struct ClearGreatest {
  int* words;

  TESSERA_DEVICE void operator()(int index) const { words[index] = INT_MIN; }
};

// An atomic maximum takes one word. So a first launch finds the high word of each greatest value,
// and a second the low word among the values that have it.
struct FindGreatest {
  static constexpr int block_size = threads_per_block;
  enum class Word { high, low };

  SampledAtoms atoms;
  const int* chunk_of_atom;
  AtomValue value;
  double sign;
  int chunks, copies;
  int *high_words, *low_words;
  Word word;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const int chunk = atom < atoms.count ? chunk_of_atom[atom] : no_bin;
    // As on the CPU, a NaN is passed over.
    const double mine = chunk != no_bin ? std::fmax(sign * value(atoms, atom), -HUGE_VAL) : 0;
    const Run run(thread, chunk);
    const double greatest = run.fold(mine, [](double a, double b) { return max(a, b); });
    if (chunk == no_bin || !run.ends_here()) return;
    const std::int64_t bits = in_order(bit_cast<std::int64_t>(greatest));
    const auto high = static_cast<int>(bits >> 32);
    const int row = atom / warp_size % copies * chunks + chunk;
    if (word == Word::high) {
      atomic_max(high_words + row, high);
    } else if (high_words[row] == high) {
      atomic_max(low_words + row, static_cast<int>((bits & UINT32_MAX) + INT_MIN));
    }
  }
};

// One thread takes one chunk.
struct JoinGreatest {
  int chunks, copies;
  const int *high_words, *low_words;
  double* greatest;

  TESSERA_DEVICE void operator()(int chunk) const {
    double result = -HUGE_VAL;
    for (int copy = 0; copy < copies; ++copy) {
      const int row = copy * chunks + chunk;
      if (high_words[row] == INT_MIN) continue;
      const std::int64_t bits =
          high_words[row] * (std::int64_t{1} << 32) + (std::int64_t{low_words[row]} - INT_MIN);
      result = max(result, bit_cast<double>(in_order(bits)));
    }
    greatest[chunk] = result;
  }
};

}  // namespace

ChunkSums::ChunkSums(System& system)
    : system_(system),
      present_(system.device, "chunks"),
      listed_(system.device, "chunks"),
      chunk_of_atom_(system.device, "chunks"),
      extreme_words_(system.device, "chunks"),
      centres_(system.device, "chunks"),
      sums_(system.device, "chunks"),
      on_host_(system.device) {}

void ChunkSums::set_listed_keys(const std::vector<int>& keys) {
  listed_.upload(system_.stream, keys);
}

void ChunkSums::set_present_keys(const int* keys, int count) {
  if (std::equal(keys, keys + count, present_on_host_.begin(), present_on_host_.end())) return;
  std::vector<std::uint32_t> ordered(count);
  for (int k = 0; k < count; ++k) ordered[k] = as_unsigned(keys[k]);
  present_.upload(system_.stream, ordered);
  present_on_host_.assign(keys, keys + count);
}

int* ChunkSums::assign_by_caller(int count) {
  count_ = count;
  chunk_of_atom_.reserve(system_.atoms.count());
  return chunk_of_atom_.data();
}

void ChunkSums::assign(const ChunkKeys& keys) {
  const AtomStore::View atoms = system_.atoms.view();
  for_each(system_.stream, atoms.count,
           AssignByKey{atoms, keys, listed_.data(), present_.data(), assign_by_caller(keys.count)});
}

void ChunkSums::assign(const Bins& bins) {
  const AtomStore::View atoms = system_.atoms.view();
  for_each(system_.stream, atoms.count, AssignByBin{atoms, bins, assign_by_caller(bins.count())});
}

template <class Term>
int ChunkSums::add_up(const Term& term, int chunks, Buffer<double>& to) {
  Stream& stream = system_.stream;
  const int size = chunks * AddToChunks<Term>::width;
  if (size == 0) return 0;
  const int copies = copies_for(chunks);
  to.reserve(static_cast<std::size_t>(size) * copies);
  system_.timer.time(stream, "samples", [&] {
    to.zero(stream, static_cast<std::size_t>(size) * copies);
    launch_threads(stream, system_.atoms.count(),
                   AddToChunks<Term>{sampled_atoms(system_), chunk_of_atom_.data(), term, chunks,
                                     copies, to.data()});
    if (copies > 1) for_each(stream, size, AddCopies{size, copies, to.data()});
  });
  return size;
}

double* ChunkSums::download(const double* values, int count, Over over) {
  if (count == 0) return nullptr;
  on_host_.copy_from(system_.stream, values, count);
  system_.stream.synchronize();
  if (over == Over::all_ranks) system_.ranks.sum(on_host_.data(), count);
  return on_host_.data();
}

template <class Term>
const typename Term::Row* ChunkSums::total(const Term& term, Over over) {
  const int size = add_up(term, count_, sums_);
  return reinterpret_cast<const typename Term::Row*>(download(sums_.data(), size, over));
}

const Weighted* ChunkSums::find_centres(Centre centre) {
  const int size = add_up(PositionTerm{centre}, count_, centres_);
  if (size > 0 && system_.ranks.several())
    centres_.upload(system_.stream, download(centres_.data(), size, Over::all_ranks), size);
  return reinterpret_cast<const Weighted*>(centres_.data());
}

const Weighted* ChunkSums::mass_moments() { return total(PositionTerm{Centre::of_mass}); }
const Weighted* ChunkSums::momenta() { return total(MomentumTerm{}); }

const ChunkSums::SquaredRadius* ChunkSums::squared_radii() {
  return total(AboutCentre<SquaredRadiusMoment>{find_centres(Centre::of_mass)});
}
const ChunkSums::WeightedTensor* ChunkSums::second_moments() {
  return total(AboutCentre<SecondMoment>{find_centres(Centre::of_mass)});
}
const ChunkSums::Rotation* ChunkSums::rotations() {
  return total(AboutCentre<RotationMoments>{find_centres(Centre::of_mass)});
}
const Vec3d* ChunkSums::angular_momenta() {
  return total(AboutCentre<AngularMomentum>{find_centres(Centre::of_mass)});
}
const Vec3d* ChunkSums::torques() {
  return total(AboutCentre<Torque>{find_centres(Centre::of_mass)});
}
const Vec3d* ChunkSums::dipoles(Centre centre) {
  return total(AboutCentre<Dipole>{find_centres(centre)});
}

ChunkSums::WeightedTensor ChunkSums::kinetic_total() {
  if (count_ == 0) return {};
  const int size = add_up(KineticTerm{}, 1, sums_);
  return *reinterpret_cast<const WeightedTensor*>(download(sums_.data(), size, Over::all_ranks));
}

const double* ChunkSums::sums(const AtomValue& value) { return total(ValueTerm{value}); }

const double* ChunkSums::sums_on_this_rank(const AtomValue& value) {
  return total(ValueTerm{value}, Over::this_rank);
}

const double* ChunkSums::extremes(const AtomValue& value, Extreme extreme) {
  if (count_ == 0) return nullptr;
  Stream& stream = system_.stream;
  const double sign = extreme == Extreme::greatest ? 1 : -1;
  const int copies = copies_for(count_);
  const int rows = count_ * copies;
  extreme_words_.reserve(std::size_t{2} * rows);
  sums_.reserve(count_);
  int* high_words = extreme_words_.data();
  int* low_words = high_words + rows;
  system_.timer.time(stream, "samples", [&] {
    for_each(stream, 2 * rows, ClearGreatest{extreme_words_.data()});
    for (const auto word : {FindGreatest::Word::high, FindGreatest::Word::low}) {
      launch_threads(stream, system_.atoms.count(),
                     FindGreatest{sampled_atoms(system_), chunk_of_atom_.data(), value, sign,
                                  count_, copies, high_words, low_words, word});
    }
    for_each(stream, count_, JoinGreatest{count_, copies, high_words, low_words, sums_.data()});
  });
  double* values = download(sums_.data(), count_, Over::this_rank);
  system_.ranks.largest(values, count_);
  for (int chunk = 0; chunk < count_; ++chunk) values[chunk] *= sign;
  return values;
}

}  // namespace tessera
