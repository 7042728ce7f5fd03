// One warp reads the temperature and chooses the factor, and then one thread scales one atom.
#include "lib/baths/rescaling.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/observe/thermometer_kernels.h"
#include "lib/runtime/random.h"

namespace tessera {

namespace {

// The sum of `count` squared normal deviates, as twice a gamma deviate (Marsaglia and Tsang, 2000).
TESSERA_DEVICE double chi_squared(int count, double seed, std::int64_t step) {
  if (count < 1) return 0;
  const auto key = bit_cast<Words<std::uint32_t, 2>>(seed);
  const double shape = count / 2.0 - 1.0 / 3;
  for (std::uint32_t attempt = 0;; ++attempt) {
    const RandomWords words =
        philox({attempt, static_cast<std::uint32_t>(step), 0, 0}, key.word[0], key.word[1]);
    const double normal = std::sqrt(-2 * std::log(centred_uniform(words.a) + 0.5)) *
                          std::cos(2 * pi * centred_uniform(words.b));
    if (count == 1) return square(normal);
    const double root = 1 + normal / std::sqrt(9 * shape);
    const double cube = root * root * root;
    if (root > 0 && std::log(centred_uniform(words.c) + 0.5) <
                        square(normal) / 2 + shape * (1 - cube + std::log(cube))) {
      return 2 * shape * cube;
    }
  }
}

struct ChooseFactor {
  static constexpr int block_size = warp_size;
  RescalingSettings settings;
  Thermometer::View thermometer;
  StepRows<RescalingStep>::View plans;
  Rescaling::State* state;
  const StepLog* step_log;
  Interrupt* interrupt;

  // The new temperature over the present one.
  TESSERA_DEVICE double heating(const RescalingStep& plan, double temperature,
                                double freedoms) const {
    const RescalingRule& rule = settings.rule;
    const double ratio = plan.target / temperature;
    if (rule.kind != RescalingRule::Kind::canonical) return 1 + rule.fraction * (ratio - 1);
    const double memory = std::exp(-rule.fraction);
    const double share = (1 - memory) * ratio / freedoms;
    const RescalingNoise& noise = plan.noise;
    const int count = static_cast<int>(freedoms - 1);
    const double others =
        count == noise.count ? noise.others : chi_squared(count, noise.normal, step_log->step);
    return memory + share * (square(noise.normal) + others) +
           2 * noise.normal * std::sqrt(memory * share);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const RescalingStep plan = plans.at(step_log->step);
    const KineticReading reading = read_kinetic(thread, thermometer);
    if (thread.lane() != 0) return;
    state->factor = 1;
    if (reading.freedoms < 1) return;
    const double temperature = reading.temperature(settings.boltzmann / settings.kinetic_to_energy);
    if (temperature == 0) return raise_interrupt(interrupt, InterruptCause::zero_temperature);

    state->target = plan.target;
    const bool windowed = settings.rule.kind == RescalingRule::Kind::window;
    if (windowed && !(std::fabs(temperature - plan.target) > settings.rule.window)) return;
    const double ratio = heating(plan, temperature, reading.freedoms);
    if (windowed) state->target = temperature * ratio;
    state->factor = std::sqrt(ratio);
    state->energy += (1 - ratio) * temperature * settings.boltzmann * reading.freedoms / 2;
  }
};

template <class Real, class AnyBias>
struct ScaleThermal {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  int group;
  const Rescaling::State* state;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const double factor = load(&state->factor);
    if (factor == 1 || !atoms.in_group(atom, group)) return;
    atoms.velocity[atom] = change_thermal(bias, atom, atoms.position[atom], atoms.velocity[atom],
                                          [&](Vec3d thermal) { return thermal * factor; });
  }
};

}  // namespace

Rescaling::Rescaling(System& system)
    : ScheduledAction(system),
      plans_(system),
      state_(system.device, "fix state"),
      thermometer_(system) {}

void Rescaling::upload(const RescalingSettings& settings, const Temperature& temperature,
                       const State& state) {
  settings_ = settings;
  thermometer_.configure(temperature);
  state_.upload(system_.stream, state);
}

void Rescaling::end_of_step(Stream& stream) {
  if (!due_) return;
  thermometer_.sum(stream);
  launch(stream, 1,
         ChooseFactor{settings_, thermometer_.view(), plans_.view(), state_.data(),
                      system_.step_log.data(), system_.interrupt.data()});
  for_each_atom_with_bias<ScaleThermal>(stream, system_, thermometer_.bias(), settings_.group,
                                        state_.data());
}

}  // namespace tessera
