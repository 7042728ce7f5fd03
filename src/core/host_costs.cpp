#include "src/core/host_costs.h"

#include <algorithm>
#include <utility>

#include "pointers.h"

namespace tessera {

int HostCosts::enter(const std::string& name, const std::string& cure) {
  const auto is_it = [&](const Command& command) { return command.name == name; };
  auto found = std::find_if(commands_.begin(), commands_.end(), is_it);
  if (found == commands_.end()) found = commands_.insert(found, {name, cure});
  return static_cast<int>(found - commands_.begin());
}

void HostCosts::start_pause() {
  if (!std::exchange(paused_, true)) start_ = MPI_Wtime();
}

void HostCosts::involve(int command, const Access& access, std::int64_t step) {
  Command& entry = commands_[command];
  if (std::exchange(entry.last_step, step) != step) ++entry.steps;
  if (access.whole_atoms && std::exchange(last_with_atoms_, step) != step) ++steps_with_atoms_;
  // Moving the atoms dwarfs a wait, and LAMMPS's ghosts cost as much again.
  constexpr double of_atoms = 100;
  shares_.push_back(
      {command, 1 + (access.reads.empty() ? 0 : of_atoms) + (access.ghosts ? of_atoms : 0)});
}

void HostCosts::end_pause() {
  if (!std::exchange(paused_, false)) return;
  double total = 0;
  for (const Share& share : shares_) total += share.weight;
  const double seconds = MPI_Wtime() - start_;
  for (const Share& share : shares_)
    commands_[share.command].seconds += seconds * share.weight / total;
  shares_.clear();
}

std::string HostCosts::table(Communicator& ranks, double loop_seconds) const {
  std::vector<Command> used;
  for (const Command& command : commands_) {
    if (command.steps == 0) continue;
    used.push_back(command);
    used.back().seconds = ranks.largest(command.seconds);
  }
  if (used.empty()) return "";
  std::stable_sort(used.begin(), used.end(),
                   [](const Command& a, const Command& b) { return a.seconds > b.seconds; });
  std::string text =
      fmt::format("\n{:<38}{:>10}{:>10}  To avoid it\n", "Tessera host time", "steps", "% of loop");
  for (const Command& command : used) {
    text += fmt::format("  {:<36}{:>10}{:>10.1f}  {}\n", command.name, command.steps,
                        loop_seconds > 0 ? 100 * command.seconds / loop_seconds : 0, command.cure);
  }
  if (steps_with_atoms_ > 0)
    text += fmt::format("All atoms came to the host on {} steps\n", steps_with_atoms_);
  return text;
}

std::string cure_for_reader(const Access& access) {
  if (access.whole_atoms) return "use it less often, or with inputs that the device has";
  return access.reads.empty() ? "use it less often" : "use it less often, or with fewer fields";
}

}  // namespace tessera
