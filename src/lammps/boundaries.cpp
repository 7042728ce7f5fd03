#include "src/lammps/boundaries.h"

#include <cmath>

#include "lib/runtime/vector_at.h"

namespace tessera {
namespace {

// The values of Domain::boundary for `s` and `m`.
constexpr int shrink_wrapped = 2;
constexpr int shrink_wrapped_with_minimum = 3;

}  // namespace

FaceRules read_face_rules(const LAMMPS_NS::Domain& domain) {
  FaceRules rules;
  rules.margin = vector_at(domain.small);
  const auto read = [&](FaceRules::Side& side, int end, const double* faces, Vec3d minimum,
                        double no_limit) {
    for (int axis = 0; axis < 3; ++axis) {
      const int style = domain.boundary[axis][end];
      side.wraps.set(axis, style >= shrink_wrapped ? 1 : 0);
      side.limit.set(axis, style == shrink_wrapped ? no_limit : faces[axis]);
      if (style == shrink_wrapped_with_minimum) side.limit.set(axis, minimum[axis]);
    }
  };
  read(rules.lower, 0, domain.boxlo, {domain.minxlo, domain.minylo, domain.minzlo}, HUGE_VAL);
  read(rules.upper, 1, domain.boxhi, {domain.minxhi, domain.minyhi, domain.minzhi}, -HUGE_VAL);
  return rules;
}

}  // namespace tessera
