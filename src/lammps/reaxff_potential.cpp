#include "src/lammps/reaxff_potential.h"

#include <algorithm>
#include <cstring>

#include "REAXFF/pair_reaxff.h"
#include "REAXFF/reaxff_api.h"
#include "atom.h"
#include "lib/reaxff/bond_orders.h"

namespace tessera {
namespace {

using LAMMPS_NS::PairReaxFF;
using namespace reaxff;

// The CPU's workspace for no atoms, which holds the taper. Only rank 0 warns.
class Taper {
 public:
  Taper(const ReaxFF::API& api, int rank) {
    ReaxFF::reax_system empty = *api.system;
    empty.total_cap = 1;
    ReaxFF::control_params control = *api.control;
    control.me = rank;
    ReaxFF::Init_Workspace(&empty, &control, &workspace);
  }
  ~Taper() { ReaxFF::DeAllocate_Workspace(&workspace); }
  Taper(const Taper&) = delete;
  Taper& operator=(const Taper&) = delete;

  ReaxFF::storage workspace{};
};

// Numbers the elements in use from 0, in the file's order, and reads their parameters.
class Reader {
 public:
  explicit Reader(const PairReaxFF& pair)
      : api_(*pair.api),
        file_(api_.system->reax_param),
        control_(*api_.control),
        map_(pair.map + 1, pair.map + 1 + pair.atom->ntypes) {
    for (int element = 0; element < file_.num_atom_types; ++element) {
      if (std::count(map_.begin(), map_.end(), element) > 0) used_.push_back(element);
    }
  }

  Parameters all() const {
    Parameters all{general(), {}, {}, bonds(), {}, {}, {}, {}, nonbonded()};
    for (const int element : map_) {
      const auto found = std::find(used_.begin(), used_.end(), element);
      all.element_of_type.push_back(element < 0 ? -1 : static_cast<int>(found - used_.begin()));
    }
    for (const int a : used_) {
      all.elements.push_back(element(file_.sbp[a]));
      for (const int b : used_) {
        for (const int c : used_) {
          add_angles(file_.thbp[a][b][c], all);
          all.hydrogen_bonds.push_back(hydrogen_bond(a, b, c));
          for (const int d : used_) {
            const ReaxFF::four_body_parameters& p = file_.fbp[a][b][c][d].prm[0];
            all.torsions.push_back({p.V1, p.V2, p.V3, p.p_tor1, p.p_cot1});
          }
        }
      }
    }
    if (std::none_of(all.hydrogen_bonds.begin(), all.hydrogen_bonds.end(),
                     [](const HydrogenBondType& type) { return type.length > 0; })) {
      all.general.longest_hydrogen_bond = 0;
    }
    return all;
  }

  std::vector<BondType> bonds() const {
    std::vector<BondType> types;
    for (const int a : used_) {
      for (const int b : used_) types.push_back(bond(file_.sbp[a], file_.sbp[b], file_.tbp[a][b]));
    }
    return types;
  }

 private:
  // By its place in the file.
  double global(int index) const { return index < file_.gp.n_global ? file_.gp.l[index] : 0; }

  General general() const {
    General g{};
    for (const auto& [member, index] :
         {std::pair(&g.boc1, 0), {&g.boc2, 1},  {&g.coa2, 2},  {&g.trip4, 3},  {&g.trip3, 4},
          {&g.lp3, 5},           {&g.ovun6, 6}, {&g.trip2, 7}, {&g.ovun7, 8},  {&g.ovun8, 9},
          {&g.trip1, 10},        {&g.val6, 14}, {&g.lp1, 15},  {&g.val9, 16},  {&g.val10, 17},
          {&g.pen2, 19},         {&g.pen3, 20}, {&g.pen4, 21}, {&g.tor2, 23},  {&g.tor3, 24},
          {&g.tor4, 25},         {&g.cot2, 27}, {&g.coa4, 30}, {&g.ovun4, 31}, {&g.ovun3, 32},
          {&g.val8, 33},         {&g.coa3, 38}}) {
      *member = global(index);
    }
    g.least_order = control_.bo_cut;
    g.longest_bond = min(control_.bond_cut, control_.nonb_cut);
    g.strong_order = control_.thb_cut;
    g.least_product = control_.thb_cutsq;
    g.longest_hydrogen_bond = min(control_.hbond_cut, control_.nonb_cut);
    g.elements = static_cast<int>(used_.size());
    g.counts_lone_atoms = control_.enobondsflag;
    return g;
  }

  static HydrogenRole role(const ReaxFF::single_body_parameters& p) {
    if (p.p_hbond == 1) return HydrogenRole::hydrogen;
    return p.p_hbond == 2 ? HydrogenRole::acceptor : HydrogenRole::none;
  }

  static Element element(const ReaxFF::single_body_parameters& p) {
    constexpr double heaviest_light_atom = 21;
    return {p.valency,
            p.valency_e,
            p.valency_boc,
            p.valency_val,
            p.p_lp2,
            p.p_ovun2,
            p.p_ovun5,
            p.p_val3,
            p.p_val5,
            p.chi,
            p.eta,
            role(p),
            p.mass <= heaviest_light_atom ? 1 : 0};
  }

