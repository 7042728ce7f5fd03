#include "src/styles/pair/fitted/style_fits.h"

#include "kspace.h"
#include "neigh_request.h"
#include "neighbor.h"
#include "src/core/context.h"
#include "src/styles/pair/special_weights.h"

namespace tessera {

std::string StyleFits::try_out(const std::function<void()>& init_style,
                               const std::function<double(int, int)>& init_one) {
  // The style then puts a third of its Coulomb energy in place of that term's virial.
  const LAMMPS_NS::KSpace* kspace = lmp_.force->kspace;
  if (pair_.msmflag != 0 && kspace != nullptr && kspace->scalar_pressure_flag != 0)
    return "kspace_modify pressure/scalar yes";

  LAMMPS_NS::Neighbor& neighbor = *lmp_.neighbor;
  const int requests = neighbor.nrequest;
  init_style();
  while (neighbor.nrequest > requests)
    delete std::exchange(neighbor.requests[--neighbor.nrequest], nullptr);
  const std::vector<std::pair<int, int>> pairs = type_pairs_of(pair_);
  for (const auto& [i, j] : pairs) pair_.cutsq[i][j] = pair_.cutsq[j][i] = square(init_one(i, j));

  set_up_calls_ = pairs.size();
  weights_have_changed();
  mark_outdated();
  return in(Context::of(&lmp_)->options.precision.value_or(Precision::full_double)).obstacle;
}

void StyleFits::note_init_one() {
  if (set_up_calls_ == 0) return mark_outdated();
  --set_up_calls_;
}

void StyleFits::mark_outdated() {
  for (Kept& kept : kept_.values) kept.is_current = false;
}

bool StyleFits::weights_have_changed() {
  const SpecialWeights<double> old =
      std::exchange(weights_, special_weights_of(*lmp_.force, pair_));
  return !std::equal(old.vdw, old.vdw + 4, weights_.vdw) ||
         !std::equal(old.coulomb, old.coulomb + 4, weights_.coulomb);
}

const StyleFit& StyleFits::in(Precision precision) {
  Kept& kept = kept_[precision];
  if (!kept.is_current) kept.fit.update(lmp_, pair_, compute_, precision);
  kept.is_current = true;
  return kept.fit;
}

}  // namespace tessera
