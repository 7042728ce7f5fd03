#include "src/styles/pair/own/own_pair.h"

#include "comm.h"
#include "error.h"
#include "memory.h"

namespace tessera {

namespace utils = LAMMPS_NS::utils;

namespace {

void write_text(FILE* file, const std::string& text) {
  const auto length = static_cast<int>(text.size());
  std::fwrite(&length, sizeof(length), 1, file);
  std::fwrite(text.data(), 1, text.size(), file);
}

}  // namespace

OwnPair::OwnPair(LAMMPS_NS::LAMMPS* lmp, std::string name, const Words& tables)
    : PairOnDevice(lmp), name_(std::move(name)) {
  for (const std::string& coefficient : tables) tables_[coefficient] = nullptr;
  single_enable = 0;
  writedata = 1;
  etail_ij = ptail_ij = 0;
}

OwnPair::~OwnPair() {
  if (allocated == 0) return;
  memory->destroy(setflag);
  memory->destroy(cutsq);
  for (auto& [name, values] : tables_) memory->destroy(values);
}

void OwnPair::allocate() {
  if (std::exchange(allocated, 1) != 0) return;
  const int rows = atom->ntypes + 1;
  const auto create = [&](auto**& values) {
    memory->create(values, rows, rows, "pair:coefficients");
    std::fill_n(values[0], rows * rows, 0);
  };
  create(setflag);
  create(cutsq);
  for (auto& [name, values] : tables_) create(values);
}

void OwnPair::reject(const std::string& cause) const {
  error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE, "Pair style " + name_ + " " + cause);
}

double OwnPair::number(const std::string& word) const {
  if (!utils::is_double(word)) reject("needs a number in place of '" + word + "'");
  return utils::numeric(FLERR, word, false, lmp);
}

void OwnPair::settings(int count, char** arguments) {
  settings_.assign(arguments, arguments + count);
  read_settings(settings_);
}

void OwnPair::coeff(int count, char** arguments) {
  allocate();
  int first[2];
  int last[2];
  for (int side = 0; side < 2; ++side)
    utils::bounds(FLERR, arguments[side], 1, atom->ntypes, first[side], last[side], error);
  const Words words(arguments + 2, arguments + count);
  bool any_set = false;
  for (int i = first[0]; i <= last[0]; ++i) {
    for (int j = max(i, first[1]); j <= last[1]; ++j) {
      if (!read_coefficients(i, j, words)) continue;
      setflag[i][j] = 1;
      any_set = true;
    }
  }
  if (!any_set && !words.empty()) {
    reject(fmt::format("has no coefficients for types {} {}. Give them for I I", arguments[0],
                       arguments[1]));
  }
}

void* OwnPair::extract(const char* name, int& dimensions) {
  dimensions = 2;
  if (const auto found = tables_.find(name); found != tables_.end()) return found->second;
  dimensions = 0;
  const auto found = numbers_.find(name);
  return found != numbers_.end() ? &found->second : nullptr;
}

// Restart files hold the words of the commands. Numbers are printed so that they read back exactly.
std::string OwnPair::read_text(FILE* file) const {
  int length = 0;
  if (comm->me == 0) utils::sfread(FLERR, &length, sizeof(length), 1, file, nullptr, error);
  MPI_Bcast(&length, 1, MPI_INT, 0, world);
  std::string text(length, ' ');
  if (comm->me == 0 && length > 0)
    utils::sfread(FLERR, text.data(), 1, length, file, nullptr, error);
  MPI_Bcast(text.data(), length, MPI_CHAR, 0, world);
  return text;
}

void OwnPair::write_restart_settings(FILE* file) {
  write_text(file, utils::join_words(settings_, " "));
  std::string state = fmt::format("{} {}", offset_flag, mix_flag);
  for (const auto& [name, value] : numbers_) state += fmt::format(" {} {}", name, value);
  write_text(file, state);
}

void OwnPair::read_restart_settings(FILE* file) {
  settings_ = utils::split_words(read_text(file));
  read_settings(settings_);
  const Words state = utils::split_words(read_text(file));
  offset_flag = std::stoi(state.at(0));
  mix_flag = std::stoi(state.at(1));
  for (std::size_t k = 2; k + 1 < state.size(); k += 2) numbers_[state[k]] = number(state[k + 1]);
}

void OwnPair::write_restart(FILE* file) {
  write_restart_settings(file);
  for (int i = 1; i <= atom->ntypes; ++i) {
    for (int j = i; j <= atom->ntypes; ++j)
      write_text(file, allocated != 0 && setflag[i][j] != 0 ? written_coefficients(i, j) : "");
  }
}

void OwnPair::read_restart(FILE* file) {
  read_restart_settings(file);
  allocate();
  for (int i = 1; i <= atom->ntypes; ++i) {
    for (int j = i; j <= atom->ntypes; ++j) {
      const Words words = utils::split_words(read_text(file));
      setflag[i][j] = !words.empty() && read_coefficients(i, j, words) ? 1 : 0;
    }
  }
}

void OwnPair::write_data(FILE* file) {
  for (int i = 1; i <= atom->ntypes; ++i)
    std::fputs(fmt::format("{} {}\n", i, written_coefficients(i, i)).c_str(), file);
}

void OwnPair::write_data_all(FILE* file) {
  for (int i = 1; i <= atom->ntypes; ++i) {
    for (int j = i; j <= atom->ntypes; ++j)
      std::fputs(fmt::format("{} {} {}\n", i, j, written_coefficients(i, j)).c_str(), file);
  }
}

}  // namespace tessera
