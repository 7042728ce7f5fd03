#include "step/status.h"

#include <algorithm>

namespace tessera {
namespace {

using std::to_string;

// These start as the CPU's messages do, so that a search for one finds LAMMPS's advice.
std::string describe(const Notice& notice, std::int64_t step) {
  const std::string atoms = to_string(notice.atom_id) + " " + to_string(notice.other_id);
  if (notice.kind == Notice::Kind::long_fene_bond) {
    return "FENE bond too long: " + to_string(step) + " " + atoms + " " + to_string(notice.value) +
           " (the step, the atoms and the length). Use a shorter time step";
  }
  if (notice.kind == Notice::Kind::missing_partner) {
    return "Bond atoms " + atoms + " missing at step " + to_string(step) +
           ". Check for lost atoms, or raise comm_modify cutoff";
  }
  return "Shake determinant < 0.0 for atoms " + atoms + " at step " + to_string(step) +
         ". Check for overlapping atoms or too long a time step";
}

std::string describe(const Halt& halt, std::int64_t step) {
  const std::string atom = "atom " + to_string(halt.atom_id);
  const std::string when = " at step " + to_string(step) + ". ";
  const std::string advice =
      when + "Check for overlapping atoms, bad coefficients or too long a time step";
  switch (static_cast<HaltCause>(halt.cause)) {
    case HaltCause::outside_mesh:
      return "Out of range atoms - cannot compute PPPM: " + atom + " has left the slab" + when +
             "Keep the atoms inside with a wall";
    case HaltCause::runaway_atom:
      return "Lost atoms: " + atom + " has run away from the box" + advice;
    case HaltCause::non_finite_coordinate:
      return "Non-numeric atom coords - simulation unstable: " + atom +
             " has a non-finite coordinate" + advice;
    case HaltCause::exploded_box:
      return "The box has blown up - simulation unstable" + when +
             "Check the target pressure and the damping times, or use a shorter time step";
    case HaltCause::broken_fene_bond:
      return "Bad FENE bond on " + atom + advice;
    case HaltCause::overlapping_colloids:
      return "Overlapping particles in pair colloid" + advice;
    case HaltCause::below_table:
      return "Pair distance < table inner cutoff" + when +
             "Extend the table to shorter distances, or check for overlapping atoms";
    case HaltCause::broken_water:
      return "TIP4P hydrogen is missing or has incorrect atom type, for oxygen " + atom + when +
             "Give each water the IDs O, H, H in a row, or raise comm_modify cutoff";
    case HaltCause::behind_wall:
      return "Particle on or inside fix wall surface: " + atom + when +
             "Start the atoms further from the wall, or use a shorter time step";
    case HaltCause::outside_region:
      return "Particle outside surface of region used in fix wall/region: " + atom + when +
             "Start the atoms inside the region, or use a shorter time step";
    case HaltCause::singular_overlap:
      return "Bad matrix inversion in mldivide3: the shapes or well depths of " + atom +
             " and a neighbor give a singular matrix" + when + "Check the shapes and pair_coeff";
    case HaltCause::singular_constraint:
      return "Shake determinant = 0.0 for the cluster of " + atom + when +
             "Check for atoms in one line, or on top of each other";
    case HaltCause::box_tilted_too_far:
      return "The barostat has tilted box too far in one step" + when +
             "Start closer to equilibrium, or use a longer damping time";
    case HaltCause::missing_partner:
      return "Bond atoms missing: " + atom + " is out of reach of an atom that it is bonded to" +
             when + "Check for lost atoms or too long a time step, or raise comm_modify cutoff";
    case HaltCause::zero_temperature:
      return "Computed temperature for a rescaling thermostat cannot be 0.0" + when +
             "Give its atoms velocities first";
    default:
      return "Non-numeric pressure - simulation unstable" + advice;
  }
}

struct Stop {
  Halt halt;
  std::int64_t step;
};

bool is_fatal(int cause) { return cause > static_cast<int>(HaltCause::host_rebuild); }

// A rank that has stopped goes on sending, which may stop others for a cause later in the step.
Stop first_fatal(Ranks& ranks, const Stop& mine) {
  const std::vector<Stop> stops = ranks.gather(mine);
  return *std::min_element(stops.begin(), stops.end(), [](const Stop& a, const Stop& b) {
    return std::pair(!is_fatal(a.halt.cause), a.halt.cause) <
           std::pair(!is_fatal(b.halt.cause), b.halt.cause);
  });
}

}  // namespace

HaltCause review_status(System& system, std::optional<std::int64_t> host_step, const Warn& warn) {
  const Journal& journal = system.journal.host();
  if (journal.notice_count != 0) {
    system.stream.zero(&system.journal.data()->notice_count, sizeof(int));
    const int kept = std::clamp(journal.notice_count, 0, Journal::capacity);
    for (int entry = 0; entry < kept; ++entry) {
      const Notice& notice = journal.notices[entry];
      warn(describe(notice, host_step.value_or(notice.step)));
    }
    if (journal.notice_count > kept) {
      warn(to_string(journal.notice_count - kept) + " more such warnings were left out");
    }
  }

  const Halt& halt = system.halt.host();
  if (halt.cause != 0) system.stream.zero(system.halt.data(), sizeof(Halt));
  const auto worst = static_cast<int>(system.ranks.largest(halt.cause));
  if (!is_fatal(worst)) return static_cast<HaltCause>(worst);
  const Stop stop = first_fatal(system.ranks, {halt, host_step.value_or(journal.step)});
  throw Halted(describe(stop.halt, stop.step), stop.step);
}

}  // namespace tessera
