// One thread takes one atom, and adds up to four terms in one pass.
#include "lib/observe/centroid_stress.h"

#include "lib/observe/sampler.h"
#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct StoreCentroidStresses {
  static constexpr int most_terms = 4;
  SampledAtoms atoms;
  AtomValue symmetric;
  CentroidVirial* rows;
  bool is_first_pass;
  const CentroidVirial* terms[most_terms];  // null where there are fewer

  TESSERA_DEVICE void operator()(int atom) const {
    const int host = atoms.host_index[atom];
    CentroidVirial stress =
        is_first_pass ? CentroidVirial::of(symmetric.stress(atoms, atom)) : rows[host];
    const double scale = symmetric.tally_scale;
    if (atoms.in_group(atom, symmetric.group)) {
#pragma unroll
      for (const CentroidVirial* term : terms) {
        if (term != nullptr) stress += {term[host].upper * scale, term[host].lower * scale};
      }
    }
    rows[host] = stress;
  }
};

}  // namespace

void store_centroid_stresses(System& system, const AtomValue& symmetric,
                             const std::vector<const CentroidTallies*>& terms, double* rows) {
  auto next = terms.begin();
  system.timer.time(system.stream, "samples", [&] {
    do {
      StoreCentroidStresses pass{sampled_atoms(system),
                                 symmetric,
                                 reinterpret_cast<CentroidVirial*>(rows),
                                 next == terms.begin(),
                                 {}};
      for (const CentroidVirial*& term : pass.terms) {
        if (next != terms.end()) term = (*next++)->centroid_virials();
      }
      for_each(system.stream, system.atoms.count(), pass);
    } while (next != terms.end());
  });
}

}  // namespace tessera
