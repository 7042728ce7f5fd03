#include "src/lammps/pair_probe.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "force.h"
#include "neigh_list.h"
#include "pair_hybrid.h"
#include "src/lammps/no_atoms.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

// Takes each pair's tally, as the computes of the TALLY package do. Atom 0 is the first of each.
class TallyReader final : public Compute {
 public:
  explicit TallyReader(LAMMPS* lmp) : Compute(lmp, 3, Words().pointers) {}

  void init() override {}
  void pair_tally_callback(int /*i*/, int j, int /*nlocal*/, int /*newton*/, double vdw_energy,
                           double coulomb_energy, double force_over_r, double /*dx*/, double /*dy*/,
                           double /*dz*/) override {
    if (j == 0) {
      self_energy += vdw_energy + coulomb_energy;
    } else {
      tallies[j - 1] = {force_over_r, vdw_energy, coulomb_energy};
    }
  }

  std::vector<PairProbe::Tally> tallies;
  double self_energy = 0;

 private:
  struct Words {
    std::string id = "pair_probe", group = "all", style = "callback";
    char* pointers[3] = {id.data(), group.data(), style.data()};
  };
};

// A point whose squared distance from the origin rounds to exactly this, in any order of the sum.
std::array<double, 3> point_at(double distance_sq) {
  const double x = static_cast<float>(std::sqrt(distance_sq) * (1 - 1e-6));
  return {x, std::sqrt(distance_sq - x * x), 0};
}

}  // namespace

std::vector<std::pair<int, int>> type_pairs_of(const Pair& pair) {
  const auto* hybrid = dynamic_cast<const PairHybrid*>(pair.force->pair);
  const auto is_mapped = [&](int i, int j) {
    return std::any_of(hybrid->map[i][j], hybrid->map[i][j] + hybrid->nmap[i][j],
                       [&](int style) { return hybrid->styles[style] == &pair; });
  };
  const auto is_sole = [&](int i) { return hybrid->nmap[i][i] == 1 && is_mapped(i, i); };
  std::vector<std::pair<int, int>> pairs;
  for (int i = 1; i <= pair.atom->ntypes; ++i) {
    for (int j = i; j <= pair.atom->ntypes; ++j) {
      if (hybrid == nullptr ||
          (hybrid->setflag[i][j] != 0 ? is_mapped(i, j) : is_sole(i) && is_sole(j))) {
        pairs.emplace_back(i, j);
      }
    }
  }
  return pairs;
}

struct PairProbe::State {
  State(Pair& pair, PairProbe::Compute compute)
      : pair(pair), compute(std::move(compute)), reader(pair.lmp), list(pair.lmp) {}

  template <class... T>
  void save(T&... values) {
    (saved.push_back(std::make_shared<decltype(restore_later(values))>(restore_later(values))),
     ...);
  }

  Pair& pair;
  PairProbe::Compute compute;
  TallyReader reader;
  LAMMPS_NS::Compute* callback = &reader;
  NeighList list;
  int first_atom = 0;
  int neighbor_count = 0;
  int* first_neighbor = nullptr;
  std::vector<int> neighbors, types;
  std::vector<double> charges, level, zeros;
  std::vector<std::array<double, 3>> positions, forces;
  std::vector<double*> position_rows, force_rows;
  std::vector<std::shared_ptr<void>> saved;
};

PairProbe::PairProbe(Pair& pair, Compute compute, const double* special_lj,
                     const double* special_coul)
    : state_(std::make_unique<State>(pair, std::move(compute))) {
  State& state = *state_;
  Atom& atom = *pair.atom;
  state.save(atom.x, atom.f, atom.q, atom.type, atom.nlocal, atom.nghost);
  state.save(pair.list, pair.num_tally_compute, pair.list_tally_compute, pair.did_tally_flag);
  state.save(pair.eng_vdwl, pair.eng_coul, pair.evflag, pair.eflag_either, pair.eflag_global,
             pair.eflag_atom, pair.vflag_either, pair.vflag_global, pair.vflag_atom,
             pair.cvflag_atom, pair.vflag_fdotr);
  state.save(pair.ncoultablebits, pair.ftable, pair.dftable, pair.etable, pair.detable, pair.ctable,
             pair.dctable);
  state.save(pair.ndisptablebits, pair.fdisptable, pair.dfdisptable, pair.edisptable,
             pair.dedisptable);
  for (int kind = 0; kind < 4; ++kind) {
    state.save(pair.force->special_lj[kind], pair.force->special_coul[kind]);
    pair.force->special_lj[kind] = special_lj[kind];
    pair.force->special_coul[kind] = special_coul[kind];
  }

  // So that it frees nothing.
  state.list.copymode = 1;
  state.list.inum = 1;
  state.list.ilist = &state.first_atom;
  state.list.numneigh = &state.neighbor_count;
  state.list.firstneigh = &state.first_neighbor;
  pair.list = &state.list;
  pair.num_tally_compute = 1;
  pair.list_tally_compute = &state.callback;
  atom.nghost = 0;
}

PairProbe::~PairProbe() = default;

const std::vector<PairProbe::Tally>& PairProbe::operator()(
    const Atoms& atoms, const std::vector<double>& distances_sq) {
  State& state = *state_;
  const auto count = static_cast<int>(distances_sq.size());
  state.types.assign(count + 1, atoms.type_j);
  state.types[0] = atoms.type_i;
  state.charges.assign(count + 1, atoms.charge_j);
  state.charges[0] = atoms.charge_i;
  state.positions.resize(count + 1);
  std::transform(distances_sq.begin(), distances_sq.end(), state.positions.begin() + 1, point_at);
  state.forces.assign(count + 1, {});
  state.position_rows.resize(count + 1);
  state.force_rows.resize(count + 1);
  for (int k = 0; k <= count; ++k) {
    state.position_rows[k] = state.positions[k].data();
    state.force_rows[k] = state.forces[k].data();
  }
  state.neighbors.resize(count);
  std::iota(state.neighbors.begin(), state.neighbors.end(),
            static_cast<int>(static_cast<unsigned>(atoms.bonds_apart) << SBBITS) + 1);
  state.first_neighbor = state.neighbors.data();
  state.neighbor_count = count;

  Atom& atom = *state.pair.atom;
  atom.x = state.position_rows.data();
  atom.f = state.force_rows.data();
  atom.q = state.charges.data();
  atom.type = state.types.data();
  atom.nlocal = count + 1;
  state.reader.tallies.assign(count, {});
  state.reader.self_energy = 0;
  state.compute(atoms.type_i, atoms.type_j);
  return state.reader.tallies;
}

double PairProbe::self_energy() const { return state_->reader.self_energy; }

void PairProbe::switch_off_tables() {
  state_->pair.ncoultablebits = 0;
  state_->pair.ndisptablebits = 0;
}

void PairProbe::flatten_tables(double value) {
  Pair& pair = state_->pair;
  if (pair.ftable == nullptr && pair.fdisptable == nullptr) return;
  const std::size_t rows = std::size_t{1} << std::max(pair.ncoultablebits, pair.ndisptablebits);
  state_->zeros.resize(rows);
  if (value != 0 && (state_->level.empty() || state_->level[0] != value))
    state_->level.assign(rows, value);
  double* zeros = state_->zeros.data();
  pair.ftable = pair.etable = pair.fdisptable = pair.edisptable =
      value != 0 ? state_->level.data() : zeros;
  pair.dftable = pair.detable = pair.dfdisptable = pair.dedisptable = zeros;
  pair.ctable = pair.dctable = zeros;
}

}  // namespace tessera
