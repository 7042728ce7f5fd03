#include "src/styles/pair/own/lambda_pair.h"

#include "group.h"
#include "neighbor.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/context.h"
#include "src/core/errors.h"
#include "src/lammps/version.h"

namespace tessera {

namespace {

// Atoms may be a little outside the box when the list is built, and a shrink-wrapped box grows.
constexpr double least_list_span = 1.2;
constexpr double new_list_span = 1.4;

}  // namespace

LambdaPair::LambdaPair(LAMMPS_NS::LAMMPS* lmp, std::string name, const Words& tables)
    : OwnPair(lmp, std::move(name), tables) {
  nextra = 1;
  pvector = &lambda_slope_;
}

double LambdaPair::read_cutoff(const std::string& word) const {
  if (word == "none") return no_cutoff;
  const double cutoff = number(word);
  if (cutoff <= 0) reject("needs a cutoff that is positive, or none");
  return cutoff;
}

std::string LambdaPair::written_cutoff(double cutoff) {
  return cutoff == no_cutoff ? "none" : fmt::format("{}", cutoff);
}

void LambdaPair::read_keywords(const Words& words, std::size_t first, const Words& numeric) {
  lambda_property_.clear();
  group_.clear();
  for (std::size_t k = first; k < words.size(); k += 2) {
    const std::string& keyword = words[k];
    const bool is_numeric = std::count(numeric.begin(), numeric.end(), keyword) != 0;
    if (!is_numeric && keyword != "lambda" && keyword != "group") {
      reject(fmt::format("has no keyword '{}'. It has: lambda, group, {}", keyword,
                         LAMMPS_NS::utils::join_words(numeric, ", ")));
    }
    if (k + 1 == words.size()) reject("needs a value after " + keyword);
    const std::string& value = words[k + 1];
    if (is_numeric) {
      numbers_[keyword] = number(value);
      if (numbers_[keyword] < 0) reject("needs a value of " + keyword + " that is not negative");
    } else if (keyword == "group") {
      group_ = value;
    } else if (is_property(value)) {
      lambda_property_ = value;
    } else {
      reject("needs a per-atom property, such as d_lambda, in place of '" + value + "'");
    }
  }
}

void LambdaPair::init_style() {
  if (atom->q_flag == 0) reject("needs an atom style with charges");
  list_span_ = 0;
  OwnPair::init_style();
  if (uses_host_list()) reject("builds its own lists. Use package gpu with neigh yes");
  with_lammps_errors(lmp, [&] {
    if (!atoms_) atoms_ = std::make_unique<LambdaAtoms>(context().system);
  });
}

double LambdaPair::span_of_box() const {
  return std::sqrt(norm_sq(read_box(*lmp).bounding_size())) + 2 * neighbor->skin;
}

double LambdaPair::list_type_pair(int i, int j, double cutoff) {
  if (cutoff == no_cutoff) {
    if (read_box(*lmp).periodic != Vec3i{})
      reject("needs a cutoff in a periodic box. Give one, or use boundary f f f");
    if (list_span_ < least_list_span * span_of_box()) list_span_ = new_list_span * span_of_box();
    uncut_types_ = {i, j};
    cutoff = list_span_;
  }
  note_type_pair(i, j, cutoff);
  return cutoff;
}

bool LambdaPair::update_term() {
  if (list_span_ > 0 && list_span_ < least_list_span * span_of_box())
    list_type_pair(uncut_types_.first, uncut_types_.second, no_cutoff);
  return OwnPair::update_term();
}

double LambdaPair::length_unit() const { return std::exp2(std::round(std::log2(force->angstrom))); }

const double* LambdaPair::property(const std::string& name) const {
  int is_real = 0;
  int columns = 0;
  const int index = atom->find_custom(name.substr(2).c_str(), is_real, columns);
  if (index < 0 || is_real == 0 || columns != 0) {
    reject(
        fmt::format("is missing the per-atom property {0}. Add it with 'fix ID all "
                    "property/atom {0}', and give it values with set",
                    name));
  }
  return atom->dvector[index];
}

int LambdaPair::varying_group() const {
  if (group_.empty()) return 0;
  const int index = group->find(group_);
  if (index < 0) reject("cannot find group " + group_ + ". Define it before the run");
  return group->bitmask[index];
}

LambdaAtoms::Reader LambdaPair::atom_reader() const {
  const double* lambdas = lambda_property_.empty() ? nullptr : property(lambda_property_);
  return [lambdas, groups = atom->mask, varying = varying_group()](int i) {
    const double lambda = lambdas != nullptr ? lambdas[i] : 1;
    const bool varies = varying != 0 ? (groups[i] & varying) != 0 : lambda < 1;
    return AtomParameters{lambda, varies ? 1.0 : 0.0, 0, 0, 0, 0};
  };
}

void LambdaPair::check_atoms(const std::function<bool(int)>& valid,
                             const std::string& fault) const {
  double culprit = -1;
  for (int i = 0; i < atom->nlocal; ++i) {
    if (!valid(i)) culprit = max<double>(culprit, atom->tag[i]);
  }
  culprit = context().system.ranks.largest(culprit);
  if (culprit >= 0) reject(fmt::format("finds that atom {:.0f} has {}", culprit, fault));
}

void LambdaPair::survey_atoms() {
  if (lambda_property_.empty()) return;
  const double* lambda = property(lambda_property_);
  check_atoms([&](int i) { return lambda[i] >= 0 && lambda[i] <= 1; },
              "a lambda outside 0 to 1. Correct its " + lambda_property_);
}

void LambdaPair::update_topology() { atoms_->follow(atom_reader()); }

// Nothing signals that a per-atom property has been set.
void LambdaPair::before_evaluation() {
  OwnPair::before_evaluation();
  survey_atoms();
  atoms_->load(atom_reader());
}

void LambdaPair::add_sums(Request request, const Sums<double>& sums) {
  OwnPair::add_sums(request, sums);
  // The trial energies of compute fep and of Monte Carlo fixes leave the step's value alone.
  if (!request.energy || is_trial(*lmp, *this)) return;
  lambda_slope_ = atom->natoms > 0 ? atoms_->lambda_slope() : 0;
}

}  // namespace tessera