  BondType bond(const ReaxFF::single_body_parameters& a, const ReaxFF::single_body_parameters& b,
                const ReaxFF::two_body_parameters& p) const {
    const auto decay = [](bool exists, double height, double scale, double power, double radius) {
      return exists ? OrderDecay{height, scale, power, std::log(radius)} : OrderDecay{};
    };
    constexpr double least_flag = 0.001;
    // The CPU knows carbon monoxide by its masses.
    const bool is_monoxide = min(a.mass, b.mass) == 12 && max(a.mass, b.mass) == 15.999;
    const bool is_dicarbon = std::strcmp(a.name, "C") == 0 && std::strcmp(b.name, "C") == 0;
    BondType type{decay(a.r_s > 0 && b.r_s > 0, 1 + control_.bo_cut, p.p_bo1, p.p_bo2, p.r_s),
                  decay(a.r_pi > 0 && b.r_pi > 0, 1, p.p_bo3, p.p_bo4, p.r_p),
                  decay(a.r_pi_pi > 0 && b.r_pi_pi > 0, 1, p.p_bo5, p.p_bo6, p.r_pp),
                  p.p_boc3,
                  p.p_boc4,
                  p.p_boc5,
                  p.De_s,
                  p.De_p,
                  p.De_pp,
                  p.p_be1,
                  p.p_be2,
                  p.p_ovun1,
                  0,
                  p.ovc >= least_flag ? 1 : 0,
                  p.v13cor >= least_flag ? 1 : 0,
                  static_cast<int>(global(37)) == 2 || is_monoxide ? 1 : 0,
                  is_dicarbon && global(5) > least_flag ? 1 : 0};
    type.range = bond_ranges(general(), type).second;
    return type;
  }

  static void add_angles(const ReaxFF::three_body_header& header, Parameters& all) {
    constexpr double least_stiffness = 0.001;
    const auto first = static_cast<int>(all.angles.size());
    for (int k = 0; k < min(header.cnt, REAX_MAX_3BODY_PARAM); ++k) {
      const ReaxFF::three_body_parameters& p = header.prm[k];
      if (std::fabs(p.p_val1) <= least_stiffness) continue;
      all.angles.push_back(
          {p.theta_00, p.p_val1, p.p_val2, p.p_val4, p.p_val7, p.p_pen1, p.p_coa1});
    }
    all.angle_spans.push_back({first, static_cast<int>(all.angles.size()) - first});
  }

  HydrogenBondType hydrogen_bond(int donor, int hydrogen, int acceptor) const {
    if (role(file_.sbp[acceptor]) != HydrogenRole::acceptor) return {};
    const ReaxFF::hbond_parameters& p = file_.hbp[donor][hydrogen][acceptor];
    return {p.r0_hb, p.p_hb1, p.p_hb2, p.p_hb3};
  }

  Nonbonded nonbonded() const {
    const int form = file_.gp.vdw_type;
    const double power = form == 1 || form == 3 ? global(28) : 0;
    Nonbonded all{
        control_.nonb_low, control_.nonb_cut, power, form == 2 || form == 3, global(34), {},
        table(),           control_.tabulate};
    for (const int a : used_) {
      for (const int b : used_) {
        const ReaxFF::two_body_parameters& p = file_.tbp[a][b];
        all.types.push_back({{p.D, p.alpha / 2, p.alpha / 2 / p.r_vdW, std::pow(p.gamma_w, -power)},
                             p.gamma,
                             bond_ranges(general(), bond(file_.sbp[a], file_.sbp[b], p)).first,
                             p.ecore,
                             p.acore,
                             p.acore / p.rcore,
                             control_.lgflag != 0 ? p.lgcij : 0,
                             std::pow(p.lgre, 6),
                             (file_.sbp[a].bcut_acks2 + file_.sbp[b].bcut_acks2) / 2});
      }
    }
    return all;
  }

  // The CPU tabulates the elements that it has atoms of, so it is shown one of each.
  std::vector<NonbondedRow<double>> table() const {
    if (control_.tabulate <= 0) return {};
    std::vector<ReaxFF::reax_atom> atoms(used_.size());
    for (std::size_t k = 0; k < used_.size(); ++k) atoms[k].type = used_[k];
    ReaxFF::reax_system system = *api_.system;
    system.my_atoms = atoms.data();
    system.n = static_cast<int>(atoms.size());
    Taper taper(api_, 1);
    ReaxFF::Init_Lookup_Tables(&system, api_.control, &taper.workspace, MPI_COMM_SELF);

    const auto cubic = [](const ReaxFF::cubic_spline_coef& p) {
      return Cubic<double>{p.d, p.c, p.b, p.a};
    };
    std::vector<NonbondedRow<double>> rows;
    for (std::size_t high = 0; high < used_.size(); ++high) {
      for (std::size_t low = 0; low <= high; ++low) {
        const ReaxFF::LR_lookup_table& t = system.LR[used_[low]][used_[high]];
        rows.emplace_back();
        for (int k = 1; k <= control_.tabulate; ++k)
          rows.push_back({cubic(t.CEvd[k]), cubic(t.CEclmb[k]), cubic(t.vdW[k]), cubic(t.ele[k])});
      }
    }
    ReaxFF::Deallocate_Lookup_Tables(&system);
    return rows;
  }

  const ReaxFF::API& api_;
  const ReaxFF::reax_interaction& file_;
  const ReaxFF::control_params& control_;
  std::vector<int> map_, used_;
};

}  // namespace

Parameters read_reaxff(const PairReaxFF& pair) { return Reader(pair).all(); }

double longest_reaxff_bond(const PairReaxFF& pair) {
  double longest = 0;
  for (const BondType& type : Reader(pair).bonds()) longest = max(longest, type.range);
  return longest;
}

void check_reaxff_taper(const PairReaxFF& pair) {
  const Taper taper(*pair.api, pair.api->control->me);
}

}  // namespace tessera
