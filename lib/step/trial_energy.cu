// One thread shifts the charge of one owned atom or remote atom, so no charge has to travel.
#include "lib/step/trial_energy.h"

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct ShiftCharges {
  AtomStore::View atoms;
  ChargeShift shift;

  TESSERA_DEVICE void operator()(int atom) const {
    if (shift.applies(atoms.type[atom], atoms.groups[atom])) atoms.charge[atom] += shift.amount;
  }
};

}  // namespace

TrialEnergy::TrialEnergy(System& system, Perturbation perturbation)
    : system_(system),
      perturbation_(std::move(perturbation)),
      groups_by_type_(system.device, "pair coefficients"),
      saved_(system.device, "saved forces"),
      before_(system.device, "tallies"),
      after_(system.device, "tallies") {
  groups_by_type_.upload(system.stream, perturbation_.groups_by_type);
}

// A trial is never in a narrower precision than the steps, so its forces cover theirs.
std::vector<TrialEnergy::Span> TrialEnergy::overwritten() const {
  const AtomStore& store = system_.atoms;
  const AtomStore::View atoms = store.view();
  std::vector<Span> spans;
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    spans.push_back({store.force<Real>(), atoms.count * sizeof(Vec4<Real>)});
  });
  if (atoms.rotors.torque != nullptr)
    spans.push_back({atoms.rotors.torque, atoms.count * sizeof(Vec3d)});
  if (!perturbation_.shifts.empty())
    spans.push_back({atoms.charge, store.with_remotes() * sizeof(double)});
  return spans;
}

void TrialEnergy::evaluate(State state) {
  const bool perturbed = state == State::perturbed;
  Stream& stream = system_.stream;
  Accumulator* accumulator = (perturbed ? after_ : before_).data();
  stream.zero(accumulator, sizeof(Accumulator));
  const auto refresh = [&](Part part) {
    system_.pair_atoms.refresh(stream, system_.atoms, system_.slots, part, SkinTest::off,
                               system_.interrupt.data());
  };
  if (!perturbed || !perturbation_.shifts.empty()) {
    refresh(system_.ranks.several() ? Part::interior : Part::whole);
    if (system_.ranks.several()) refresh(Part::rest);
  }

  Request request;
  request.energy = request.discards_forces = true;
  for (const auto& [term, before, after] : perturbation_.pairs) {
    if (!perturbed || after) term->borrow_kernels((perturbed ? after : before).get());
    if (!perturbed) term->focus(groups_by_type_.data());
    term->compute(stream, {request, accumulator, nullptr});
  }
  if (perturbation_.long_range != nullptr)
    perturbation_.long_range->compute(stream, {request, accumulator, nullptr});
}

void TrialEnergy::enqueue() {
  evaluate(State::plain);
  for (const ChargeShift& shift : perturbation_.shifts) {
    for_each(system_.stream, system_.atoms.with_remotes(),
             ShiftCharges{system_.atoms.view(), shift});
  }
  perturbation_.swap_charge_sums();
  evaluate(State::perturbed);
  perturbation_.swap_charge_sums();
}

void TrialEnergy::restore_terms(Precision precision) {
  system_.set_precision(precision);
  for (const Perturbation::Pairs& pairs : perturbation_.pairs) {
    pairs.term->borrow_kernels(nullptr);
    pairs.term->focus(nullptr);
  }
}

double TrialEnergy::change(const Warn& warn) {
  if (system_.atoms.global_count() == 0) return 0;
  Stream& stream = system_.stream;
  const Precision of_steps = system_.precision;
  try {
    system_.set_precision(perturbation_.precision);
    system_.pair_atoms.reserve(system_.atoms, system_.slots);
    if (perturbation_.long_range != nullptr) perturbation_.long_range->reserve_for_precision();
    const std::vector<Span> spans = overwritten();
    std::vector<std::size_t> offsets{0};
    for (const Span& span : spans) offsets.push_back(offsets.back() + span.bytes);
    saved_.reserve(offsets.back());

    // Unlike kernels, copies also run during an interrupt.
    system_.timer.time(stream, "trial energies", [&] {
      for (std::size_t k = 0; k < spans.size(); ++k)
        stream.copy(saved_.data() + offsets[k], spans[k].data, spans[k].bytes);
      system_.timer.record([&] { enqueue(); });
      for (std::size_t k = 0; k < spans.size(); ++k)
        stream.copy(spans[k].data, saved_.data() + offsets[k], spans[k].bytes);
    });
  } catch (...) {
    restore_terms(of_steps);
    throw;
  }
  restore_terms(of_steps);
  std::vector<Copy> reports = status_reports(system_);
  reports.insert(reports.end(), {before_.to_host(), after_.to_host()});
  system_.host_copier.copy(stream, reports);
  stream.synchronize();

  if (review_status(system_, std::nullopt, warn) != InterruptCause::none) {
    throw SharedError(
        "the box has changed too much since the forces for a perturbed energy to use their lists. "
        "Change it more slowly, or use package gpu with step offload");
  }
  const Sums<double> before = before_.host().total();
  const Sums<double> after = after_.host().total();
  return (after.energy - before.energy) + (after.coulomb_energy - before.coulomb_energy);
}

}  // namespace tessera
