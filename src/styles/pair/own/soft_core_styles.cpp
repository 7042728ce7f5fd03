#include "lib/lambda/soft_core.h"
#include "src/styles/pair/own/lambda_pair.h"

namespace tessera {

namespace {

enum class CoulombForm { cut, reaction_field };

// Pair styles lj/lambda/coul/cut and lj/lambda/coul/rf: soft-core Lennard-Jones and Coulomb terms
// that are scaled by the lambdas of both atoms. It parses, mixes, and makes lib/lambda's kernels.
template <CoulombForm form>
class SoftCoreStyle final : public LambdaPair {
 public:
  static constexpr bool is_rf = form == CoulombForm::reaction_field;
  static constexpr const char* style_name = is_rf ? "lj/lambda/coul/rf" : "lj/lambda/coul/cut";

  explicit SoftCoreStyle(LAMMPS_NS::LAMMPS* lmp)
      : LambdaPair(lmp, style_name, {"epsilon", "sigma", "lj_cutoff"}) {}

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

 private:
  void read_settings(const Words& words) override {
    std::size_t next = is_rf ? 1 : 0;
    if (words.size() <= next)
      reject(is_rf ? "needs a solvent dielectric and a cutoff" : "needs a cutoff");
    numbers_["alpha"] = 0.5;
    if (is_rf) {
      numbers_["solvent"] = number(words[0]);
      if (numbers_["solvent"] <= 0) reject("needs a solvent dielectric that is positive");
    }
    coulomb_cutoff_ = cutoff_ = read_cutoff(words[next++]);
    if (next < words.size() &&
        (words[next] == "none" || LAMMPS_NS::utils::is_double(words[next]))) {
      // Zero leaves the charges to another sub-style, such as coul/long.
      const std::string& word = words[next++];
      const bool off = !is_rf && word != "none" && number(word) == 0;
      coulomb_cutoff_ = off ? 0 : read_cutoff(word);
    }
    if (is_rf && coulomb_cutoff_ == no_cutoff)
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
        is_rf ? numbers_["solvent"] / force->dielectric : 0};
    for (const TypePair& pair : parameters.pairs)
      parameters.range.cutoff = max(parameters.range.cutoff, pair.cutoff);
    return make_soft_core_kernels(system, device_atoms(), parameters);
  }

  double cutoff_ = 0;
  double coulomb_cutoff_ = 0;
};

}  // namespace

void add_lambda_styles(Registry& registry) {
  add_under_both_names<SoftCoreStyle<CoulombForm::cut>>(registry);
  add_under_both_names<SoftCoreStyle<CoulombForm::reaction_field>>(registry);
}

}  // namespace tessera
