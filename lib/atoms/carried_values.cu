// One thread moves the values of one atom.
#include "lib/atoms/carried_values.h"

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

}  // namespace

CarriedValues::CarriedValues(System& system, const std::string& name, int width)
    : system_(system), width_(width), values_(system.device, name), spare_(system.device, name) {}

void CarriedValues::load(const Reader& read) {
  values_.reserve(static_cast<std::size_t>(system_.atoms.count()) * width_);
  read_from(0, read);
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
  read_from(migration.stayers(), read);
  return true;
}

void CarriedValues::read_from(int first, const Reader& read) {
  count_ = system_.atoms.count();
  const auto width = static_cast<std::size_t>(width_);
  std::vector<double> values((count_ - first) * width);
  for (int host = first; host < count_; ++host) read(host, &values[(host - first) * width]);
  system_.stream.copy_and_wait(values_.data() + first * width, values.data(),
                               values.size() * sizeof(double));
  store_loads_ = system_.atoms.loads();
  migrations_ = system_.migration.count();
}

}  // namespace tessera
