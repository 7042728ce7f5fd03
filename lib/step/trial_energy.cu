// One thread shifts the charge of one owned atom or guest, so no charge has to travel.
#include "step/trial_energy.h"

#include "runtime/kernel.h"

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

TrialEnergy::TrialEnergy(System& system)
    : system_(system), saved_(system.device, "saved forces"), account_(system.device, "tallies") {}

std::vector<TrialEnergy::Span> TrialEnergy::overwritten(bool charges) const {
  const AtomStore& store = system_.atoms;
  const AtomStore::View atoms = store.view();
  std::vector<Span> spans;
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    spans.push_back({store.force<Real>(), atoms.count * sizeof(Vec4<Real>)});
  });
  if (atoms.rotors.exist()) spans.push_back({atoms.rotors.torque, atoms.count * sizeof(Vec3d)});
  if (charges) spans.push_back({atoms.charge, store.with_guests() * sizeof(double)});
  return spans;
}

void TrialEnergy::enqueue(const std::vector<ForceTerm*>& terms,
                          const std::vector<ChargeShift>& shifts) {
  Stream& stream = system_.stream;
  AtomStore& atoms = system_.atoms;
  stream.zero(account_.data(), sizeof(Account));
  for (const ChargeShift& shift : shifts) {
    for_each(stream, atoms.with_guests(), ShiftCharges{atoms.view(), shift});
  }
  const auto refresh = [&](Part part) {
    system_.pair_atoms.refresh(stream, atoms, system_.sites, part, false, system_.halt.data());
  };
  refresh(system_.ranks.several() ? Part::interior : Part::whole);
  if (system_.ranks.several()) refresh(Part::rest);

  Request request;
  request.energy = request.discards_forces = true;
  for (ForceTerm* term : terms) term->compute(stream, {request, account_.data(), nullptr});
}

double TrialEnergy::of(const std::vector<ForceTerm*>& terms, const std::vector<ChargeShift>& shifts,
                       const Warn& warn) {
  if (system_.atoms.global_count() == 0) return 0;
  Stream& stream = system_.stream;
  const std::vector<Span> spans = overwritten(!shifts.empty());
  std::vector<std::size_t> offsets{0};
  for (const Span& span : spans) offsets.push_back(offsets.back() + span.bytes);
  saved_.reserve(offsets.back());

  // Unlike kernels, copies also run during a halt.
  system_.timer.time(stream, "trial energies", [&] {
    for (std::size_t k = 0; k < spans.size(); ++k)
      stream.copy(saved_.data() + offsets[k], spans[k].data, spans[k].bytes);
    system_.timer.record([&] { enqueue(terms, shifts); });
    for (std::size_t k = 0; k < spans.size(); ++k)
      stream.copy(spans[k].data, saved_.data() + offsets[k], spans[k].bytes);
  });
  std::vector<Copy> reports = status_reports(system_);
  reports.push_back(account_.to_host());
  system_.publisher.publish(stream, reports);
  stream.synchronize();

  if (review_status(system_, std::nullopt, warn) != HaltCause::none) {
    throw SharedError(
        "the box has changed too much since the forces for a perturbed energy to use their lists. "
        "Change it more slowly, or use package gpu with step offload");
  }
  const Sums<double> sums = account_.host().total();
  return sums.energy + sums.coulomb_energy;
}

}  // namespace tessera
