// The files of fixes reaxff/bonds and reaxff/species, and the values of compute reaxff/atom.

#include <gmock/gmock.h>

#include <algorithm>

#include "unittest/steps/trajectory.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

// Hot, unsaturated fragments, which reach across two faces and form and break bonds.
const char* const kFragments = R"(
    units real
    atom_style charge
    boundary p m m
    lattice diamond 4.6 origin 0.1 0.1 0.1
    region cells block 0 3 0 2 0 1
    create_box 3 cells
    create_atoms 1 box
    variable kind atom 1+floor(1.7*x+2.3*y+3.1*z)%3
    set group all type v_kind
    variable charge atom 0.1*(type-2)
    set group all charge v_charge
    mass * 12
    mass 2 1
    displace_atoms all random 0.4 0.4 0.4 4001 units box
    velocity all create 2000 4002 loop geom
    pair_style reaxff NULL checkqeq no safezone 3 mincap 200
    pair_coeff * * ffield.reax.cho C H O
    neigh_modify every 5 delay 0 check no
    timestep 0.25
    fix md all nve
    group most id 5:1000
)";

std::vector<RunCase> cases() {
  const std::string species = "fix species all reaxff/species ";
  const std::string ids =
      "dump ids all custom 10 output/ids id f_species\ndump_modify ids sort id append yes";
  return {
      {"AtomValues",
       {kFragments, "compute bonds most reaxff/atom bonds yes",
        "compute orders all reduce sum c_bonds[1] c_bonds[2] c_bonds[3] inputs local",
        "dump bonds all custom 10 output/bonds id c_bonds[*]",
        "dump_modify bonds sort id format float %.17g", thermo_output("c_orders[*]"), "run 20"}},
      // In the torsions of those straight chains, the CPU divides its round-off by a sine of 1e-10.
      within_in_double(1e-6,
                       {"BondsToOwnImages",
                        {kFragments, "region rest block 0.5 INF INF INF INF INF",
                         "delete_atoms region rest\nchange_box all x final 0 2.3 units box",
                         "compute bonds all reaxff/atom", full_output("", "c_bonds[*]"), "run 2"}}),
      {"Species",
       {kFragments, species + "1 1 10 output/species cutoff 1 1 0.6 position 10 output/positions",
        ids, thermo_output("f_species[*]"), "run 20", "run 10 pre no"},
       "SPECBOND"},
      {"SpeciesOfGroup",
       {kFragments, "fix species most reaxff/species 5 1 10 output/species element A B A",
        thermo_output("f_species[*]"), "run 20"},
       "SPECBOND"},
      // So slow that no bond comes or goes, which would shift the CPU's sums.
      {"AveragedSpecies",
       {kFragments, "timestep 0.0001",
        species + "2 3 10 output/species position 10 output/positions", ids,
        thermo_output("f_species[*]"), "run 20"},
       "SPECBOND"},
      {"DeletedSpecies",
       {kFragments, species + "1 1 10 output/species delete output/deleted masslimit 0 14",
        thermo_output("f_species[*]"), "run 20"},
       "the keyword delete"},
      {"WithoutSuffix",
       {kFragments, "if $(is_active(package,gpu)) then 'suffix off'",
        "compute bonds all reaxff/atom", "compute sum all reduce sum c_bonds[3]",
        thermo_output("c_sum"), "run 2"},
       "without the suffix"},
  };
}

INSTANTIATE_TEST_SUITE_P(ReaxffOutput, Trajectory, in_double(cases()), run_name);

// The lines of each frame in order, each with its partners in order.
std::vector<std::string> bond_file(Simulation& simulation) {
  start_transcript();
  simulation.execute(std::string(kFragments) +
                     "fix bonds all reaxff/bonds 10 output/bonds\nrun 20");
  std::vector<std::string> lines;
  std::string frame;
  for (const std::string& line : script_lines(read_file("output/bonds"))) {
    if (line.find("Timestep") != std::string::npos) frame = line;
    std::vector<std::string> row = words(line);
    if (row[0] != "#") {
      const int count = std::stoi(row.at(2));
      const auto partners = row.begin() + 3;
      for (int k = 0; k < count; ++k) partners[k] += ":" + partners[count + 1 + k];
      std::sort(partners, partners + count);
      row.erase(partners + count + 1, partners + count + 1 + count);
    }
    lines.push_back(frame + testing::PrintToString(row));
  }
  std::sort(lines.begin(), lines.end());
  wait_for_all_ranks();
  return lines;
}

class ReaxffBonds : public DeviceTest {};

TEST_F(ReaxffBonds, WritesTheFileOfTheCpu) {
  Simulation cpu;
  const std::vector<std::string> expected = bond_file(cpu);
  ASSERT_GT(expected.size(), 3 * 48U);
  for (const Variant& variant : usual_variants(Precision::kDouble)) {
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    EXPECT_EQ(bond_file(gpu), expected);
    gpu.expect_step_mode();
  }
}

}  // namespace
}  // namespace tessera::test
