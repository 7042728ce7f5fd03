#include "src/lammps/regions.h"

#include <optional>

#include "lib/runtime/vector_at.h"
#include "region_block.h"
#include "region_cylinder.h"
#include "region_plane.h"
#include "region_prism.h"
#include "region_sphere.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

std::optional<Shape> solid_of(const LAMMPS_NS::Region* region) {
  Shape shape{};
  if (const auto* block = dynamic_cast<const RegBlock*>(region)) {
    shape.kind = Shape::Kind::block;
    shape.lo = {block->xlo, block->ylo, block->zlo};
    shape.hi = {block->xhi, block->yhi, block->zhi};
  } else if (const auto* prism = dynamic_cast<const RegPrism*>(region)) {
    const auto& m = prism->hinv;
    shape.kind = Shape::Kind::prism;
    shape.lo = vector_at(prism->clo);
    shape.hi = vector_at(prism->chi);
    shape.inverse_edges = {m[0][0], m[1][1], m[2][2], m[0][1], m[0][2], m[1][2]};
  } else if (const auto* sphere = dynamic_cast<const RegSphere*>(region)) {
    shape.kind = Shape::Kind::sphere;
    shape.centre = {sphere->xc, sphere->yc, sphere->zc};
    shape.radius = sphere->radius;
  } else if (const auto* cylinder = dynamic_cast<const RegCylinder*>(region)) {
    shape.kind = Shape::Kind::cylinder;
    shape.axis = cylinder->axis - 'x';
    shape.centre.set(shape.axis == 0 ? 1 : 0, cylinder->c1);
    shape.centre.set(shape.axis == 2 ? 1 : 2, cylinder->c2);
    shape.radius = cylinder->radius;
    shape.lo.set(shape.axis, cylinder->lo);
    shape.hi.set(shape.axis, cylinder->hi);
  } else if (const auto* plane = dynamic_cast<const RegPlane*>(region)) {
    shape.kind = Shape::Kind::half_space;
    shape.centre = {plane->xp, plane->yp, plane->zp};
    shape.normal = vector_at(plane->normal);
  } else {
    return std::nullopt;
  }
  return shape;
}

}  // namespace

std::string region_obstacle(const LAMMPS_NS::Region* region) {
  if (region == nullptr) return {};
  const std::string id = region->id;
  if (!solid_of(region)) return std::string(region->style) + " region " + id;
  if (region->dynamic != 0 || region->varshape != 0) return "moving region " + id;
  return region->openflag != 0 ? "open region " + id : "";
}

Shape read_shape(const LAMMPS_NS::Region* region) {
  Shape shape = solid_of(region).value_or(Shape{});
  shape.inverted = region != nullptr && region->interior == 0;
  return shape;
}

}  // namespace tessera
