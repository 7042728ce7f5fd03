// Atom::sort() follows the cycles of its permutation, and moves all of an atom's values at each
// hop. Once the atoms outgrow the caches, each hop misses in dozens of arrays. Here one array is
// filled at a time, from its start to its end.
#include "src/lammps/atom_order.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "atom.h"
#include "atom_vec.h"
#include "domain.h"
#include "fix.h"
#include "modify.h"
#include "src/lammps/style_names.h"
#include "update.h"

namespace tessera {
namespace {

using LAMMPS_NS::Atom;

constexpr const char* fixes_that_only_copy =
    "STORE/ATOM MINIMIZE property/atom shake rattle cmap langevin gjf external move spring/self "
    "ti/spring ave/atom store/state rigid rigid/nve rigid/nvt rigid/npt rigid/nph rigid/small "
    "rigid/nve/small rigid/nvt/small rigid/npt/small rigid/nph/small";

std::vector<LAMMPS_NS::Fix*> fixes_with_arrays(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<LAMMPS_NS::Fix*> fixes(lmp.atom->nextra_grow);
  for (std::size_t k = 0; k < fixes.size(); ++k)
    fixes[k] = lmp.modify->fix[lmp.atom->extra_grow[k]];
  return fixes;
}

// For each place, the atom that is to take it. The atoms of a bin keep their order.
std::vector<int> order_by_bin(const Atom& atom, const PassOverAtoms& pass) {
  std::vector<int> bins(atom.nlocal);
  pass([&](int begin, int end) {
    for (int index = begin; index < end; ++index) {
      const auto along = [&](int axis, double density, int count) {
        const double offset = atom.x[index][axis] - atom.bboxlo[axis];
        return std::clamp(static_cast<int>(offset * density), 0, count - 1);
      };
      const int row =
          along(2, atom.bininvz, atom.nbinz) * atom.nbiny + along(1, atom.bininvy, atom.nbiny);
      bins[index] = row * atom.nbinx + along(0, atom.bininvx, atom.nbinx);
    }
  });
  std::vector<int> starts(atom.nbins);
  for (const int bin : bins) ++starts[bin];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  std::vector<int> order(bins.size());
  for (int index = 0; index < atom.nlocal; ++index) order[starts[bins[index]]++] = index;
  return order;
}

struct AtomArray {
  char* values;
  std::size_t bytes_each;
};

template <class T>
AtomArray array_of(T* values) {
  return {reinterpret_cast<char*>(values), values != nullptr ? sizeof(T) : 0};
}

// The rows of LAMMPS's tables are adjacent.
template <class T>
AtomArray array_of(T** rows) {
  if (rows == nullptr) return {};
  return {reinterpret_cast<char*>(rows[0]), (rows[1] - rows[0]) * sizeof(T)};
}

template <class T>
AtomArray array_at(void* member, int columns) {
  return columns == 0 ? array_of(*static_cast<T**>(member)) : array_of(*static_cast<T***>(member));
}

// All that AtomVec::copy() moves itself.
std::vector<AtomArray> arrays_of(const Atom& atom) {
  std::vector<AtomArray> arrays{array_of(atom.tag),   array_of(atom.type), array_of(atom.mask),
                                array_of(atom.image), array_of(atom.x),    array_of(atom.v)};
  const auto& fields = atom.avec->mcopy;
  for (int k = 0; k < atom.avec->ncopy; ++k) {
    const auto read = fields.datatype[k] == Atom::DOUBLE ? array_at<double>
                      : fields.datatype[k] == Atom::INT  ? array_at<int>
                                                         : array_at<LAMMPS_NS::bigint>;
    arrays.push_back(read(fields.pdata[k], fields.cols[k]));
  }
  return arrays;
}

void reorder(const std::vector<AtomArray>& arrays, const std::vector<int>& order,
             const PassOverAtoms& pass) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  constexpr int lookahead = 32;
  std::size_t widest = 0;
  for (const AtomArray& array : arrays) widest = std::max(widest, array.bytes_each);
  // A vector would be cleared by one thread.
  const std::unique_ptr<char[]> room(new char[widest * order.size()]);
  char* const sorted = room.get();
  for (const AtomArray& array : arrays) {
    const std::size_t bytes = array.bytes_each;
    if (bytes == 0) continue;
    pass([&order, sorted, bytes, values = array.values](int begin, int end) {
      for (int place = begin; place < end; ++place) {
        __builtin_prefetch(values + order[std::min(place + lookahead, end - 1)] * bytes);
        const char* from = values + order[place] * bytes;
        for (std::size_t at = 0; at < bytes; at += word)
          std::memcpy(sorted + place * bytes + at, from + at, word);
      }
    });
    pass([&](int begin, int end) {
      std::memcpy(array.values + begin * bytes, sorted + begin * bytes, (end - begin) * bytes);
    });
  }
}

// For values that can only be moved atom by atom. It fills the places in turn, and the atom that is
// in the way goes to the one vacant place, which at first is the one after the last atom.
template <class Move>
void reorder_by_moves(const std::vector<int>& order, Move move) {
  const int count = static_cast<int>(order.size());
  std::vector<int> place_of(count + 1);
  std::iota(place_of.begin(), place_of.end(), 0);
  std::vector<int> atom_at = place_of;
  int vacant = count;
  for (int place = 0; place < count; ++place) {
    const int from = place_of[order[place]];
    if (from == place) continue;
    if (vacant != place) {
      move(place, vacant);
      atom_at[vacant] = atom_at[place];
      place_of[atom_at[place]] = vacant;
    }
    move(from, place);
    vacant = from;
  }
}

}  // namespace

bool can_sort_by_arrays(const LAMMPS_NS::LAMMPS& lmp) {
  const std::vector<LAMMPS_NS::Fix*> fixes = fixes_with_arrays(lmp);
  return std::all_of(fixes.begin(), fixes.end(), [](const LAMMPS_NS::Fix* fix) {
    const std::string style = fix->style;
    return among(style.substr(0, style.find("/gpu")), fixes_that_only_copy);
  });
}

void sort_by_arrays(LAMMPS_NS::LAMMPS& lmp, const PassOverAtoms& pass) {
  Atom& atom = *lmp.atom;
  LAMMPS_NS::AtomVec& style = *atom.avec;
  atom.nextsort = (lmp.update->ntimestep / atom.sortfreq + 1) * atom.sortfreq;
  if (lmp.domain->box_change != 0) atom.setup_sort_bins();
  const std::vector<int> order = order_by_bin(atom, pass);
  if (lmp.domain->triclinic != 0) lmp.domain->x2lamda(atom.nlocal);
  if (std::is_sorted(order.begin(), order.end())) return;

  if (atom.nlocal == atom.nmax) style.grow(0);
  reorder(arrays_of(atom), order, pass);
  const std::vector<LAMMPS_NS::Fix*> fixes = fixes_with_arrays(lmp);
  if (style.bonus_flag == 0 && fixes.empty()) return;
  reorder_by_moves(order, [&](int from, int to) {
    if (style.bonus_flag != 0) style.copy_bonus(from, to, 0);
    for (LAMMPS_NS::Fix* fix : fixes) fix->copy_arrays(from, to, 0);
  });
}

}  // namespace tessera
