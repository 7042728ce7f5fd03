#include "src/run/edits/local_energy.h"

#include "atom.h"
#include "comm.h"
#include "force.h"
#include "group.h"
#include "neighbor.h"
#include "pair.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/device_fix.h"
#include "src/core/fix_hooks.h"
#include "src/core/neighbor_settings.h"
#include "src/core/perturbable_pair.h"
#include "src/styles/pair/eam_style.h"

namespace tessera {
namespace {

using LAMMPS_NS::LAMMPS;

// For these, single() gives what compute() sums, and an atom alone has no energy.
constexpr const char* plain_pair_styles =
    "born/gpu buck/gpu buck/coul/cut/gpu coul/cut/gpu coul/debye/gpu lj/class2/gpu lj/cut/gpu "
    "lj/cut/coul/cut/gpu lj/cut/coul/debye/gpu lj/expand/gpu lj96/cut/gpu mie/cut/gpu morse/gpu "
    "soft/gpu yukawa/gpu";

// Those of fix gcmc and fix widom have atoms only during the CPU class's trials.
bool has_exclusions(const LAMMPS& lmp) {
  const LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  for (int rule = 0; rule < neighbor.nex_group; ++rule) {
    if (std::strstr(lmp.group->names[neighbor.ex1_group[rule]], "_exclusion_group:") == nullptr)
      return true;
  }
  return neighbor.nex_type + neighbor.nex_mol + neighbor.includegroup != 0;
}

// A fix that acts before the forces may change charges or coefficients.
bool has_share_in_energy(const LAMMPS& lmp, const LAMMPS_NS::Fix& fix) {
  return (fix.energy_global_flag != 0 && fix.thermo_energy != 0) ||
         (hooks_of(lmp, fix) & LAMMPS_NS::FixConst::PRE_FORCE) != 0 ||
         std::strncmp(fix.style, "bond/", 5) == 0;
}

}  // namespace

bool LocalEnergy::covers_total(const LAMMPS& lmp) {
  const LAMMPS_NS::Force& force = *lmp.force;
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  const auto fixes = all_fixes(lmp.modify);
  return lmp.comm->nprocs == 1 && on_device(force.pair) != nullptr &&
         force.pair->compute_flag != 0 && force.pair->cutforce > 0 && force.kspace == nullptr &&
         (dynamic_cast<EamStyle*>(force.pair) != nullptr ||
          among(force.pair_style, plain_pair_styles)) &&
         (atom.molecular == LAMMPS_NS::Atom::ATOMIC ||
          atom.nbondtypes + atom.nangletypes + atom.ndihedraltypes + atom.nimpropertypes == 0) &&
         !has_exclusions(lmp) &&
         std::none_of(fixes.begin(), fixes.end(),
                      [&](const LAMMPS_NS::Fix* fix) { return has_share_in_energy(lmp, *fix); });
}

void LocalEnergy::start(double overlap_sq) {
  const LAMMPS_NS::Atom& atom = *lmp_->atom;
  const LAMMPS_NS::Pair* pair = lmp_->force->pair;
  context_.precision.note_differences();
  if (const auto* style = dynamic_cast<const EamStyle*>(pair)) {
    const int revision = dynamic_cast<const PerturbablePair&>(*pair).revision();
    if (std::exchange(eam_revision_, revision) != revision)
      on_device_.emplace(context_.system, eam_.emplace(style->eam_parameters()));
    densities_ =
        on_device_->measure(context_.find_neighbors(query_of_usual_list(*lmp_, eam_->cutoff)));
  }
  context_.atoms.open(Access::reading({field::position}));
  overlap_sq_ = overlap_sq;
  cells_.reset(read_box(*lmp_), max(pair->cutforce, std::sqrt(overlap_sq)), atom.nlocal);
  for (int index = 0; index < atom.nlocal; ++index) cells_.add(index, as_vectors(atom.x)[index]);
  keep();
}

double LocalEnergy::remove(int atom) {
  const double energy = eam_ ? embedded_energy(atom, -1) : -pair_energy(atom);
  steps_.push_back({atom, position(atom)});
  cells_.remove(atom);
  return energy;
}

double LocalEnergy::insert(int atom, Vec3d position) {
  steps_.push_back({atom, std::nullopt});
  cells_.add(atom, position);
  bool overlaps = false;
  if (overlap_sq_ > 0) {
    cells_.for_each_neighbor(
        atom, [&](int /*other*/, double distance_sq) { overlaps |= distance_sq < overlap_sq_; });
  }
  if (overlaps) return HUGE_VAL;
  return eam_ ? embedded_energy(atom, 1) : pair_energy(atom);
}

void LocalEnergy::keep() {
  steps_.clear();
  old_densities_.clear();
}

void LocalEnergy::undo() {
  for (; !steps_.empty(); steps_.pop_back()) {
    const auto& [atom, removed_from] = steps_.back();
    removed_from ? cells_.add(atom, *removed_from) : cells_.remove(atom);
  }
  for (; !old_densities_.empty(); old_densities_.pop_back())
    densities_[old_densities_.back().first] = old_densities_.back().second;
}

// An atom meets each pair with its own images twice.
double LocalEnergy::pair_energy(int atom) const {
  LAMMPS_NS::Pair& pair = *lmp_->force->pair;
  const int* type = lmp_->atom->type;
  double energy = 0;
  cells_.for_each_neighbor(atom, [&](int other, double distance_sq) {
    if (distance_sq >= pair.cutsq[type[atom]][type[other]]) return;
    double force = 0;
    energy += (other == atom ? 0.5 : 1) *
              pair.single(atom, other, type[atom], type[other], distance_sq, 1, 1, force);
  });
  return energy;
}

double LocalEnergy::radial(int spline, double distance) const {
  const SplineSet& set = eam_->radial;
  return spline_at(&set.cubics[std::size_t{1} * spline * set.intervals], set.intervals,
                   distance * set.per_step)
      .value;
}

double LocalEnergy::embedding(int atom) const {
  const EamType& type = eam_->types[lmp_->atom->type[atom] - 1];
  const SplineSet& set = eam_->embedding;
  const double density = densities_[atom];
  const Sloped<double> energy =
      spline_at(&set.cubics[std::size_t{1} * type.embedding * set.intervals], set.intervals,
                density * set.per_step);
  return type.scale *
         (energy.value + energy.slope * set.per_step * max(density - eam_->largest_density, 0.0));
}

void LocalEnergy::set_density(int atom, double density) {
  old_densities_.emplace_back(atom, std::exchange(densities_[atom], density));
}

// Adds the atom's density to its neighbours', or takes it away, according to the sign.
double LocalEnergy::embedded_energy(int atom, double sign) {
  const int* type = lmp_->atom->type;
  const EamTypePair* row = &eam_->pairs[(type[atom] - 1) * eam_->types.size()];
  if (atom >= static_cast<int>(densities_.size())) densities_.resize(atom + 1);
  double received = 0;
  double change = 0;
  cells_.for_each_neighbor(atom, [&](int other, double distance_sq) {
    const EamTypePair& pair = row[type[other] - 1];
    const double distance = std::sqrt(distance_sq);
    received += radial(pair.density_received, distance);
    change += sign * (other == atom ? 0.5 : 1) * pair.scale *
              radial(pair.energy_times_r, distance) / distance;
    if (other == atom) return;
    const double before = embedding(other);
    set_density(other, densities_[other] + sign * radial(pair.density_given, distance));
    change += embedding(other) - before;
  });
  set_density(atom, received);
  return change + sign * embedding(atom);
}

}  // namespace tessera
