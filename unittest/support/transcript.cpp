#include "unittest/support/transcript.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using Columns = std::map<std::string, std::vector<double>>;

const char* const kFolder = "output";

bool is_number(const std::string& word) {
  char* end = nullptr;
  std::strtod(word.c_str(), &end);
  return *end == '\0';
}

void add_thermo(const std::string& log, Columns& columns) {
  std::vector<std::string> names;
  for (const std::string& line : script_lines(log)) {
    const std::vector<std::string> row = words(line);
    if (row[0] == "Step") names = row;
    if (row[0] == "Loop") names.clear();
    if (row.size() != names.size() || !is_number(row[0])) continue;
    for (size_t i = 0; i < row.size(); ++i) {
      columns["thermo " + names[i]].push_back(std::stod(row[i]));
    }
  }
}

// Rows belong to one table if they are equally long and follow the same heading.
void add_file(const fs::path& path, Columns& columns) {
  std::string heading;
  for (const std::string& line : script_lines(read_file(path))) {
    const std::vector<std::string> row = words(line);
    if (!std::all_of(row.begin(), row.end(), is_number)) {
      heading = line;
      continue;
    }
    const std::string table = path.string() + ", `" + heading + "`, column ";
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string place = std::to_string(i + 1) + " of " + std::to_string(row.size());
      columns[table + place].push_back(std::stod(row[i]));
    }
  }
}

}  // namespace

std::string thermo_output(const std::string& columns) {
  return "\nthermo_style custom step atoms temp pe evdwl ecoul elong emol etotal press pxx pyy pxy "
         "vol " +
         columns + "\nthermo_modify format float %.17g norm no\nthermo 10\n";
}

std::string full_output(const std::string& thermo_columns, const std::string& dump_columns) {
  return thermo_output(thermo_columns) +
         "dump atoms all custom 50 output/atoms id xu yu zu vx vy vz fx fy fz " + dump_columns +
         "\ndump_modify atoms sort id format float %.17g append yes\n";
}

void start_transcript() {
  if (this_rank() == 0) {
    fs::remove_all(kFolder);
    fs::create_directory(kFolder);
  }
  wait_for_all_ranks();
}

Snapshot read_transcript(const Simulation& simulation) {
  Columns columns;
  add_thermo(simulation.log(), columns);
  for (const fs::path& path : fs::directory_iterator(kFolder)) add_file(path, columns);
  // The first rank may not write again until all have read.
  wait_for_all_ranks();
  Snapshot transcript;
  for (auto& [name, values] : columns) transcript[name] = global_quantity(std::move(values));
  return transcript;
}

}  // namespace tessera::test
