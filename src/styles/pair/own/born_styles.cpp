#include <array>

#include "group.h"
#include "lib/solvent/generalized_born.h"
#include "neighbor.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/styles/pair/own/bonded_overlaps.h"
#include "src/styles/pair/own/lambda_pair.h"
#include "update.h"

namespace tessera {

namespace {

// A type's coefficients, in the order of pair_coeff. OBC has no gamma.
enum Coefficient { radius, scale, cavity, coefficient_count };
const std::vector<std::string> coefficient_names = {"radius", "scale", "gamma"};
constexpr const char* from_bonds = "bonds";

// In angstroms and kcal/mol.
constexpr double usual_offset = 0.09;
constexpr double usual_probe = 1.4;
constexpr double usual_tension = 0.0054;
constexpr double usual_limit = 50;
constexpr double boltzmann_in_kcal = 0.0019872067;

// Pair styles gb/obc and gb/vi: Generalized Born implicit solvent. It takes radii and scales from
// pair_coeff, per-atom properties or the bonds, checks them, and makes lib/solvent's kernels.
template <RadiusModel model>
class GeneralizedBornStyle final : public LambdaPair {
 public:
  static constexpr bool is_obc = model == RadiusModel::obc;
  static constexpr const char* style_name = is_obc ? "gb/obc" : "gb/vi";

  explicit GeneralizedBornStyle(LAMMPS_NS::LAMMPS* lmp) : LambdaPair(lmp, style_name, own_names()) {
    // Without these, a kspace style stops the run earlier, with a message that names no cause.
    ewaldflag = pppmflag = msmflag = 1;
  }

  void* extract(const char* name, int& dimensions) override {
    // A kspace style starts up first, and this is its first question to the pair style.
    if (std::string(name) == "cut_coul") refuse_kspace();
    return is_fixed(name) ? nullptr : LambdaPair::extract(name, dimensions);
  }

  void init_style() override {
    refuse_kspace();
    takes_part_.assign(atom->ntypes + 1, false);
    LambdaPair::init_style();
    with_lammps_errors(lmp, [&] {
      if (!workspace_) workspace_ = std::make_unique<BornWorkspace>(context().system);
    });
  }

  // A hybrid need not assign the mixed pairs: all types with coefficients see each other.
  double init_one(int i, int j) override {
    if (i == j && !takes_part_.empty()) {
      takes_part_[i] = true;
      for (int other = 1; other <= atom->ntypes; ++other) {
        if (takes_part_[other]) list_type_pair(i, other, cutoff_);
      }
    }
    return list_type_pair(i, j, cutoff_);
  }

 private:
  using AtomValue = std::function<double(int)>;

  static Words own_names() {
    return {coefficient_names.begin(),
            coefficient_names.begin() + (is_obc ? cavity : coefficient_count)};
  }
  void refuse_kspace() const {
    if (force->kspace == nullptr) return;
    reject(
        "is an implicit solvent, and does not work with a kspace style. Use kspace_style none, "
        "and a pair style with a cut-off Coulomb term");
  }
  // Whether per-atom values derive from a parameter. They would not follow fix adapt or fep.
  bool is_fixed(const std::string& name) const {
    for (const auto& of_type : sources_) {
      if (name == "radius" && of_type[scale] == from_bonds) return true;
      for (int k = 0; k < coefficient_count; ++k) {
        if (name == coefficient_names[k] && !of_type[k].empty()) return true;
      }
    }
    return name == "offset";
  }
  double offset() const { return is_obc ? numbers_.at("offset") : 0; }
  double screening() const { return 1 / force->dielectric - 1 / numbers_.at("solvent"); }

  void read_settings(const Words& words) override {
    if (words.size() < 2) reject("needs a solvent dielectric and a cutoff");
    numbers_["solvent"] = number(words[0]);
    if (numbers_["solvent"] <= 0) reject("needs a solvent dielectric that is positive");
    cutoff_ = read_cutoff(words[1]);
    if (!is_obc) {
      numbers_["limit"] = usual_limit * force->angstrom;
      return read_keywords(words, 2, {"limit"});
    }
    const double physical = std::string(update->unit_style) == "lj" ? 0 : 1;
    numbers_["offset"] = physical * usual_offset * force->angstrom;
    numbers_["probe"] = physical * usual_probe * force->angstrom;
    numbers_["tension"] =
        physical * usual_tension * (force->boltz / boltzmann_in_kcal) / square(force->angstrom);
    read_keywords(words, 2, {"offset", "probe", "tension"});
  }

  bool read_coefficients(int i, int j, const Words& words) override {
    if (i != j) return false;
    const Words names = own_names();
    if (words.size() != names.size())
      reject("needs the coefficients " + LAMMPS_NS::utils::join_words(names, ", "));
    sources_.resize(atom->ntypes + 1);
    for (std::size_t k = 0; k < words.size(); ++k) {
      const bool per_atom =
          is_property(words[k]) || (!is_obc && k == scale && words[k] == from_bonds);
      sources_[i][k] = per_atom ? words[k] : "";
      table(names[k])[i][i] = per_atom ? 0 : number(words[k]);
    }
    if (sources_[i][radius].empty() && table("radius")[i][i] <= 0)
      reject(fmt::format("needs a radius that is positive for type {}", i));
    return true;
  }

  std::string written_coefficients(int i, int j) const override {
    if (i != j) return {};
    Words words = own_names();
    for (std::size_t k = 0; k < words.size(); ++k)
      words[k] = sources_[i][k].empty() ? fmt::format("{}", table(words[k])[i][i]) : sources_[i][k];
    return LAMMPS_NS::utils::join_words(words, " ");
  }

