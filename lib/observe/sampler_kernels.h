// A thread reduces a strided share of the atoms. Each block writes its result to pinned memory, and
// the host reduces the blocks. So a sample is one launch, with nothing to clear or copy.
#pragma once

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"
#include "lib/runtime/tuning.h"

namespace tessera {

// The base of the terms that are summed.
struct OfVectors {
  using Result = Sampler::Vectors;
  static TESSERA_HOST_DEVICE Result nothing() { return {}; }
  static TESSERA_HOST_DEVICE Result fold(const Result& a, const Result& b) {
    return {a.first + b.first, a.second + b.second};
  }
};

template <class Term>
struct FoldAtoms {
  using Result = typename Term::Result;
  static constexpr int block_size = 256;
  struct Shared {
    Result of_warp[block_size / warp_size];
  };

  SampledAtoms atoms;
  int group;
  Term term;
  Result* of_block;

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    Result result = Term::nothing();
    for (int atom = thread.global_index(); atom < atoms.count;
         atom += thread.blocks() * block_size) {
      if (atoms.in_group(atom, group)) result = Term::fold(result, term(atoms, atom));
    }
    result = warp_reduce(thread, result,
                         [](const Result& a, const Result& b) { return Term::fold(a, b); });
    if (thread.lane() == 0) shared.of_warp[thread.warp()] = result;
    thread.sync_block();
    if (thread.index() != 0) return;
    for (int warp = 1; warp < block_size / warp_size; ++warp) {
      result = Term::fold(result, shared.of_warp[warp]);
    }
    of_block[thread.block()] = result;
  }
};

template <class Term>
auto Sampler::reduce(int group, const std::vector<Term>& terms) {
  using Result = typename Term::Result;
  static_assert(sizeof(Result) == sizeof(Vectors));
  const std::size_t blocks = min(divide_up(system_.atoms.count(), FoldAtoms<Term>::block_size),
                                 tuning::sampler_blocks(system_.device.properties()));
  partials_.reserve(blocks * terms.size());
  auto* partials = reinterpret_cast<Result*>(partials_.data());
  system_.timer.time(system_.stream, "samples", [&] {
    for (std::size_t k = 0; k < terms.size(); ++k) {
      launch(system_.stream, static_cast<int>(blocks),
             FoldAtoms<Term>{sampled_atoms(system_), group, terms[k], partials + k * blocks});
    }
  });
  system_.stream.synchronize();
  std::vector<Result> results(terms.size(), Term::nothing());
  for (Result& result : results) {
    for (std::size_t block = 0; block < blocks; ++block) result = Term::fold(result, *partials++);
  }
  return results;
}

}  // namespace tessera
