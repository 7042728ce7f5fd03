// The atom kernels use one thread an atom, and a core's thread takes its whole dipole. Between them
// one warp totals the sums, and a lane advances one chain.
#include "lib/drude/grouped_thermostat.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/force/add_sums.h"
#include "lib/integrators/nose_hoover_update.h"

namespace tessera {

// Splits the velocities of an atom and its partner into the three modes.
struct ModeSplit {
  struct Velocities {
    DipoleMasses masses;
    Vec3d molecular, internal, relative;
  };

  AtomStore::View atoms;
  const DrudeLink* links;
  const double* inverse_masses;
  Vec3d* momenta;
  int group;
  int molecules;

  // Atoms that have come since the set-up may be of a molecule with no known mass.
  TESSERA_DEVICE bool counts(int atom) const {
    return atom < atoms.count && (load(atoms.groups + atom) & group) != 0 &&
           static_cast<unsigned>(load(atoms.molecule + atom)) < static_cast<unsigned>(molecules);
  }

  TESSERA_DEVICE Velocities of(int atom, const DrudeLink& link) const {
    const int core = link.core(atom);
    const int drude = link.drude(atom);
    const int molecule = load(atoms.molecule + atom);
    const DipoleMasses masses{load(atoms.mass + core),
                              link.role != DrudeRole::none ? load(atoms.mass + drude) : 0};
    const Vec3d molecular = load(momenta + molecule) * load(inverse_masses + molecule);
    const Vec3d relative = atoms.velocity[drude] - atoms.velocity[core];
    return {masses, molecular, atoms.velocity[core] + relative * masses.drude_share() - molecular,
            relative};
  }
};

namespace {

struct SumMomenta {
  ModeSplit split;

  TESSERA_DEVICE void operator()(int atom) const {
    if (!split.counts(atom)) return;
    const AtomStore::View& atoms = split.atoms;
    atomic_add(split.momenta + load(atoms.molecule + atom),
               load(atoms.velocity + atom) * load(atoms.mass + atom));
  }
};

// The diagonal of the sums gets m v^2 of the modes. A molecule's is its momentum times its
// velocity, which can be summed by atom.
struct SumModes {
  static constexpr int block_size = atom_block_size;
  ModeSplit split;
  Accumulator* kinetic;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (split.counts(atom) && split.links[atom].role != DrudeRole::drude) {
      const ModeSplit::Velocities v = split.of(atom, split.links[atom]);
      sums.virial.xx = v.masses.total() * dot(v.molecular + v.internal, v.molecular);
      sums.virial.yy = v.masses.total() * norm_sq(v.internal);
      sums.virial.zz = v.masses.reduced() * norm_sq(v.relative);
    }
    add_sums(thread, kinetic, sums);
  }
};

struct UpdateModes {
  static constexpr int block_size = warp_size;
  GroupedState* state;
  Accumulator* kinetic;
  const StepLog* step_log;
  bool advances;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Tensor<double> sums = warp_total(thread, *kinetic).virial;
    kinetic->copy[thread.lane()] = {};
    if (thread.lane() >= GroupedState::modes) return;
    ThermalMode& mode = state->mode[thread.lane()];
    const double twice_kinetic =
        Vec3d{sums.xx, sums.yy, sums.zz}[thread.lane()] * state->kinetic_to_energy;
    mode.current = twice_kinetic / (mode.freedoms * state->boltzmann);
    if (!advances) return;
    mode.target = state->ramp.between(mode.start, mode.stop, step_log->step);
    const double kt = state->boltzmann * mode.target;
    mode.kinetic_target = mode.freedoms * kt;
    for (int k = 0; k < mode.chain.length; ++k)
      mode.chain.mass[k] = (k == 0 ? mode.kinetic_target : kt) / square(mode.frequency);
    mode.scale = advance_chain(mode.chain, twice_kinetic, mode.kinetic_target, kt, state->step.dt);
  }
};

