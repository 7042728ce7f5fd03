// One thread takes one atom.
#include "integrate/langevin.h"

#include "observe/thermometer_kernels.h"
#include "runtime/random.h"

namespace tessera {
namespace {

struct Bath {
  LangevinSettings settings;
  const double* rates;
  const Journal* journal;
  Account* noise_sum;
  Vec3d* forces;  // in the host's order; null without tally
  Langevin::Work* work;
  const double* planned_temperature;

  TESSERA_DEVICE double temperature(std::int64_t step) const {
    return settings.planned ? load(planned_temperature)
                            : settings.ramp.between(settings.start, settings.stop, step);
  }
};

struct Noise {
  const int* ids;
  int rank;

  // Three numbers for the force (draw 0), and three for the torque (draw 1).
  TESSERA_DEVICE Vec3d uniform(const AtomStore::View& atoms, const LangevinSettings& settings,
                               int atom, std::int64_t step, int draw) const {
    const int id = load(ids + atom);
    // Atoms without IDs go by their rank and their place on the host.
    const RandomWords words =
        philox({static_cast<std::uint32_t>(id != 0 ? id : load(atoms.host_index + atom)),
                static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(step >> 32),
                static_cast<std::uint32_t>((id != 0 ? 0 : 2 * rank) + draw)},
               settings.seed, settings.stream);
    return {centred_uniform(words.a), centred_uniform(words.b), centred_uniform(words.c)};
  }
};

template <class Real, class AnyBias>
struct AddBathForces {
  static constexpr int block_size = atom_block_size;

  MovingAtoms<Real> atoms;
  AnyBias bias;
  Bath bath;
  Noise source;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const LangevinSettings& settings = bath.settings;
    const int atom = thread.global_index();
    Vec3d noise{};
    if (atoms.in_group(atom, settings.group)) {
      const std::int64_t step = load(&bath.journal->step);
      const double coupling = load(atoms.mass + atom) * load(bath.rates + load(atoms.type + atom));
      noise = source.uniform(atoms, settings, atom, step, 0) *
              std::sqrt(settings.noise_sq * coupling * bath.temperature(step));
      const Vec3d thermal = bias.thermal(atoms.position[atom], atoms.velocity[atom]);
      if constexpr (AnyBias::exists) {
        // As on the CPU, a zero is how a bias says that a component is not thermal.
        for (int axis = 0; axis < 3; ++axis) {
          if (thermal[axis] == 0) noise.set(axis, 0);
        }
      }
      const Vec3d force = noise - thermal * (settings.drag * coupling);
      atoms.set_force(atom, atoms.force_on(atom) + force);
      if (bath.forces != nullptr) bath.forces[atoms.host_index[atom]] = force;
    } else if (bath.forces != nullptr && atom < atoms.count) {
      bath.forces[atoms.host_index[atom]] = {};
    }
    if (settings.zero_sum) {
      add_sums(thread, bath.noise_sum, Sums<double>{0, 0, {noise.x, noise.y, noise.z, 0, 0, 0}});
    }
  }
};

// Like the CPU, this weighs the lab's axes with the moments about the body's.
struct AddBathTorques {
  AtomStore::View atoms;
  Bath bath;
  Noise source;

  TESSERA_DEVICE void operator()(int atom) const {
    const LangevinSettings& settings = bath.settings;
    if ((atoms.groups[atom] & settings.group) == 0) return;
    const std::int64_t step = bath.journal->step;
    Rotor& rotor = atoms.rotors[atoms.host_index[atom]];
    const Vec3d inertia = rotor.inertia(atoms.mass[atom]);
    const Frame<double> axes = rotor.orientation.frame();
    const Vec3d coupling = inertia * (settings.rotational_scale * bath.rates[atoms.type[atom]]);
    const Vec3d noise_sq = coupling * (settings.noise_sq * bath.temperature(step));
    const Vec3d width{std::sqrt(noise_sq.x), std::sqrt(noise_sq.y), std::sqrt(noise_sq.z)};
    rotor.torque += source.uniform(atoms, settings, atom, step, 1) * width -
                    axes.to_lab(rotor.body_spin(axes, inertia)) * coupling * settings.drag;
  }
};

template <class Real>
struct RemoveMeanNoise {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Bath bath;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Tensor<double>& part = bath.noise_sum->copy[thread.lane()].virial;
    const Vec3d mean =
        warp_sum(thread, Vec3d{part.xx, part.yy, part.zz}) * (1 / bath.settings.group_count);
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, bath.settings.group)) return;
    atoms.set_force(atom, atoms.force_on(atom) - mean);
    if (bath.forces != nullptr) bath.forces[atoms.host_index[atom]] -= mean;
  }
};

template <class Real>
struct TallyWork {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Bath bath;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atoms.in_group(atom, bath.settings.group)) {
      sums.energy = dot(bath.forces[atoms.host_index[atom]], atoms.velocity[atom]);
    }
    add_sums(thread, &bath.work->last_step, sums);
    add_sums(thread, &bath.work->all_steps, sums);
  }
};

}  // namespace

Langevin::Langevin(System& system)
    : StepAction(system),
      rates_(system.device, "fix state"),
      noise_sum_(system.device, "fix state", 1),
      forces_(system.device, "Langevin forces"),
      work_(system.device, "fix state"),
      rank_sums_(system),
      temperatures_(system, 1),
      thermometer_(system) {}

void Langevin::configure(const LangevinSettings& settings,
                         const std::vector<double>& damping_scales,
                         const Temperature& temperature) {
  settings_ = settings;
  thermometer_.configure(temperature);
  std::vector<double> rates(damping_scales.size());
  for (std::size_t type = 0; type < rates.size(); ++type) rates[type] = 1 / damping_scales[type];
  rates_.upload(system_.stream, rates);
  work_.upload(system_.stream, {});
  if (settings.tally) forces_.upload(system_.stream, std::vector<Vec3d>(system_.atoms.count()));
}

void Langevin::reserve() {
  if (settings_.tally) forces_.grow(system_.stream, system_.atoms.count());
}

void Langevin::compute(Stream& stream, const Outputs& /*outputs*/) {
  const Noise noise{system_.sites.view().id, system_.ranks.me()};
  const Bath bath{settings_,
                  rates_.data(),
                  system_.journal.data(),
                  noise_sum_.data(),
                  settings_.tally ? forces_.data() : nullptr,
                  work_.data(),
                  temperatures_.current()};
  if (settings_.planned) temperatures_.fetch(stream);
  if (thermometer_.view().removes_drift) thermometer_.measure(stream);
  if (settings_.zero_sum) clear_account(stream, noise_sum_.data());
  for_each_atom_with_bias<AddBathForces>(stream, system_, thermometer_.bias(), bath, noise);
  if (settings_.rotational_scale != 0) {
    for_each(stream, system_.atoms.count(), AddBathTorques{system_.atoms.view(), bath, noise});
  }
  if (!settings_.zero_sum) return;
  rank_sums_.total(stream, noise_sum_.data());
  for_each_atom<RemoveMeanNoise>(stream, system_, bath);
}

void Langevin::end_of_step(Stream& stream) {
  if (!settings_.tally) return;
  clear_account(stream, &work_.data()->last_step);
  for_each_atom<TallyWork>(
      stream, system_,
      Bath{settings_, nullptr, nullptr, nullptr, forces_.data(), work_.data(), nullptr});
}

std::vector<Vec3d> Langevin::download_forces() {
  return forces_.download(system_.stream, system_.atoms.count());
}

std::vector<Copy> Langevin::reports() const {
  if (!settings_.tally) return {};
  return {work_.to_host()};
}

}  // namespace tessera
