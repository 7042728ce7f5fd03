// Pair styles lj/lambda/coul/cut and lj/lambda/coul/rf.
#include "lib/lambda/soft_core.h"
#include "src/styles/pair/own/lambda_pair.h"

namespace tessera {

namespace {

class SoftCoreStyle : public LambdaPair {
 public:
  void init_style() override {
    if (tail_flag != 0) reject("has no tail correction. Use pair_modify tail no");
    LambdaPair::init_style();
  }

  // The lists cannot follow a cutoff that changes during a run.
  void* extract(const char* name, int& dimensions) override {
    return std::string(name) == "lj_cutoff" ? nullptr : LambdaPair::extract(name, dimensions);
  }

  double init_one(int i, int j) override {
    double** epsilon = table("epsilon");
    double** sigma = table("sigma");
    double** cutoff = table("lj_cutoff");
    if (setflag[i][j] == 0) {
      epsilon[i][j] = mix_energy(epsilon[i][i], epsilon[j][j], sigma[i][i], sigma[j][j]);
      sigma[i][j] = mix_distance(sigma[i][i], sigma[j][j]);
      cutoff[i][j] = mix_distance(cutoff[i][i], cutoff[j][j]);
    }
    return list_type_pair(i, j, max(cutoff[i][j], coulomb_cutoff_));
  }

 protected:
  enum class CoulombForm { plain, reaction_field };

  SoftCoreStyle(LAMMPS_NS::LAMMPS* lmp, const char* name, CoulombForm form)
      : LambdaPair(lmp, name, {"epsilon", "sigma", "lj_cutoff"}),
        reaction_field_(form == CoulombForm::reaction_field) {}

 private:
  void read_settings(const Words& words) override {
    std::size_t next = reaction_field_ ? 1 : 0;
    if (words.size() <= next)
      reject(reaction_field_ ? "needs a solvent dielectric and a cutoff" : "needs a cutoff");
    numbers_["alpha"] = 0.5;
    if (reaction_field_) {
      numbers_["solvent"] = number(words[0]);
      if (numbers_["solvent"] <= 0) reject("needs a solvent dielectric that is positive");
    }
    coulomb_cutoff_ = cutoff_ = read_cutoff(words[next++]);
    if (next < words.size() &&
        (words[next] == "none" || LAMMPS_NS::utils::is_double(words[next]))) {
      // Zero leaves the charges to another sub-style, such as coul/long.
      const std::string& word = words[next++];
      const bool off = !reaction_field_ && word != "none" && number(word) == 0;
      coulomb_cutoff_ = off ? 0 : read_cutoff(word);
    }
    if (reaction_field_ && coulomb_cutoff_ == no_cutoff)
      reject("needs a Coulomb cutoff. Give one, or use lj/lambda/coul/cut");
    read_keywords(words, next, {"alpha"});

    // As in LAMMPS's styles, a repeated pair_style command resets the cutoffs of all type pairs.
    if (allocated != 0) std::fill_n(table("lj_cutoff")[0], square(atom->ntypes + 1), cutoff_);
  }

  bool read_coefficients(int i, int j, const Words& words) override {
    if (words.size() != 2 && words.size() != 3)
      reject("needs the coefficients epsilon and sigma, and perhaps a cutoff");
    const double epsilon = number(words[0]);
    const double sigma = number(words[1]);
    if (epsilon < 0 || sigma < 0) reject("needs an epsilon and a sigma that are not negative");
    table("epsilon")[i][j] = epsilon;
    table("sigma")[i][j] = sigma;
    table("lj_cutoff")[i][j] = words.size() == 3 ? read_cutoff(words[2]) : cutoff_;
    return true;
  }

  std::string written_coefficients(int i, int j) const override {
    const double cutoff = table("lj_cutoff")[i][j];
    return fmt::format("{} {}", table("epsilon")[i][j], table("sigma")[i][j]) +
           (cutoff != cutoff_ ? " " + written_cutoff(cutoff) : "");
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    using TypePair = SoftCoreParameters::TypePair;
    SoftCoreParameters parameters{
        {coulomb_cutoff_, length_unit()},
        atom->ntypes,
        for_each_type_pair<TypePair>([&](int i, int j) {
          return TypePair{table("epsilon")[i][j], table("sigma")[i][j], table("lj_cutoff")[i][j]};
        }),
        numbers_["alpha"],
        offset_flag != 0,
        force->qqrd2e,
        coulomb_cutoff_,
        reaction_field_ ? numbers_["solvent"] / force->dielectric : 0};
    for (const TypePair& pair : parameters.pairs)
      parameters.range.cutoff = max(parameters.range.cutoff, pair.cutoff);
    return make_soft_core_kernels(system, device_atoms(), parameters);
  }

  bool reaction_field_;
  double cutoff_ = 0;
  double coulomb_cutoff_ = 0;
};

struct WithPlainCoulomb final : SoftCoreStyle {
  static constexpr const char* name = "lj/lambda/coul/cut";
  explicit WithPlainCoulomb(LAMMPS_NS::LAMMPS* lmp)
      : SoftCoreStyle(lmp, name, CoulombForm::plain) {}
};

struct WithReactionField final : SoftCoreStyle {
  static constexpr const char* name = "lj/lambda/coul/rf";
  explicit WithReactionField(LAMMPS_NS::LAMMPS* lmp)
      : SoftCoreStyle(lmp, name, CoulombForm::reaction_field) {}
};

}  // namespace

void add_lambda_styles(Registry& registry) {
  add_under_both_names<WithPlainCoulomb>(registry);
  add_under_both_names<WithReactionField>(registry);
}

}  // namespace tessera
