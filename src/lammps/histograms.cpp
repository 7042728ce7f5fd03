// These fixes bin, average and write in one function. It runs here as it is, but over no atoms, and
// its inputs are replaced by a compute that, when called upon, adds the device's bins.
#include "src/lammps/histograms.h"

#include <algorithm>
#include <numeric>

#include "fix_ave_histo.h"
#include "input.h"
#include "src/lammps/no_atoms.h"
#include "src/lammps/style_names.h"
#include "variable.h"

namespace tessera {

using LAMMPS_NS::ArgInfo, LAMMPS_NS::Fix, LAMMPS_NS::FixAveHisto;

namespace {

// FixAveHisto::kind. Its `beyond` is in the order of HistogramBins::Beyond.
constexpr int per_atom_values = 2;

bool bins_atoms(const Fix& fix) {
  return among(fix.style, "ave/histo ave/histo/weight") &&
         static_cast<const FixAveHisto&>(fix).kind == per_atom_values;
}

bool has_weights(const Fix& fix) { return among(fix.style, "ave/histo/weight"); }

void add_to_bins(FixAveHisto& fix, const double* weights) {
  for (int bin = 0; bin < fix.nbins; ++bin) fix.bin[bin] += weights[bin];
  fix.stats[0] += std::accumulate(weights, weights + fix.nbins, 0.0);
  fix.stats[1] += weights[fix.nbins];
}

}  // namespace

std::optional<AtomQuantities> histogram_inputs(const Fix& fix) {
  if (!bins_atoms(fix)) return std::nullopt;
  const auto& histogram = static_cast<const FixAveHisto&>(fix);
  return quantities_of(*fix.lmp, histogram.values);
}

void average_histogram(Fix& any_fix, Histogram& histogram, Sampler& sampler,
                       const std::function<std::vector<AtomValue>()>& evaluate) {
  auto& fix = static_cast<FixAveHisto&>(any_fix);
  Callback callback(fix.lmp, [&] {
    std::vector<AtomValue> values = evaluate();
    AtomValue weight;
    if (has_weights(fix)) {
      weight = values.back();
      values.pop_back();
    }
    const HistogramBins bins{fix.lo, fix.hi, fix.bininv, fix.nbins,
                             static_cast<HistogramBins::Beyond>(fix.beyond)};
    for (const AtomValue& value : values)
      add_to_bins(fix, histogram.measure(bins, fix.groupbit, value, weight));
    for (const Sampler::Moments& range : sampler.moments(fix.groupbit, {}, values)) {
      fix.stats[2] = std::min(fix.stats[2], range.least);
      fix.stats[3] = std::max(fix.stats[3], range.greatest);
    }
  });

  const auto own_inputs = restore_later(fix.values);
  const auto own_atoms = restore_later(fix.atom->nlocal);
  fix.atom->nlocal = 0;
  // A compute is invoked only once, however often it is named.
  for (auto& input : fix.values) {
    input.which = ArgInfo::COMPUTE;
    input.argindex = 0;
    input.val.c = &callback;
  }
  fix.end_of_step();
}

// LAMMPS also counts a velocity that is the weight as a value, and keeps two atom-style variables
// in one array. It reads a compute's weights right, so those two are given as one.
void with_true_weights(Fix& weighted, const std::function<void()>& end_of_step) {
  auto& fix = static_cast<FixAveHisto&>(weighted);
  const auto weight = fix.values[1];
  if (!bins_atoms(fix) || (weight.which != ArgInfo::V && weight.which != ArgInfo::VARIABLE))
    return end_of_step();
  std::vector<double> weights(fix.atom->nlocal + 1);
  Callback stand_in(fix.lmp, [&] {
    if (weight.which == ArgInfo::VARIABLE)
      return fix.input->variable->compute_atom(weight.val.v, fix.igroup, weights.data(), 1, 0);
    for (int atom = 0; atom < fix.atom->nlocal; ++atom)
      weights[atom] = fix.atom->v[atom][weight.argindex];
  });
  stand_in.vector_atom = weights.data();
  const auto own_inputs = restore_later(fix.values);
  fix.values[1].which = ArgInfo::COMPUTE;
  fix.values[1].argindex = 0;
  fix.values[1].val.c = &stand_in;
  end_of_step();
}

}  // namespace tessera
