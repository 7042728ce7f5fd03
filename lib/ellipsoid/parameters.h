#pragma once

#include <memory>
#include <vector>

#include "lib/pair/potential.h"

namespace tessera {

struct ParticleType {
  bool is_ellipsoid;  // as the potential treats it, whatever the atoms' shape
  Vec3d shape;        // half axes
  Vec3d well;         // the eigenvalues of the well matrix
};

struct ParticlePair {
  double epsilon;
  double sigma;
  double cutoff;  // 0 if the types do not interact
  double offset;  // of the energy of two spheres
};

struct EllipsoidParameters {
  std::vector<ParticleType> types;
  std::vector<ParticlePair> pairs;  // types x types
};

struct GayBerneSettings {
  double gamma;    // shifts the minimum, in units of sigma
  double upsilon;  // the exponent of eta, which is half of the pair style's argument
  double mu;       // the exponent of chi
};

std::unique_ptr<PairKernels> make_gay_berne_kernels(System& system,
                                                    const EllipsoidParameters& parameters,
                                                    const GayBerneSettings& settings);
std::unique_ptr<PairKernels> make_re_squared_kernels(System& system,
                                                     const EllipsoidParameters& parameters);

}  // namespace tessera
