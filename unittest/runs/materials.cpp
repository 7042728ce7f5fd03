#include "unittest/runs/materials.h"

#include <gmock/gmock.h>

namespace tessera::test {

std::string crystal(const std::string& lattice, double spacing, const std::string& cells, int types,
                    bool bonds) {
  return std::string("units metal\natom_style ") + (bonds ? "bond" : "atomic") + "\nlattice " +
         lattice + " " + std::to_string(spacing) + " origin 0.1 0.1 0.1\nregion cells block " +
         cells + "\ncreate_box " + std::to_string(types) + " cells" +
         (bonds ? " bond/types 1 extra/bond/per/atom 12 extra/special/per/atom 200" : "") +
         "\ncreate_atoms 1 box\nvariable kind atom 1+floor(1.7*x+2.3*y+3.1*z)%" +
         std::to_string(types) + R"(
      set group all type v_kind
      mass * 30
      displace_atoms all random 0.2 0.2 0.2 4001 units box
      velocity all create 2000 4002 loop geom
      neighbor 0.4 bin
      neigh_modify every 1 delay 0 check yes
      fix md all nve
)";
}

std::string crystal(const Material& material, const std::string& cells) {
  return crystal(material.lattice, material.spacing, cells);
}

std::string file_of(const std::string& name, const std::string& lines) {
  std::string commands = "print '# A test potential' file " + name + "\n";
  for (const std::string& line : script_lines(lines))
    commands.append("print '").append(line).append("' append ").append(name).append("\n");
  // Every rank looks for the file, so a sum over the ranks holds them until it is there.
  return commands + "variable written equal $(count(all))\n";
}

std::function<void(const Simulation&)> warns(const std::string& text) {
  return [text](const Simulation& simulation) {
    EXPECT_THAT(simulation.log_lines(text), testing::Not(testing::IsEmpty()));
  };
}

std::vector<RunCase> formula_cases(const Material& m) {
  return {
      {"Crystal", {crystal(m), m.commands(), "run 30"}},
      {"Dense", {crystal(m.lattice, 0.7 * m.spacing, "0 3 0 3 0 3"), m.commands(), "run 2"}},
      {"Dilute", {crystal(m.lattice, 1.25 * m.spacing), m.commands(), "run 10"}},
      {"NullType",
       {crystal(m), "pair_style hybrid " + m.style + " lj/cut 4",
        "pair_coeff * * " + m.keyword() + " " + m.file + " " + m.first + " NULL " + m.second,
        "pair_coeff 1*2 2 lj/cut 0.02 1.8\npair_coeff 2 3 lj/cut 0.02 1.8", m.more_commands,
        "run 10"}},
  };
}

std::vector<RunCase> kernel_cases(const Material& m) {
  const std::string style = m.commands();
  return {
      {"Triclinic",
       {crystal(m), "change_box all triclinic xy final 1.5 xz final -1 yz final 1 remap units box",
        style, "run 10"}},
      {"OneCell", {crystal(m, "0 1 0 1 0 2"), style, "run 10"}},
      {"ClusterInVacuum",
       {crystal(m), "change_box all x delta -1 60 y delta -1 30 units box", style, "run 10"}},
      {"OneLane", {"package gpu ... tpa 1", crystal(m), style, "run 5"}},
      {"WholeWarps", {"package gpu ... tpa 32", crystal(m, "0 2 0 2 0 2"), style, "run 5"}},
      {"HostLists", {"package gpu ... neigh no", crystal(m), style, "run 5"}, "package gpu neigh"},
      {"Barostat",
       {crystal(m), style, "unfix md\nfix md all npt temp 2000 2000 0.1 aniso 0 0 1", "run 20"}},
      {"Scaled",
       {crystal(m), "pair_style hybrid/scaled 0.6 " + m.style + " 0.5 lj/cut 3",
        "pair_coeff * * " + m.keyword() + " " + m.file + m.elements(),
        "pair_coeff * * lj/cut 0.02 1.6", m.more_commands, "run 5"}},
      {"GrowsDenser",
       {crystal(m, "0 3 0 3 0 3"), style, "run 2",
        "change_box all x scale 0.75 y scale 0.75 z scale 0.75 remap", "run 2"}},
  };
}

std::vector<RunCase> exclusion_cases(const Material& m) {
  const std::string style = m.commands();
  const std::string molecules = crystal(m.lattice, m.spacing, "0 4 0 3 0 3", 3, true);
  const std::string bonds = R"(
      bond_style harmonic
      bond_coeff 1 0.1 2.2
      group some id 1:1000:5
      create_bonds many some all 1 0 2.5)";
  return {
      {"SpecialBonds", {molecules, style, bonds, "special_bonds lj 0 0.5 0 coul 0 0 1", "run 5"}},
      {"Exclusions", {crystal(m), style, "neigh_modify exclude type 1 2", "run 5"}},
  };
}

std::vector<RunCase> cases_of(const std::vector<Material>& materials,
                              std::vector<RunCase> (*make)(const Material&)) {
  std::vector<RunCase> cases;
  for (const Material& material : materials) {
    for (RunCase& run_case : make(material)) {
      run_case.name.insert(0, material.name);
      cases.push_back(std::move(run_case));
    }
  }
  return cases;
}

}  // namespace tessera::test
