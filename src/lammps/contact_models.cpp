#include "src/lammps/contact_models.h"

#include "gran_sub_mod_damping.h"
#include "gran_sub_mod_normal.h"
#include "gran_sub_mod_rolling.h"
#include "gran_sub_mod_tangential.h"
#include "gran_sub_mod_twisting.h"
#include "granular_model.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS::Granular_NS;

namespace {

template <class Part>
const Part& as(const GranSubMod* part) {
  return static_cast<const Part&>(*part);
}

void read_normal(const GranSubModNormal* part, ContactModel<double>& model) {
  using Normal = ContactLaws::Normal;
  ContactCoefficients<double>& c = model.coefficients;
  if (part->name == "hooke") {
    model.laws.normal = Normal::hooke;
    c.stiffness = as<GranSubModNormalHooke>(part).k;
  } else if (part->name == "dmt") {
    const auto& dmt = as<GranSubModNormalDMT>(part);
    model.laws.normal = Normal::dmt;
    c.stiffness = dmt.k;
    c.pull_off = 4 * pi * dmt.cohesion;
  } else if (part->name == "jkr") {
    const auto& jkr = as<GranSubModNormalJKR>(part);
    model.laws.normal = Normal::jkr;
    c.stiffness = jkr.k;
    c.pull_off = 3 * pi * jkr.cohesion;
    c.adhesion = square(std::cbrt(pi * jkr.cohesion / jkr.Emix));
  } else {
    model.laws.normal = Normal::hertz;
    c.stiffness = as<GranSubModNormalHertz>(part).k;
  }
}

void read_damping(const GranSubModDamping* part, ContactModel<double>& model) {
  using Damping = ContactLaws::Damping;
  model.laws.damping = Damping::tsuji;
  if (part->name == "velocity") model.laws.damping = Damping::velocity;
  if (part->name == "mass_velocity") model.laws.damping = Damping::mass_velocity;
  if (part->name == "viscoelastic") model.laws.damping = Damping::viscoelastic;
  model.coefficients.damping = part->damp;
}

void read_sliding(const GranSubModTangential* part, ContactModel<double>& model) {
  using Sliding = ContactLaws::Sliding;
  ContactLaws& laws = model.laws;
  laws.sliding = Sliding::displacement;
  if (part->name == "linear_nohistory") laws.sliding = Sliding::no_history;
  if (among(part->name, "linear_history_classic mindlin_classic")) laws.sliding = Sliding::classic;
  if (among(part->name, "mindlin/force mindlin_rescale/force")) laws.sliding = Sliding::force;
  laws.mindlin = part->name.rfind("mindlin", 0) == 0;
  laws.rescales = among(part->name, "mindlin_rescale mindlin_rescale/force");
  // The ratio of the two dashpots is always the last coefficient but one.
  const double ratio = part->coeffs[part->num_coeffs - 2];
  model.coefficients.sliding = {part->k, ratio * model.coefficients.damping, part->mu};
}

void read_turning(const CpuContactModel& from, ContactModel<double>& model) {
  using Twisting = ContactLaws::Twisting;
  model.laws.rolls = from.rolling_model->name == "sds";
  if (model.laws.rolls) {
    const auto& sds = as<GranSubModRollingSDS>(from.rolling_model);
    model.coefficients.rolling = {sds.k, sds.gamma, sds.mu};
  }
  if (from.twisting_model->name == "marshall") model.laws.twisting = Twisting::marshall;
  if (from.twisting_model->name == "sds") {
    const auto& sds = as<GranSubModTwistingSDS>(from.twisting_model);
    model.laws.twisting = Twisting::sds;
    model.coefficients.twisting = {sds.k, sds.damp, sds.mu};
  }
}

}  // namespace

std::string model_obstacle(const CpuContactModel& model) {
  constexpr struct {
    const char *kind, *known;
  } parts[NSUBMODELS] = {
      {"normal", "hooke hertz hertz/material dmt jkr"},
      {"damping", "velocity mass_velocity viscoelastic tsuji coeff_restitution"},
      {"tangential",
       "linear_nohistory linear_history linear_history_classic mindlin_classic mindlin "
       "mindlin/force mindlin_rescale mindlin_rescale/force"},
      {"rolling", "none sds"},
      {"twisting", "none sds marshall"},
      {"heat", "none"}};
  for (int part = 0; part < NSUBMODELS; ++part) {
    const std::string& name = model.sub_models[part]->name;
    if (!among(name, parts[part].known))
      return fmt::format("the {} model {}", parts[part].kind, name);
  }
#if TESSERA_LAMMPS_DATE == 20250722
  // That release's form of it gives other forces than the later one, which the device has.
  if (model.synchronized_verlet != 0) return "synchronized_verlet";
#endif
  return {};
}

ContactModel<double> read_model(const CpuContactModel& model) {
  ContactModel<double> ours{};
  read_normal(model.normal_model, ours);
  read_damping(model.damping_model, ours);
  read_sliding(model.tangential_model, ours);
  read_turning(model, ours);
  ours.laws.limits_damping = model.limit_damping != 0;
  ours.laws.acts_in_overlap = model.contact_type == PAIR;
#if TESSERA_LAMMPS_DATE >= 20260704
  ours.laws.synchronized = model.synchronized_verlet != 0;
#endif
  return ours;
}

HistoryLayout read_layout(const std::vector<const CpuContactModel*>& models, int size) {
  HistoryLayout layout;
  layout.size = size;
  for (const CpuContactModel* model : models) {
    const auto place = [](const GranSubMod* part, int offset, int& at) {
      if (part->size_history > offset) at = part->history_index + offset;
    };
    place(model->tangential_model, 0, layout.sliding);
    place(model->tangential_model, 3, layout.radius);
    place(model->rolling_model, 0, layout.rolling);
    place(model->twisting_model, 0, layout.twisting);
    if (model->contact_type != PAIR && model->beyond_contact != 0) layout.touch = 0;
  }
  return layout;
}

}  // namespace tessera
