#include "unittest/styles/force_file.h"

#include <algorithm>
#include <optional>

#include "unittest/styles/yaml_file.h"

namespace tessera::test {
namespace {

std::string replace_all(std::string text, const std::string& old, const std::string& replacement) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at)) {
    text.replace(at, old.size(), replacement);
  }
  return text;
}

// A file's name tells which kind it is, as in mol-pair-lj_cut.yaml or bond-fene.yaml.
std::optional<std::string> category_of(const std::string& name) {
  if (name.rfind("kspace-", 0) == 0 || name.find("-pair-") != std::string::npos) return "pair";
  for (std::string category : {"bond", "angle", "dihedral", "improper"}) {
    if (name.rfind(category + "-", 0) == 0) return category;
  }
  return std::nullopt;
}

bool has_registered_style(const std::string& category) {
  return std::any_of(registered_styles().begin(), registered_styles().end(),
                     [&](const Style& style) { return style.first == category; });
}

// Any word of a style command may name a sub-style of a hybrid.
std::set<Style> registered_styles_in(const std::string& commands) {
  std::set<Style> styles;
  for (const std::string& line : script_lines(commands)) {
    const std::vector<std::string> parts = words(line);
    const size_t ending = parts[0].rfind("_style");
    if (ending == std::string::npos) continue;
    const std::string category = parts[0].substr(0, ending);
    for (const std::string& word : parts) {
      if (registered_styles().count({category, word}) > 0) styles.emplace(category, word);
    }
  }
  return styles;
}

std::map<std::string, std::vector<double>> results_in(const YAML::Node& file) {
  std::map<std::string, std::vector<double>> results;
  for (const std::string stage : {"init_", "run_"}) {
    for (const std::string quantity : {"vdwl", "coul", "energy", "stress", "forces"}) {
      // Each line of forces starts with the atom's ID.
      results[stage + quantity] = numbers_of(file, stage + quantity, quantity == "forces" ? 1 : 0);
    }
  }
  return results;
}

// A DPD file's results hold the CPU's random numbers, so only a live run without noise can be
// compared.
void leave_out_noise(ForceFile& file) {
  const std::map<std::string, int> temperatures = {{"dpd", 1},
                                                   {"dpd/coul/slater/long", 1},
                                                   {"dpd/tstat", 2},
                                                   {"dpd/ext", 1},
                                                   {"dpd/ext/tstat", 2}};
  std::vector<std::string> parts = words(file.style_command);
  const auto style = temperatures.find(parts.size() > 1 ? parts[1] : "");
  if (style == temperatures.end()) return;
  std::fill_n(parts.begin() + 2, style->second, "0");
  file.style_command.clear();
  for (const std::string& part : parts) file.style_command += part + " ";
  file.style_command += "\n";
  file.results.clear();
}

// With these files' coefficients the CPU's forces are not the gradient of its energy, so only a
// live run with others can be compared. The WrongOnTheCpu tests have such
// coefficients.
void leave_out_wrong_forces(ForceFile& file) {
  const std::map<std::string, std::string> replacements = {
      {"angle-fourier_simple", "angle_coeff 3 50 1 2\nangle_coeff 4 100 -0.5 -1\n"},
      {"improper-cossq", "improper_coeff 1 75 0\nimproper_coeff 2 45 0\n"}};
  const auto replacement = replacements.find(file.name);
  if (replacement == replacements.end()) return;
  file.coeff_commands += replacement->second;
  file.results.clear();
}

std::string newton_variable(const std::string& category) {
  return category == "pair" ? "newton_pair" : "newton_bond";
}

ForceFile parse(const YAML::Node& yaml, const std::string& name, const std::string& category) {
  ForceFile file;
  file.name = name;
  file.category = category;
  file.epsilon = yaml["epsilon"].as<double>();
  file.integrator = name.rfind("ellipsoid-", 0) == 0 ? "nve/asphere" : "nve";
  if (name.rfind("spin-", 0) == 0) file.integrator.clear();
  file.explodes =
      name.find("_qeq_") != std::string::npos || name == "dihedral-cosine_squared_restricted";
  file.has_wrong_energy = name == "kspace-pppm_tip4p_slab";
  file.has_wrong_virial = name == "dihedral-spherical" || name == "angle-dipole";
  // Some files turn newton off for the stock GPU package, which needs that; we do not.
  file.pre_commands = replace_all(text_of(yaml, "pre_commands"), "is_active(package,gpu)", "0");
  const std::vector<std::string> lines = script_lines(file.pre_commands);
  file.sets_newton = std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
    return words(line) == words("variable " + newton_variable(category) + " delete");
  });
  file.include_command = include_command(yaml, "input_file");
  file.style_command = category + "_style " + text_of(yaml, category + "_style");
  for (const std::string& line : script_lines(text_of(yaml, category + "_coeff"))) {
    file.coeff_commands.append(category).append("_coeff ").append(line).append("\n");
  }
  // The stored results are without Coulomb tables, unless the file asks for them.
  if (category == "pair") file.post_commands = "pair_modify table 0 table/disp 0\n";
  file.post_commands += text_of(yaml, "post_commands");
  file.device_styles = registered_styles_in(file.style_command + file.post_commands);
  file.results = results_in(yaml);
  leave_out_noise(file);
  leave_out_wrong_forces(file);
  // Fix electrode adds to the energy of an idle pair style, which the CPU then never clears.
  if (file.post_commands.find(" electrode/") != std::string::npos) {
    file.has_wrong_energy = true;
    file.results.clear();
  }
  return file;
}

// Many files of pair styles have a kspace style only for its g_ewald.
bool computes_on_device(const ForceFile& file) {
  // These solvers are slow and run on the host, and their files switch the pair style off.
  for (const char* solver : {"kspace-esp", "kspace-ewald_disp", "kspace-msm", "kspace-pppm_disp"}) {
    if (file.name.rfind(solver, 0) == 0) return false;
  }
  const bool idle_kspace = file.post_commands.find("kspace_modify compute no") != std::string::npos;
  return std::any_of(file.device_styles.begin(), file.device_styles.end(),
                     [&](const Style& style) { return !idle_kspace || style.first != "kspace"; });
}

std::vector<ForceFile> find_force_files() {
  const Simulation simulation;
  std::vector<ForceFile> files;
  for (const std::filesystem::path& path : yaml_paths()) {
    const std::optional<std::string> category = category_of(path.stem());
    if (!category || !has_registered_style(*category)) continue;
    // Its pair style is idle, and its mesh takes the CPU half a minute.
    if (path.stem() == "kspace-pppm_dipole") continue;
    const YAML::Node yaml = YAML::LoadFile(path);
    ForceFile file = parse(yaml, path.stem(), *category);
    if (computes_on_device(file) && has_prerequisites(simulation, yaml)) {
      files.push_back(std::move(file));
    }
  }
  return files;
}

}  // namespace

std::string ForceFile::setup_script(bool newton) const {
  return "variable " + newton_variable(category) + " index " + (newton ? "on" : "off") +
         "\nvariable input_dir index \"" + yaml_folder().string() + "\"\n" + pre_commands +
         include_command + style_command + coeff_commands + post_commands;
}

const std::vector<ForceFile>& force_files() {
  static const std::vector<ForceFile> files = find_force_files();
  return files;
}

}  // namespace tessera::test
