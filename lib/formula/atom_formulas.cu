// One thread runs the program for one atom. All threads pass through all instructions, and an atom
// idles over those that it skips, so a warp never decodes two at once. The accumulator is a
// register, and the slots are columns of shared memory.
#include "lib/formula/atom_formulas.h"

#include <algorithm>

#include "lib/atoms/raise_interrupt.h"
#include "lib/observe/sampler.h"
#include "lib/runtime/random.h"

namespace tessera {
namespace {

TESSERA_DEVICE double number(bool condition) { return condition ? 1 : 0; }

struct Result {
  double value;
  bool failed = false;
};

TESSERA_DEVICE Result binary(Opcode opcode, double a, double b) {
  switch (opcode) {
    case Opcode::add:
      return {a + b};
    case Opcode::subtract:
      return {a - b};
    case Opcode::multiply:
      return {a * b};
    case Opcode::divide:
      return {a / b, b == 0};
    case Opcode::modulo:
      return {std::fmod(a, b), b == 0};
    case Opcode::power:
      // Most powers are squares. LAMMPS refuses an exponent of zero in an atom-style variable.
      return {b == 2 ? a * a : std::pow(a, b), b == 0};
    case Opcode::atan2:
      return {std::atan2(a, b)};
    case Opcode::equal:
      return {number(a == b)};
    case Opcode::unequal:
      return {number(a != b)};
    case Opcode::less:
      return {number(a < b)};
    case Opcode::less_or_equal:
      return {number(a <= b)};
    case Opcode::greater:
      return {number(a > b)};
    case Opcode::greater_or_equal:
      return {number(a >= b)};
    default:
      return {number((a == 0) != (b == 0))};
  }
}

TESSERA_DEVICE Result unary(Opcode opcode, double a) {
  switch (opcode) {
    case Opcode::negate:
      return {-a};
    case Opcode::logical_not:
      return {number(a == 0)};
    case Opcode::truth:
      return {number(a != 0)};
    case Opcode::require_not_negative:
      return {a, a < 0};
    case Opcode::sqrt:
      return {std::sqrt(a), a < 0};
    case Opcode::exp:
      return {std::exp(a)};
    case Opcode::ln:
      return {std::log(a), a <= 0};
    case Opcode::log10:
      return {std::log10(a), a <= 0};
    case Opcode::abs:
      return {std::fabs(a)};
    case Opcode::sin:
      return {std::sin(a)};
    case Opcode::cos:
      return {std::cos(a)};
    case Opcode::tan:
      return {std::tan(a)};
    case Opcode::asin:
      return {std::asin(a), std::fabs(a) > 1};
    case Opcode::acos:
      return {std::acos(a), std::fabs(a) > 1};
    case Opcode::atan:
      return {std::atan(a)};
    case Opcode::ceil:
      return {std::ceil(a)};
    case Opcode::floor:
      return {std::floor(a)};
    case Opcode::round:
      // A half goes up, also below zero.
      return {a - std::floor(a) >= 0.5 ? std::ceil(a) : std::floor(a)};
    default:
      return {a >= 0 ? 1.0 : -1.0};
  }
}

struct RunProgram {
  static constexpr int block_size = 128;
  struct Shared {
    double slots[FormulaProgram::most_slots][block_size];
  };

  SampledAtoms atoms;
  int group;
  int instruction_count;
  const Instruction* instructions;
  const double* inputs;
  const AtomValue* values;
  const double* carried;
  std::size_t carried_width;
  const Shape* regions;
  const InterruptCause* failures;
  FormulaOutputs outputs;
  const StepLog* step_log;
  Interrupt* interrupt;
  int rank;
  std::uint32_t noise_stream;

  // An atom without an ID is identified by its rank and its host index.
  TESSERA_DEVICE RandomWords draw(int atom, int place, double seed) const {
    const int id = atoms.id[atom];
    const std::int64_t step = step_log->step;
    return philox({static_cast<std::uint32_t>(id != 0 ? id : atoms.host_index[atom]),
                   static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(step >> 32),
                   static_cast<std::uint32_t>(place + (id != 0 ? 0 : rank * instruction_count))},
                  static_cast<std::uint32_t>(seed), noise_stream);
  }

