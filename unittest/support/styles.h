// Which styles the plugin registers, and which of them a simulation uses.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "unittest/support/simulation.h"

namespace tessera::test {

// A category and a name without suffix, such as {"pair", "lj/cut"}.
using Style = std::pair<std::string, std::string>;

// These have a /gpu name, as in the stock package, and no device form.
std::vector<std::string> stock_pair_styles_on_cpu();

// Every other style in LAMMPS's style maps that has a /gpu name.
const std::set<Style>& registered_styles();

// The force styles, a hybrid's sub-styles included, whose objects come from the plugin. A suffix
// falls back to the CPU style without a word, and a comparison with the CPU would then pass.
std::set<Style> styles_on_device(const Simulation& simulation);

// Whether the simulation has a force style that the host computes.
bool has_host_force_style(const Simulation& simulation);

}  // namespace tessera::test
