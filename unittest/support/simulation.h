// A LAMMPS instance with the plugin loaded, on all ranks, driven by script text.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "unittest/support/hooks.h"

namespace tessera::test {

enum class Precision { kMixed, kDouble };

inline std::ostream& operator<<(std::ostream& out, Precision precision) {
  return out << (precision == Precision::kMixed ? "Mixed" : "Double");
}

inline auto both_precisions() { return testing::Values(Precision::kMixed, Precision::kDouble); }

// The command-line arguments that put every style on one device, which all ranks share.
std::vector<std::string> gpu_arguments(Precision precision);
// The same, and a run that cannot be resident is an ERROR.
std::vector<std::string> resident_arguments(Precision precision);

// The lines of a script, without indentation and blank lines.
std::vector<std::string> script_lines(const std::string& script);

std::vector<std::string> words(const std::string& text);

class Simulation {
 public:
  // With no arguments this is plain CPU LAMMPS.
  explicit Simulation(const std::vector<std::string>& arguments = {});
  ~Simulation();

  // A LAMMPS ERROR comes out as an exception. One that only some of the ranks raise ends the job.
  void execute(const std::string& script);
  // The message of the ERROR that the script raises, or "no error".
  std::string error_from(const std::string& script);
  // The first rank's log, on every rank.
  std::string log() const;
  std::vector<std::string> log_lines(const std::string& containing) const;

  LAMMPS_NS::LAMMPS* lammps() const { return lammps_.get(); }

  // For the commands to come.
  tuning::Choices choices;

 private:
  std::string log_path_;
  std::unique_ptr<LAMMPS_NS::LAMMPS> lammps_;
};

// Skips its tests when the cuda back end finds no GPU.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace tessera::test