  // `a` and `b` are the bounds of uniform noise, or the mean and the width of normal noise.
  TESSERA_DEVICE static double noise(Opcode opcode, RandomWords words, double a, double b) {
    const double first = centred_uniform(words.a) + 0.5;
    if (opcode == Opcode::uniform_noise) return a + first * (b - a);
    return a + b * std::sqrt(-2 * std::log(first)) * std::cos(2 * M_PI * centred_uniform(words.b));
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const int atom = thread.global_index();
    if (atom >= atoms.count) return;
    if (!atoms.in_group(atom, group)) {
#pragma unroll
      for (double* output : outputs.of_atom) {
        if (output != nullptr) output[atom] = 0;
      }
      return;
    }
    double accumulator = 0;
    int resume_at = 0;
    for (int place = 0; place < instruction_count; ++place) {
      const auto [opcode, slot_index, argument] = load(instructions + place);
      if (place < resume_at) continue;
      double& slot = shared.slots[slot_index][thread.index()];
      Result result{accumulator};
      switch (opcode) {
        case Opcode::input:
          result.value = load(inputs + argument);
          break;
        case Opcode::value:
          result.value = values[argument](atoms, atom);
          break;
        case Opcode::carried:
          result.value = load(carried + atoms.host_index[atom] * carried_width + argument);
          break;
        case Opcode::in_region:
          result.value = number(regions[argument].contains(atoms.position[atom]));
          break;
        case Opcode::save:
          slot = accumulator;
          break;
        case Opcode::output:
          outputs.of_atom[argument][atom] = accumulator;
          break;
        case Opcode::skip:
          resume_at = argument;
          break;
        case Opcode::skip_if_zero:
        case Opcode::skip_unless_zero:
          if ((accumulator == 0) == (opcode == Opcode::skip_if_zero)) resume_at = argument;
          break;
        case Opcode::uniform_noise:
        case Opcode::normal_noise:
          result.value =
              noise(opcode, draw(atom, place, load(inputs + argument)), slot, accumulator);
          break;
        default:
          result = opcode < Opcode::negate ? binary(opcode, slot, accumulator)
                                           : unary(opcode, accumulator);
      }
      if (result.failed) return raise_interrupt(interrupt, failures[argument], atoms.id[atom]);
      accumulator = result.value;
    }
  }
};

}  // namespace

AtomFormulas::AtomFormulas(System& system)
    : system_(system),
      instructions_(system.device, "formulas"),
      values_(system.device, "formulas"),
      regions_(system.device, "formulas"),
      failures_(system.device, "formulas"),
      fixed_inputs_(system.device, "formulas"),
      results_(system.device, "formulas") {}

void AtomFormulas::load(const FormulaProgram& program, int group) {
  group_ = group;
  can_fail_ = !program.failures.empty();
  instruction_count_ = static_cast<int>(program.instructions.size());
  outputs_written_.clear();
  host_inputs_.clear();
  planned_inputs_.reset();
  carried_numbers_ = program.carried;
  carried_.reset();
  if (empty()) return;

  for (const Instruction& instruction : program.instructions) {
    if (instruction.opcode == Opcode::output) outputs_written_.push_back(instruction.argument);
  }
  std::vector<InterruptCause> causes;
  causes.reserve(program.failures.size());
  for (const std::string& text : program.failures) causes.push_back(system_.errors.cause_for(text));
  system_.device.activate();
  instructions_.upload(system_.stream, program.instructions);
  regions_.upload(system_.stream, program.regions);
  failures_.upload(system_.stream, causes);
  set_values(program.values);
  if (!carried_numbers_.empty())
    carried_.emplace(system_, "formulas", static_cast<int>(carried_numbers_.size()));
  // Should the store still hold the atoms of an earlier run, it is loaded and this comes again.
  reserve();
}

void AtomFormulas::set_values(const std::vector<AtomValue>& values) {
  values_.upload(system_.stream, values);
}

void AtomFormulas::set_inputs(const std::vector<double>& inputs) {
  if (inputs == host_inputs_) return;
  host_inputs_ = inputs;
  system_.device.activate();
  fixed_inputs_.upload(system_.stream, inputs);
}

void AtomFormulas::plan_inputs(std::int64_t step, const std::vector<double>& inputs) {
  if (host_inputs_.empty()) return set_inputs(inputs);
  if (!planned_inputs_) {
    if (inputs == host_inputs_) return;
    system_.device.activate();
    planned_inputs_.emplace(system_, static_cast<int>(inputs.size()));
    // For the earlier steps, should they be queued again.
    for (int row = 0; row < StepValues::max_lead; ++row)
      std::copy(host_inputs_.begin(), host_inputs_.end(), planned_inputs_->row(row));
  }
  std::copy(inputs.begin(), inputs.end(), planned_inputs_->row(step));
}

void AtomFormulas::reserve() {
  results_.reserve(outputs_written_.size() * system_.atoms.count());
  if (!carried_) return;
  carried_->follow([&](int host, double* values) {
    for (const CarriedNumber& number_of : carried_numbers_) *values++ = number_of(host);
  });
}

FormulaOutputs AtomFormulas::outputs() const {
  FormulaOutputs outputs{};
  for (std::size_t k = 0; k < outputs_written_.size(); ++k)
    outputs.of_atom[outputs_written_[k]] = results_.data() + k * system_.atoms.count();
  return outputs;
}

void AtomFormulas::evaluate(Stream& stream) const {
  if (empty()) return;
  if (planned_inputs_) planned_inputs_->fetch(stream);
  launch_threads(
      stream, system_.atoms.count(),
      RunProgram{sampled_atoms(system_), group_, instruction_count_, instructions_.data(),
                 planned_inputs_ ? planned_inputs_->current() : fixed_inputs_.data(),
                 values_.data(), carried_ ? carried_->data() : nullptr, carried_numbers_.size(),
                 regions_.data(), failures_.data(), outputs(), system_.step_log.data(),
                 system_.interrupt.data(), system_.ranks.me(), noise_stream_});
}

}  // namespace tessera
