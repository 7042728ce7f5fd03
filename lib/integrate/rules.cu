// One thread takes one atom. A collective rule has two such passes, and between them one warp that
// totals the sums and solves for what the second needs.
#include "force/add_sums.h"
#include "integrate/applied_force.h"
#include "integrate/centre_of_mass.h"
#include "integrate/rule_atom.h"
#include "integrate/springs.h"
#include "integrate/walls.h"

namespace tessera {

namespace {

constexpr int account_width = BasicRuleAction::sums_per_account;
using AccountValues = Words<double, account_width>;

template <class Real, class Rule>
struct Pass {
  using Atom = RuleAtom<Real, Rule::sum_count>;

  RuleAtoms<Real> atoms;
  int groups;
  Shape region;
  const Rule* rule;

  TESSERA_DEVICE bool covers(const Atom& atom) const {
    return atom.in(groups) &&
           (region.kind == Shape::Kind::everywhere || region.contains(atom.position()));
  }
};

template <class Real, class Rule>
struct Act : Pass<Real, Rule> {
  TESSERA_DEVICE void operator()(int index) const {
    typename Act::Atom atom(this->atoms, index);
    if (this->covers(atom)) this->rule->act(atom);
  }
};

// With a small group, or away from a wall, most warps have nothing to add.
template <int count>
TESSERA_DEVICE void add_unless_zero(Thread thread, Account* accounts, const double* sums) {
#pragma unroll
  for (int first = 0; first < count; first += account_width) {
    AccountValues values{};
    bool any = false;
#pragma unroll
    for (int k = 0; k < account_width; ++k) {
      if (first + k < count) values.word[k] = sums[first + k];
      any |= values.word[k] != 0;
    }
    if (thread.ballot(any) == 0) continue;
    add_sums(thread, accounts + first / account_width, bit_cast<Sums<double>>(values));
  }
}

template <class Real, class Rule>
struct ActAndTally : Pass<Real, Rule> {
  static constexpr int block_size = atom_block_size;
  Account* sums;  // null if only the virial is wanted
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    typename ActAndTally::Atom atom(this->atoms, thread.global_index());
    const bool covered = this->covers(atom);
    if (covered) this->rule->act(atom);
    if (sums != nullptr) add_unless_zero<Rule::sum_count>(thread, sums, atom.sums);
    if (covered && outputs.request.atom_virial) {
      outputs.atom_sums[thread.global_index()].virial = atom.virial;
    }
    if (!outputs.request.virial) return;
    const auto values = bit_cast<AccountValues>(Sums<double>{0, 0, atom.virial});
    add_unless_zero<account_width>(thread, outputs.account, values.word);
  }
};

template <class Real, class Rule>
struct Measure : Pass<Real, Rule> {
  static constexpr int block_size = atom_block_size;
  Account* sums;

  TESSERA_DEVICE void operator()(Thread thread) const {
    typename Measure::Atom atom(this->atoms, thread.global_index());
    if (this->covers(atom)) this->rule->measure(atom);
    add_unless_zero<Rule::sum_count>(thread, sums, atom.sums);
  }
};

// It also clears the sums for the next time, which saves a launch.
template <class Rule>
struct Solve {
  static constexpr int block_size = warp_size;
  static constexpr int accounts = (Rule::sum_count + account_width - 1) / account_width;
  const Rule* rule;
  const Box* box;
  Account* sums;
  typename Rule::Solution* solution;

  TESSERA_DEVICE void operator()(Thread thread) const {
    Words<Sums<double>, accounts> totals;
#pragma unroll
    for (int k = 0; k < accounts; ++k) {
      totals.word[k] = warp_total(thread, sums[k]);
      sums[k].copy[thread.lane()] = {};
    }
    if (thread.lane() != 0) return;
    const auto values = bit_cast<Words<double, accounts * account_width>>(totals);
    *solution = rule->solve(values.word, *box);
  }
};

template <class Real, class Rule>
struct ActOnSolution : Pass<Real, Rule> {
  const typename Rule::Solution* solution;

  TESSERA_DEVICE void operator()(int index) const {
    typename ActOnSolution::Atom atom(this->atoms, index);
    if (this->covers(atom)) this->rule->act(atom, *solution);
  }
};

template <class Real, class Rule>
void run_collective(Stream& stream, const System& system, const Pass<Real, Rule>& pass,
                    Collective<Rule>& collective) {
  Account* sums = collective.accounts.data();
  launch_threads(stream, pass.atoms.count, Measure<Real, Rule>{pass, sums});
  if (system.ranks.several()) {
    collective.rank_sums.total(stream, {{sums, 1}, {sums + 1, 1}, {sums + 2, 1}}, sums);
  }
  launch(stream, 1, Solve<Rule>{pass.rule, pass.atoms.box, sums, collective.solution.data()});
  for_each(stream, pass.atoms.count, ActOnSolution<Real, Rule>{pass, collective.solution.data()});
}

template <class Real, class Rule>
void run_alone(Stream& stream, const Pass<Real, Rule>& pass, Account* sums,
               const Outputs& outputs) {
  if constexpr (Rule::sum_count > 0) {
    if (sums != nullptr) clear_account(stream, sums);
    if (sums != nullptr || outputs.request.any()) {
      launch_threads(stream, pass.atoms.count, ActAndTally<Real, Rule>{pass, sums, outputs});
      return;
    }
  }
  for_each(stream, pass.atoms.count, Act<Real, Rule>{pass});
}

}  // namespace

template <class Rule>
void RuleAction<Rule>::apply(Stream& stream, const void* rule, const Outputs& outputs) {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    const RuleAtoms<Real> atoms{{system_.atoms.view(), system_.atoms.force<Real>()},
                                table_.data(),
                                reinterpret_cast<const Vec3d*>(carried_.data()),
                                system_.halt.data()};
    const Pass<Real, Rule> pass{atoms, scope_.groups, scope_.region,
                                static_cast<const Rule*>(rule)};
    if constexpr (is_collective<Rule>) {
      run_collective(stream, system_, pass, collective_);
    } else {
      run_alone(stream, pass, wants_sums_ ? sums_.data() : nullptr, outputs);
    }
  });
}

template class RuleAction<AddForce>;
template class RuleAction<AverageForce>;
template class RuleAction<Coast>;
template class RuleAction<Drag>;
template class RuleAction<ElectricField>;
template class RuleAction<FlatWalls<ColloidWall>>;
template class RuleAction<FlatWalls<TabulatedWall>>;
template class RuleAction<FlatWalls<WallPotential>>;
template class RuleAction<Flatten>;
template class RuleAction<Gravity>;
template class RuleAction<GroupSpring>;
template class RuleAction<Indenter>;
template class RuleAction<Mirrors>;
template class RuleAction<ProjectForce>;
template class RuleAction<Recentre>;
template class RuleAction<RegionWall>;
template class RuleAction<RemoveMomentum>;
template class RuleAction<SelfSpring>;
template class RuleAction<SetForce>;

}  // namespace tessera
