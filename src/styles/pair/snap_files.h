#pragma once

#include <cstdio>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "lammps.h"

namespace tessera {

// Looks at the files of a pair style snap or mliap before the CPU class reads them. That one trips
// over carriage returns and blank lines, takes a truncated network for whole, and names no file in
// its errors. The checks are collective, and take the place of a file among the arguments.
class SnapFiles {
 public:
  SnapFiles(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : lmp_(lmp), arguments_(arguments, arguments + count) {}

  // The coefficients are followed by the parameters, and those by the elements.
  void check_snap(int coefficients);
  // `form` is linear, quadratic or nn.
  void check_mliap(const std::string& form, int weights, int descriptor);

  // For the CPU class. An untidy file has given way to a tidy copy, which lasts as long as this.
  char** arguments() { return arguments_.data(); }

 private:
  struct File;
  struct Copy {
    ~Copy() { std::remove(path.c_str()); }
    std::string path;
  };

  // Runs `check` on the first rank, which alone reads, and makes an ERROR of what it throws.
  void on_first_rank(const std::function<void()>& check);
  // Nothing if there is no such file, which the CPU class reports.
  std::optional<File> read(int place);
  void substitute(int place, const std::string& text);

  LAMMPS_NS::LAMMPS* lmp_;
  std::vector<char*> arguments_;
  std::list<Copy> copies_;
};

}  // namespace tessera
