// Runs a CPU pair style on made-up atoms. Its compute() defines it; many a single() is missing, or
// gives something else.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "pair.h"

namespace tessera {

// The pairs of types i <= j for which LAMMPS will call this style's or sub-style's init_one().
std::vector<std::pair<int, int>> type_pairs_of(const LAMMPS_NS::Pair& pair);

// While it lives, LAMMPS's atoms are out of sight, and the style has another list.
class PairProbe {
 public:
  struct Atoms {
    int type_i, type_j;
    double charge_i, charge_j;
    int bonds_apart;  // 0 unless they are a special pair
  };
  struct Tally {
    double force_over_r, vdw_energy, coulomb_energy;
  };
  // Calls the CPU class's compute(), for a global energy. All pairs have these two types.
  using Compute = std::function<void(int type_i, int type_j)>;

  PairProbe(LAMMPS_NS::Pair& pair, Compute compute, const double* special_lj,
            const double* special_coul);
  ~PairProbe();

  // What the style tallies for such a pair at each squared distance.
  const std::vector<Tally>& operator()(const Atoms& atoms, const std::vector<double>& distances_sq);
  // What the last call has tallied for atom i alone.
  double self_energy() const;

  // Either has the style use its formulas in place of `pair_modify table` and `table/disp`,
  void switch_off_tables();
  // or has it find this force and energy all over them, and nothing to take off for a special pair.
  void flatten_tables(double value);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tessera