// If a dipole is split, the Drude particle's thread does the same on the other rank.
struct ScaleModes {
  ModeSplit split;
  const GroupedState* state;

  TESSERA_DEVICE void operator()(int atom) const {
    if (!split.counts(atom)) return;
    const DrudeLink link = load(split.links + atom);
    if (link.role == DrudeRole::drude && link.partner < split.atoms.count) return;
    const ModeSplit::Velocities v = split.of(atom, link);
    const auto scale = [&](int mode) { return load(&state->mode[mode].scale); };
    const Vec3d relative = v.relative * scale(GroupedState::relative);
    const Vec3d of_core = v.molecular * scale(GroupedState::molecular) +
                          v.internal * scale(GroupedState::internal) -
                          relative * v.masses.drude_share();
    split.atoms.velocity[link.core(atom)] = of_core;
    if (link.role != DrudeRole::none) split.atoms.velocity[link.drude(atom)] = of_core + relative;
  }
};

}  // namespace

GroupedThermostat::GroupedThermostat(System& system)
    : StepAction(system),
      verlet_(system),
      barostat_(system),
      state_(system.device, "fix state"),
      inverse_masses_(system.device, "fix state"),
      momenta_(system.device, "fix state"),
      kinetic_(system.device, "tallies", 1),
      rank_sums_(system) {}

void GroupedThermostat::upload(int group, const GroupedState& state,
                               const std::vector<double>& inverse_masses, const DrudePairs& pairs) {
  group_ = group;
  molecules_ = static_cast<int>(inverse_masses.size());
  pairs_ = &pairs;
  verlet_.configure(group, state.step);
  integrator_ = &verlet_;
  state_.upload(system_.stream, state);
  inverse_masses_.upload(system_.stream, inverse_masses);
  momenta_.reserve(molecules_);
  kinetic_.zero(system_.stream, 1);
}

void GroupedThermostat::add_barostat(const NoseHooverSettings& settings,
                                     const NoseHooverState& state) {
  barostat_.upload(settings, state);
  integrator_ = &barostat_;
}

int GroupedThermostat::prepare(std::int64_t step, Reports reports) {
  reports_ = reports;
  return 2 * integrator_->prepare(step, reports) + (reports == Reports::yes ? 1 : 0);
}

ModeSplit GroupedThermostat::split() const {
  return {system_.atoms.view(), pairs_->links(), inverse_masses_.data(),
          momenta_.data(),      group_,          molecules_};
}

void GroupedThermostat::measure(Stream& stream, Chains chains) {
  const int atoms = system_.atoms.count();
  for_each(stream, molecules_, Reset<Vec3d>{momenta_.data()});
  for_each(stream, atoms, SumMomenta{split()});
  system_.ranks.sum(stream, reinterpret_cast<double*>(momenta_.data()), 3 * molecules_);
  pairs_->share_velocities(stream);
  launch_threads(stream, atoms, SumModes{split(), kinetic_.data()});
  rank_sums_.total(stream, kinetic_.data());
  launch(stream, 1,
         UpdateModes{state_.data(), kinetic_.data(), system_.step_log.data(),
                     chains == Chains::advance});
}

void GroupedThermostat::thermostat(Stream& stream) {
  measure(stream, Chains::advance);
  for_each(stream, system_.atoms.count(), ScaleModes{split(), state_.data()});
}

void GroupedThermostat::initial_integrate(Stream& stream) {
  thermostat(stream);
  integrator_->initial_integrate(stream);
}

void GroupedThermostat::final_integrate(Stream& stream, Accumulators accumulators) {
  integrator_->final_integrate(stream, accumulators);
  thermostat(stream);
}

// For the fix's output.
void GroupedThermostat::end_of_step(Stream& stream) {
  if (reports_ == Reports::yes) measure(stream, Chains::stay);
}

std::vector<Copy> GroupedThermostat::reports() const {
  std::vector<Copy> copies = integrator_->reports();
  copies.push_back(state_.to_host());
  return copies;
}

}  // namespace tessera