  bool takes_part(int i) const {
    return takes_part_[atom->type[i]] &&
           (atom->mask[i] & group->bitmask[neighbor->includegroup]) != 0;
  }

  bool any_scale_from_bonds() const {
    for (int type = 1; type <= atom->ntypes; ++type) {
      if (takes_part_[type] && sources_[type][scale] == from_bonds) return true;
    }
    return false;
  }

  // A type's coefficient, or zero if its atoms have their own.
  double of_type(Coefficient coefficient, int type) const {
    if (!takes_part_[type] || (is_obc && coefficient == cavity)) return 0;
    return table(coefficient_names[coefficient])[type][type];
  }

  // An atom's own coefficient, or zero if its type has a number or the atom takes no part.
  AtomValue of_atoms(Coefficient coefficient) const {
    std::vector<const double*> per_atom(atom->ntypes + 1);
    for (int type = 1; type <= atom->ntypes; ++type) {
      if (takes_part_[type] && is_property(sources_[type][coefficient]))
        per_atom[type] = property(sources_[type][coefficient]);
    }
    return [this, coefficient, per_atom](int i) {
      const int type = atom->type[i];
      if (!takes_part(i) || sources_[type][coefficient].empty()) return 0.0;
      if (per_atom[type] != nullptr) return per_atom[type][i];
      // A new atom gets its scale in survey_atoms(), before its first evaluation.
      const auto id = static_cast<std::size_t>(atom->tag[i]);
      return id < bonded_scales_.size() ? bonded_scales_[id] : 1.0;
    };
  }

  LambdaAtoms::Reader atom_reader() const override {
    return [this, with_lambda = LambdaPair::atom_reader(), radius_of = of_atoms(radius),
            scale_of = of_atoms(scale), gamma_of = of_atoms(cavity), unit = length_unit()](int i) {
      const AtomParameters own = with_lambda(i);
      return AtomParameters{own.lambda,  own.varies,  radius_of(i) / unit,
                            scale_of(i), gamma_of(i), takes_part(i) ? 1.0 : 0.0};
    };
  }

  void find_bonded_scales(const AtomValue& radius_of) {
    if (atom->nbonds > 0 &&
        (atom->molecular != LAMMPS_NS::Atom::MOLECULAR || force->bond == nullptr)) {
      reject(
          "takes a scale from bonds only with a bond style, and without molecule templates. "
          "Give a number or a per-atom property");
    }
    bonded_scales_ = scales_from_bonds(*lmp, radius_of);
  }

  std::string bad_radius() const {
    return "a radius that is not positive" +
           (offset() > 0 ? fmt::format(" once the offset of {} is taken off", offset()) : "");
  }

  void survey_atoms() override {
    LambdaPair::survey_atoms();
    const AtomValue radius_of = of_atoms(radius);
    const AtomValue whole_radius = [&](int i) {
      return takes_part(i) ? radius_of(i) + of_type(radius, atom->type[i]) : 0;
    };
    check_atoms([&, least = offset()](int i) { return !takes_part(i) || whole_radius(i) > least; },
                bad_radius() + ". Correct its per-atom property");
    if (any_scale_from_bonds()) find_bonded_scales(whole_radius);
    const AtomValue scale_of = of_atoms(scale);
    check_atoms([&](int i) { return scale_of(i) >= 0; },
                "a negative scale, or a bond with no equilibrium length to take one from");

    double largest[2] = {};
    for (int i = 0; i < atom->nlocal; ++i) {
      largest[0] = max(largest[0], radius_of(i));
      largest[1] = max(largest[1], scale_of(i));
    }
    context().system.ranks.largest(largest, 2);
    workspace_->largest_radius = largest[0] / length_unit();
    workspace_->largest_scale = largest[1];
  }

  std::vector<TypeSphere<double>> type_spheres() const {
    std::vector<TypeSphere<double>> spheres;
    for (int type = 1; type <= atom->ntypes; ++type) {
      const double own_radius = of_type(radius, type) - offset();
      if (takes_part_[type] && sources_[type][radius].empty() && !(own_radius > 0))
        reject(fmt::format("finds that type {} has {}", type, bad_radius()));
      if (of_type(scale, type) < 0)
        reject(fmt::format("finds that type {} has a negative scale", type));
      spheres.push_back(
          {own_radius / length_unit(), of_type(scale, type), of_type(cavity, type), 0});
    }
    return spheres;
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const double unit = length_unit();
    BornParameters parameters{model,
                              {cutoff_, unit},
                              offset_flag != 0,
                              screening(),
                              -force->qqr2e * screening() / unit,
                              offset() / unit,
                              0,
                              0,
                              0};
    if (is_obc) {
      parameters.probe_radius = numbers_["probe"] / unit;
      parameters.tension = numbers_["tension"] * square(unit);
    } else {
      parameters.largest_born_radius = numbers_["limit"] / unit;
    }
    return make_born_kernels(system, device_atoms(), *workspace_, parameters, type_spheres());
  }

  double cutoff_ = 0;
  // By type: where each coefficient comes from, or nothing if it is the type's number.
  std::vector<std::array<std::string, coefficient_count>> sources_;
  std::vector<bool> takes_part_;
  std::vector<double> bonded_scales_;
  std::unique_ptr<BornWorkspace> workspace_;
};

}  // namespace

void add_solvent_styles(Registry& registry) {
  add_under_both_names<GeneralizedBornStyle<RadiusModel::obc>>(registry);
  add_under_both_names<GeneralizedBornStyle<RadiusModel::volume_integral>>(registry);
}

}  // namespace tessera
