#include "lib/lambda/lambda_atoms.h"

#include <cstring>

#include "lib/pair/remote_values.h"

namespace tessera {

namespace {

// One thread copies one atom's parameters from host order to store order.
template <class Real>
struct ArrangeParameters {
  const int* host_index;
  const AtomParameters* in_host_order;
  PairParameters<Real>* for_pairs;

  TESSERA_DEVICE void operator()(int atom) const {
    const AtomParameters& from = in_host_order[host_index[atom]];
    for_pairs[atom] = {static_cast<Real>(from.lambda), static_cast<Real>(from.varies),
                       static_cast<Real>(from.radius), static_cast<Real>(from.scale)};
  }
};

CarriedValues::Reader as_doubles(const LambdaAtoms::Reader& read) {
  return [&read](int host, double* values) {
    const AtomParameters parameters = read(host);
    std::memcpy(values, &parameters, sizeof(parameters));
  };
}

}  // namespace

LambdaAtoms::LambdaAtoms(System& system)
    : system_(system),
      carried_(system, "per-atom coefficients", sizeof(AtomParameters) / sizeof(double)),
      for_pairs_(system.device, "per-atom coefficients", system.precision),
      lambda_slope_(system.device, "tallies", 1) {
  lambda_slope_.zero(system.stream, 1);
}

void LambdaAtoms::load(const Reader& read) {
  carried_.load(as_doubles(read));
  reserve();
  rebuild(system_.stream);
}

void LambdaAtoms::follow(const Reader& read) { carried_.follow(as_doubles(read)); }

void LambdaAtoms::reserve() { for_pairs_.reserve(system_.atoms.with_remotes()); }

void LambdaAtoms::rebuild(Stream& stream) {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    for_each(stream, system_.atoms.count(),
             ArrangeParameters<Real>{system_.atoms.view().host_index, in_host_order(),
                                     for_pairs_.data<Real>()});
  });
  // The halo's routes are chosen only after the rebuild, so begin() sends the values.
  remotes_outdated_ = true;
}

double* LambdaAtoms::begin(Stream& stream, Request request) {
  if (std::exchange(remotes_outdated_, false)) {
    with_real(system_.precision, [&](auto zero) {
      send_to_remotes(stream, system_, system_.halo.force_route(),
                      for_pairs_.data<decltype(zero)>());
    });
  }
  if (!request.energy) return nullptr;
  for_each(stream, 1, Reset<double>{lambda_slope_.data()});
  return lambda_slope_.data();
}

}  // namespace tessera
