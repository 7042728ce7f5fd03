#include "src/styles/pair/snap_files.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "comm.h"
#include "error.h"
#include "tokenizer.h"
#include "utils.h"

namespace tessera {
namespace {

using Words = std::vector<std::string>;

Words words_of(const std::string& line) {
  return LAMMPS_NS::Tokenizer(LAMMPS_NS::utils::trim_comment(line), "\"' \t\f").as_vector();
}

bool has(const Words& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

const char* const common_keywords =
    "rcutfac twojmax rfac0 rmin0 switchflag bzeroflag chemflag bnormflag wselfallflag "
    "switchinnerflag ";

}  // namespace

// The words of a potential file. Its checks throw a message that names it.
struct SnapFiles::File {
  std::string name;
  Words words;
  Words keywords;  // the first of each line

  void require(bool holds, const std::string& fault) const {
    if (!holds) throw std::runtime_error("Potential file " + name + " " + fault);
  }

  // Zero for a word that is missing or no count.
  std::size_t count_at(std::size_t index) const {
    return index < words.size() ? std::max(std::strtol(words[index].c_str(), nullptr, 10), 0L) : 0;
  }

  // The last value of a keyword holds.
  std::size_t value_of(const std::string& keyword) const {
    const auto after = std::find(words.rbegin(), words.rend(), keyword).base();
    return after == words.begin() ? 0 : count_at(after - words.begin());
  }

  void require_length(std::size_t expected) const {
    require(words.size() >= expected,
            fmt::format("is truncated: it has {} of {} values", words.size(), expected));
  }

  void require_keywords(const std::string& needed, const std::string& others) const {
    for (const std::string& keyword : words_of(needed)) {
      require(has(keywords, keyword) && words.back() != keyword,
              "is truncated or incomplete: it has no value for " + keyword);
    }
    const Words known = words_of(common_keywords + needed + " " + others);
    for (const std::string& keyword : keywords)
      require(has(known, keyword), "has the unknown keyword " + keyword);
  }

  std::size_t descriptors(std::size_t elements) const {
    const std::size_t limit = value_of("twojmax");
    std::size_t count = 0;
    for (std::size_t j1 = 0; j1 <= limit; ++j1) {
      // The coupled band is at least j1, and has the parity of j1 + j2.
      for (std::size_t j2 = 0; j2 <= j1; ++j2) count += (std::min(limit - j1, j2) + 2 - j2 % 2) / 2;
    }
    return value_of("chemflag") != 0 ? count * elements * elements * elements : count;
  }

  void require_fit(const File& basis, const char* what, std::size_t found,
                   std::size_t needed) const {
    require(found == needed,
            fmt::format("has {} {}, but file {} needs {}", found, what, basis.name, needed));
  }

  void require_coefficients(const File& basis, bool quadratic) const {
    const std::size_t count = basis.descriptors(count_at(0));
    require_fit(basis, "coefficients an element", count_at(1),
                quadratic ? (count + 1) * (count + 2) / 2 : count + 1);
  }

  void require_network(const File& basis) const {
    const std::size_t parameters = count_at(1);
    const std::size_t header = 5 + 2 * count_at(4);
    std::size_t inputs = count_at(3);
    const std::size_t length = header + count_at(0) * (2 * inputs + parameters);
    require_length(length);
    require(words.size() == length, "has more values than its header says");
    require_fit(basis, "inputs", inputs, basis.descriptors(count_at(0)));
    std::size_t needed = 0;
    for (std::size_t k = 6; k < header; k += 2) {
      needed += (1 + inputs) * count_at(k);
      inputs = count_at(k);
    }
    require(needed > 0 && needed <= parameters,
            fmt::format("has {} weights an element, but its layers need {}", parameters, needed));
  }
};

void SnapFiles::check_snap(int coefficients) {
  on_first_rank([&] {
    const std::optional<File> model = read(coefficients);
    const std::optional<File> basis = read(coefficients + 1);
    if (!model || !basis) return;
    model->require_length(2 + model->count_at(0) * (3 + model->count_at(1)));
    for (const std::string& name : Words(arguments_.begin() + coefficients + 2, arguments_.end()))
      model->require(name == "NULL" || has(model->keywords, name), "has no element " + name);
    basis->require_keywords("rcutfac twojmax",
                            "quadraticflag sinner dinner chunksize parallelthresh");
    model->require_coefficients(*basis, basis->value_of("quadraticflag") != 0);
  });
}

void SnapFiles::check_mliap(const std::string& form, int weights, int descriptor) {
  on_first_rank([&] {
    const std::optional<File> model = read(weights);
    const std::optional<File> basis = read(descriptor);
    if (!model || !basis) return;
    basis->require_keywords("rcutfac twojmax nelems elems radelems welems",
                            "sinnerelems dinnerelems");
    model->require_length(2 + model->count_at(0) * model->count_at(1));
    model->require_fit(*basis, "elements", model->count_at(0), basis->value_of("nelems"));
    if (form == "nn") return model->require_network(*basis);
    model->require_coefficients(*basis, form == "quadratic");
  });
}

void SnapFiles::on_first_rank(const std::function<void()>& check) {
  std::string fault;
  try {
    if (lmp_->comm->me == 0) check();
  } catch (const std::runtime_error& error) {
    fault = error.what();
  }
  auto length = static_cast<int>(fault.size());
  MPI_Bcast(&length, 1, MPI_INT, 0, lmp_->world);
  if (length == 0) return;
  fault.resize(length);
  MPI_Bcast(fault.data(), length, MPI_CHAR, 0, lmp_->world);
  lmp_->error->all(FLERR, fault);
}

// A tidy file has no carriage return, and no line without words between two that have some.
std::optional<SnapFiles::File> SnapFiles::read(int place) {
  File file{arguments_[place], {}, {}};
  std::ifstream lines(LAMMPS_NS::utils::get_potential_file_path(file.name));
  if (!lines) return std::nullopt;
  std::string text;
  bool has_gap = false;
  bool is_tidy = true;
  for (std::string line; std::getline(lines, line);) {
    is_tidy = is_tidy && line.find('\r') == std::string::npos;
    std::replace(line.begin(), line.end(), '\r', ' ');
    const Words found = words_of(line);
    if (found.empty() && !file.words.empty()) {
      has_gap = true;
      continue;
    }
    is_tidy = is_tidy && !has_gap;
    file.words.insert(file.words.end(), found.begin(), found.end());
    if (!found.empty()) file.keywords.push_back(found.front());
    text += line + '\n';
  }
  if (!is_tidy) substitute(place, text);
  return file;
}

// If no copy can be made, the CPU class gets the file as it is.
void SnapFiles::substitute(int place, const std::string& text) {
  namespace fs = std::filesystem;
  std::error_code failure;
  std::string path =
      (fs::temp_directory_path(failure) / fs::path(arguments_[place]).filename()).string() +
      ".XXXXXX";
  const int descriptor = failure ? -1 : mkstemp(path.data());
  if (descriptor < 0) return;
  close(descriptor);
  Copy& copy = copies_.emplace_back();
  copy.path = path;
  if (std::ofstream(path) << text << std::flush) arguments_[place] = copy.path.data();
}

}  // namespace tessera
