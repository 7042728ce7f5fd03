// Fix ave/chunk sums, averages and writes in one function. It runs here as it is, but over no
// atoms, and with one more input: a compute that, when called upon, fills in the device's sums.
#include "src/lammps/chunk_averages.h"

#include <functional>
#include <memory>

#include "arg_info.h"
#include "atom.h"

namespace tessera {

using LAMMPS_NS::ArgInfo, LAMMPS_NS::FixAveChunk;

namespace {

// A per-atom compute that only calls a function.
class Callback final : public LAMMPS_NS::Compute {
 public:
  Callback(LAMMPS_NS::LAMMPS* lmp, char** words, std::function<void()> call)
      : Compute(lmp, 3, words), call_(std::move(call)) {}

  void init() override {}
  void compute_peratom() override { call_(); }

 private:
  std::function<void()> call_;
};

// Puts a value back when it goes out of scope.
template <class T>
auto restore_later(T& value) {
  const auto restore = [old = value](T* changed) { *changed = old; };
  return std::unique_ptr<T, decltype(restore)>(&value, restore);
}

}  // namespace

std::optional<AtomQuantities> chunk_inputs(const LAMMPS_NS::LAMMPS& lmp, const FixAveChunk& fix) {
  if (fix.biasflag != 0 || !has_device_bins(*fix.cchunk)) return std::nullopt;
  return quantities_of(lmp, fix.values);
}

void average_chunks(LAMMPS_NS::LAMMPS* lmp, FixAveChunk& fix, const SumInBins& sum_in_bins) {
  AtomQuantities quantities = chunk_inputs(*lmp, fix).value();
  const std::size_t columns = quantities.size();
  quantities.push_back({{AtomValue::Kind::one}});

  std::string words[] = {"device_sums", "all", "callback"};
  char* arguments[] = {words[0].data(), words[1].data(), words[2].data()};
  Callback callback(lmp, arguments, [&, atoms = lmp->atom->nlocal] {
    // What a variable reads may count the atoms.
    const auto no_atoms = restore_later(lmp->atom->nlocal);
    lmp->atom->nlocal = atoms;
    Bins bins = read_bins(*fix.cchunk);
    bins.other_group = fix.groupbit;
    const std::vector<double> sums = sum_in_bins(bins, quantities);
    const std::size_t chunks = bins.count();
    for (std::size_t k = 0; k < columns * chunks; ++k)
      fix.values_one[k % chunks][k / chunks] = sums[k];
    std::copy_n(&sums[columns * chunks], chunks, fix.count_one);
  });

  auto& inputs = fix.values;
  const auto own_inputs = restore_later(inputs);
  const auto own_atoms = restore_later(lmp->atom->nlocal);
  lmp->atom->nlocal = 0;
  // A velocity is averaged as a compute's or a variable's value is, and calls upon nothing.
  for (auto& input : inputs) {
    if (input.which == ArgInfo::COMPUTE || input.which == ArgInfo::VARIABLE)
      input.which = ArgInfo::V;
  }
  inputs.push_back({ArgInfo::COMPUTE, 0, 0, "", {&callback}});
  fix.end_of_step();
}

}  // namespace tessera
