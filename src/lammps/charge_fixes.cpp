#include "src/lammps/charge_fixes.h"

#include <algorithm>

#include "REAXFF/fix_acks2_reaxff.h"
#include "atom.h"
#include "comm.h"
#include "fix_efield.h"
#include "pair_hybrid.h"

namespace tessera {

using namespace LAMMPS_NS;

EfieldMembers members_of_efield(const Fix& efield) {
  const auto& fix = static_cast<const FixEfield&>(efield);
  const auto constant = [&](const char* variable, const double& value) {
    return variable != nullptr ? 0 : value / fix.qe2f;
  };
  return {{constant(fix.xstr, fix.ex), constant(fix.ystr, fix.ey), constant(fix.zstr, fix.ez)},
          {fix.xstr, fix.ystr, fix.zstr},
          fix.varflag == FixEfield::ATOM,
          fix.region};
}

Acks2Members members_of_acks2(const Fix& acks2) {
  const auto& fix = static_cast<const FixACKS2ReaxFF&>(acks2);
  return {fix.bcut_acks2, fix.comm->me == 0 ? fix.bond_softness : 0, fix.s_hist_X, fix.s_hist_last};
}

void publish_acks2_solution(Fix& acks2) {
  constexpr int solution = 2;  // for pack_flag
  auto& fix = static_cast<FixACKS2ReaxFF&>(acks2);
  Atom& atom = *fix.atom;
  if (atom.nmax > fix.nmax) {
    fix.deallocate_storage();
    fix.allocate_storage();
  }
  fix.NN = atom.nlocal + atom.nghost;
  for (int i = 0; i < atom.nlocal; ++i) {
    fix.s[i] = atom.q[i];
    fix.s[fix.NN + i] = fix.s_hist_X[i][0];
  }
  fix.pack_flag = solution;
  fix.comm->forward_comm(&fix);
  std::copy_n(fix.s, fix.NN, atom.q);
}

bool lists_types(const Pair& whole, const Pair& part, int i, int j) {
  if (&whole == &part) return true;
  const auto& hybrid = static_cast<const PairHybrid&>(whole);
  const auto [low, high] = std::minmax(i, j);
  const int* styles = hybrid.map[low][high];
  return std::any_of(styles, styles + hybrid.nmap[low][high],
                     [&](int style) { return hybrid.styles[style] == &part; });
}

}  // namespace tessera
