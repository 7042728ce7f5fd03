#include "unittest/support/simulation.h"

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <sstream>

#include "exceptions.h"
#include "input.h"
#include "lammps.h"
#include "library.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

void abort_if_others_wait(const std::exception& error) {
  if (rank_count() == 1) return;
  std::cerr << "Rank " << this_rank() << " ends the job: " << error.what() << '\n';
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

// Only a plain LAMMPSException is known to be thrown on every rank.
template <typename Function>
void call_lammps(Function function) {
  try {
    function();
  } catch (const LAMMPS_NS::LAMMPSAbortException& error) {
    abort_if_others_wait(error);
    throw;
  } catch (const LAMMPS_NS::LAMMPSException&) {
    throw;
  } catch (const std::exception& error) {
    abort_if_others_wait(error);
    throw;
  }
}

// Each rank asks alone, because among several a missing device ends the job.
bool lacks_gpu() {
  std::vector<std::string> arguments = {"lmp", "-screen", "none", "-log", "none", "-nocite"};
  LAMMPS_NS::LAMMPS lammps(arguments, MPI_COMM_SELF);
  try {
    lammps.input->one("package gpu 1");
  } catch (const LAMMPS_NS::LAMMPSException& error) {
    return std::string(error.what()).find("no usable CUDA device") != std::string::npos;
  }
  return false;
}

}  // namespace

std::vector<std::string> gpu_arguments(Precision precision) {
  const char* name = precision == Precision::kMixed ? "mixed" : "double";
  return {"-sf", "gpu", "-pk", "gpu", "1", "precision", name};
}

std::vector<std::string> resident_arguments(Precision precision) {
  std::vector<std::string> arguments = gpu_arguments(precision);
  arguments.insert(arguments.end(), {"step", "resident"});
  return arguments;
}

std::vector<std::string> script_lines(const std::string& script) {
  std::vector<std::string> lines;
  std::istringstream text(script);
  for (std::string line; std::getline(text >> std::ws, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> words(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

Simulation::Simulation(const std::vector<std::string>& arguments) {
  static int instances = 0;
  log_path_ = "log." + std::to_string(++instances);
  std::vector<std::string> all = {"lmp",  "-screen", "none",    "-echo",
                                  "none", "-log",    log_path_, "-nocite"};
  all.insert(all.end(), arguments.begin(), arguments.end());
  call_lammps([&] { lammps_ = std::make_unique<LAMMPS_NS::LAMMPS>(all, MPI_COMM_WORLD); });
}

Simulation::~Simulation() = default;

void Simulation::execute(const std::string& script) {
  for (const std::string& line : script_lines(script)) {
    install_hooks(*lammps_, choices);
    call_lammps([&] { lammps_->input->one(line); });
  }
}

std::string Simulation::error_from(const std::string& script) {
  try {
    execute(script);
  } catch (const LAMMPS_NS::LAMMPSException& error) {
    return error.what();
  }
  return "no error";
}

std::string Simulation::log() const {
  lammps_flush_buffers(lammps());
  wait_for_all_ranks();
  std::string text = read_file(log_path_);
  wait_for_all_ranks();
  return text;
}

std::vector<std::string> Simulation::log_lines(const std::string& containing) const {
  std::vector<std::string> found;
  for (const std::string& line : script_lines(log())) {
    if (line.find(containing) != std::string::npos) found.push_back(line);
  }
  return found;
}

void DeviceTest::SetUp() {
  static const bool no_gpu = TESSERA_TEST_CUDA && on_any_rank(lacks_gpu());
  if (no_gpu) GTEST_SKIP() << "no GPU";
}

}  // namespace tessera::test
