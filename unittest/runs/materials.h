// Small hot crystals, and the cases that every many-body style goes through.
#pragma once

#include "unittest/runs/run_case.h"

namespace tessera::test {

// A style, and the crystal that it is at home in.
struct Material {
  std::string name;
  std::string style;
  std::string file;
  std::string first, second;  // elements
  std::string lattice;
  double spacing;
  std::string more_commands = {};

  // Of types 1 to 3, of which the first and the last are the same element.
  std::string elements() const { return " " + first + " " + second + " " + first; }
  std::string commands() const {
    return "pair_style " + style + "\npair_coeff * * " + file + elements() + "\n" + more_commands;
  }
  std::string keyword() const { return words(style).front(); }
};

// Its atoms are shaken, and their types mixed. It lacks a pair style.
std::string crystal(const std::string& lattice, double spacing,
                    const std::string& cells = "0 4 0 3 0 3", int types = 3, bool bonds = false);
std::string crystal(const Material& material, const std::string& cells = "0 4 0 3 0 3");

// The powers of its lengths are far outside the range of a float.
inline const char* const kIonsInSi = R"(
    units si
    atom_style charge
    lattice fcc 5.6e-10
    region cells block 0 3 0 3 0 3
    create_box 2 cells
    create_atoms 1 box
    mass * 6.6e-26
    set group all type/ratio 2 0.5 17
    set type 1 charge 1.6e-20
    set type 2 charge -1.6e-20
    displace_atoms all random 4e-11 4e-11 4e-11 41 units box
    neighbor 1e-10 bin
    timestep 2e-15
    fix md all nve)";

// Commands that write a potential file. They need a box.
std::string file_of(const std::string& name, const std::string& lines);

// A check that the log has this text.
std::function<void(const Simulation&)> warns(const std::string& text);

// What differs from potential to potential.
std::vector<RunCase> formula_cases(const Material& m);
// What the potentials that share their kernels have in common.
std::vector<RunCase> kernel_cases(const Material& m);
std::vector<RunCase> exclusion_cases(const Material& m);

std::vector<RunCase> cases_of(const std::vector<Material>& materials,
                              std::vector<RunCase> (*make)(const Material&));

}  // namespace tessera::test
