// One thread moves the values of one atom.
#include "lib/atoms/carried_values.h"

#include <algorithm>

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

struct MoveStayers {
  const int* renumbering;
  int width;
  const double* from;
  double* to;

  TESSERA_DEVICE void operator()(int host) const {
    const std::int64_t place = renumbering[host];
    if (place == Migration::gone) return;
    for (int k = 0; k < width; ++k) to[place * width + k] = from[std::int64_t{host} * width + k];
  }
};

struct PickRows {
  const int* hosts;
  int width;
  const double* from;
  double* to;

  TESSERA_DEVICE void operator()(int entry) const {
    const std::int64_t host = hosts[entry];
    for (int k = 0; k < width; ++k) to[std::int64_t{entry} * width + k] = from[host * width + k];
  }
};

}  // namespace

CarriedValues::CarriedValues(System& system, const std::string& name, int width)
    : system_(system),
      width_(width),
      values_(system.device, name),
      spare_(system.device, name),
      picked_hosts_(system.device),
      picked_values_(system.device) {}

void CarriedValues::load(const Reader& read) {
  renew();
  read_from(0, read);
}

void CarriedValues::renew() {
  note_atoms();
  values_.reserve(static_cast<std::size_t>(count_) * width_);
}

bool CarriedValues::follow(const Reader& read) {
  const Migration& migration = system_.migration;
  const bool same_load = store_loads_ == system_.atoms.loads();
  if (same_load && migrations_ == migration.count()) return false;
  if (!same_load || migrations_ + 1 != migration.count()) {
    load(read);
    return true;
  }
  spare_.reserve(static_cast<std::size_t>(system_.atoms.count()) * width_);
  for_each(system_.stream, count_,
           MoveStayers{migration.renumbering(), width_, values_.data(), spare_.data()});
  values_.swap(spare_);
  note_atoms();
  read_from(migration.stayers(), read);
  return true;
}

void CarriedValues::download(double* rows) const {
  system_.stream.copy_and_wait(rows, values_.data(), sizeof(double) * count_ * width_);
}

void CarriedValues::download(const std::vector<int>& hosts, double* rows) {
  if (hosts.empty()) return;
  const auto width = static_cast<std::size_t>(width_);
  picked_hosts_.reserve(hosts.size());
  picked_values_.reserve(hosts.size() * width);
  std::copy(hosts.begin(), hosts.end(), picked_hosts_.data());
  for_each(system_.stream, static_cast<int>(hosts.size()),
           PickRows{picked_hosts_.data(), width_, values_.data(), picked_values_.data()});
  system_.stream.synchronize();
  for (std::size_t entry = 0; entry < hosts.size(); ++entry)
    std::copy_n(&picked_values_[entry * width], width, rows + hosts[entry] * width);
}

void CarriedValues::read_from(int first, const Reader& read) {
  const auto width = static_cast<std::size_t>(width_);
  std::vector<double> values((count_ - first) * width);
  for (int host = first; host < count_; ++host) read(host, &values[(host - first) * width]);
  system_.stream.copy_and_wait(values_.data() + first * width, values.data(),
                               values.size() * sizeof(double));
}

void CarriedValues::note_atoms() {
  count_ = system_.atoms.count();
  store_loads_ = system_.atoms.loads();
  migrations_ = system_.migration.count();
}

}  // namespace tessera
