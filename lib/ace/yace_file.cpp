// The YAML format.

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>

#include "lib/ace/file_checks.h"
#include "lib/runtime/error.h"

namespace tessera {
namespace {

using YAML::Node;

[[noreturn]] void reject(const Node& place, const std::string& cause) {
  throw Error("at line " + std::to_string(place.Mark().line + 1) + ", " + cause);
}

template <class T>
bool is_finite(const T& /*value*/) {
  return true;
}
bool is_finite(double value) { return std::isfinite(value); }
template <class T>
bool is_finite(const std::vector<T>& values) {
  return std::all_of(values.begin(), values.end(), [](const T& value) { return is_finite(value); });
}

template <class T>
T read(const Node& map, const std::string& key) {
  if (!map.IsMap() || !map[key] || map[key].IsNull())
    reject(map, "'" + key + "' is missing. The file may be truncated");
  try {
    T value = map[key].as<T>();
    if (is_finite(value)) return value;
  } catch (const YAML::BadConversion&) {  // NOLINT(bugprone-empty-catch): reported below
  }
  reject(map[key], "'" + key + "' has a value of the wrong kind");
}

template <class T>
T read(const Node& map, const std::string& key, const T& otherwise) {
  return map[key] ? read<T>(map, key) : otherwise;
}

template <class T>
std::vector<T> read_list(const Node& map, const std::string& key, std::size_t count) {
  auto values = read<std::vector<T>>(map, key);
  if (values.size() != count)
    reject(map[key], "'" + key + "' must have " + std::to_string(count) + " values");
  return values;
}

// Each entry of a section, by its key.
template <class Key>
class Section {
 public:
  Section(const Node& file, const std::string& name)
      : name_(name), entries_(read<std::map<Key, Node>>(file, name)) {}

  const Node& of(const Key& key, const std::string& elements) const {
    const auto found = entries_.find(key);
    if (found == entries_.end() || found->second.IsNull())
      throw Error("'" + name_ + "' has nothing for " + elements + ". The file may be truncated");
    return found->second;
  }

 private:
  std::string name_;
  std::map<Key, Node> entries_;
};

void add_bond(const Node& entry, AcePotential& potential) {
  AceBond& bond = potential.bonds.emplace_back();
  bond.basis = radial_basis_named(read<std::string>(entry, "radbasename"));
  bond.cutoff = read<double>(entry, "rcut");
  const auto parameters = read<std::vector<double>>(entry, "radparameters");
  if (parameters.empty()) reject(entry, "'radparameters' is empty");
  bond.lambda = parameters[0];
  bond.cutoff_width = read<double>(entry, "dcut");
  bond.core_height = read<double>(entry, "prehc");
  bond.core_rate = read<double>(entry, "lambdahc");
  bond.inner = read(entry, "rcut_in", 0.0);
  bond.inner_width = read(entry, "dcut_in", 0.0);
  // As on the CPU, the last bond's holds for all.
  potential.inner_cutoff =
      inner_cutoff_named(read<std::string>(entry, "inner_cutoff_type", "density"));

  const int basis_size = read<int>(entry, "nradbasemax");
  const int highest_n = read<int>(entry, "nradmax");
  const int highest_l = read<int>(entry, "lmax");
  const auto cut_to = [&](auto& values, int count) {
    if (count < 0 || static_cast<int>(values.size()) < count)
      reject(entry, "'radcoefficients' is smaller than nradmax x (lmax + 1) x nradbasemax");
    values.resize(count);
  };
  bond.mixing = read<decltype(bond.mixing)>(entry, "radcoefficients");
  cut_to(bond.mixing, highest_n);
  for (auto& of_n : bond.mixing) {
    cut_to(of_n, highest_l + 1);
    for (std::vector<double>& of_l : of_n) cut_to(of_l, basis_size);
  }
  potential.basis_size = max(potential.basis_size, basis_size);
  potential.highest_n = max(potential.highest_n, highest_n);
  potential.highest_l = max(potential.highest_l, highest_l);
}

AceFunction read_function(const Node& entry) {
  const std::size_t rank = read<unsigned>(entry, "rank");
  const std::size_t combinations = read<unsigned>(entry, "num_ms_combs");
  const auto elements = read_list<int>(entry, "mus", rank);
  const auto ns = read_list<int>(entry, "ns", rank);
  const auto ls = read_list<int>(entry, "ls", rank);
  AceFunction function{
      {},
      read_list<int>(entry, "ms_combs", combinations * rank),
      read_list<double>(entry, "ctildes", combinations * read<unsigned>(entry, "ndensity"))};
  for (std::size_t k = 0; k < rank; ++k) function.factors.push_back({elements[k], ns[k], ls[k]});
  return function;
}

AcePotential read_potential(const Node& file) {
  if (!file.IsMap()) throw Error("it does not hold a potential");
  if (file["species"])
    throw Error("it holds a B-basis. Convert it with python-ace's pace_yaml2yace");
  const auto names = read<std::vector<std::string>>(file, "elements");
  const auto lone_energies = read_list<double>(file, "E0", names.size());
  const Section<int> embeddings(file, "embeddings");
  const Section<std::vector<int>> bonds(file, "bonds");
  const Section<int> functions(file, "functions");

  AcePotential potential{};
  potential.spline_step = read<double>(file, "deltaSplineBins");
  const auto count = static_cast<int>(names.size());
  for (int i = 0; i < count; ++i) {
    AceElement& element = potential.elements.emplace_back();
    element.name = names[i];
    element.lone_energy = lone_energies[i];
    const Node& embedding = embeddings.of(i, names[i]);
    set_embedding(element, read<std::string>(embedding, "npoti"), read<int>(embedding, "ndensity"),
                  read<std::vector<double>>(embedding, "FS_parameters"));
    element.core_limit = read<double>(embedding, "rho_core_cutoff");
    element.core_width = read<double>(embedding, "drho_core_cutoff");
    for (int j = 0; j < count; ++j)
      add_bond(bonds.of({i, j}, names[i] + "-" + names[j]), potential);
    const Node& list = functions.of(i, names[i]);
    if (!list.IsSequence()) reject(list, "the functions of " + names[i] + " are not a list");
    for (const Node& entry : list) {
      if (entry.IsNull()) throw Error("a function is empty. The file may be truncated");
      element.functions.push_back(read_function(entry));
    }
  }
  check_potential(potential);
  return potential;
}

}  // namespace

AcePotential parse_yace(const std::string& text) {
  try {
    return read_potential(YAML::Load(text));
  } catch (const YAML::Exception& error) {
    throw Error("at line " + std::to_string(error.mark.line + 1) +
                ", it is truncated or not valid YAML: " + error.msg);
  }
}

}  // namespace tessera
