#include "fix/region_reader.h"

#include <optional>

#include "integrate/vector_at.h"
#include "plugin/private_members.h"
#include "region_block.h"
#include "region_cylinder.h"
#include "region_plane.h"
#include "region_prism.h"
#include "region_sphere.h"

namespace tessera {

using LAMMPS_NS::RegBlock, LAMMPS_NS::RegCylinder, LAMMPS_NS::RegPlane, LAMMPS_NS::RegPrism,
    LAMMPS_NS::RegSphere;

TESSERA_EXPOSE(CylinderAxis, RegCylinder::axis);
TESSERA_EXPOSE(CylinderFirst, RegCylinder::c1);
TESSERA_EXPOSE(CylinderSecond, RegCylinder::c2);
TESSERA_EXPOSE(CylinderRadius, RegCylinder::radius);
TESSERA_EXPOSE(CylinderBottom, RegCylinder::lo);
TESSERA_EXPOSE(CylinderTop, RegCylinder::hi);
TESSERA_EXPOSE(PrismLow, RegPrism::clo);
TESSERA_EXPOSE(PrismHigh, RegPrism::chi);
TESSERA_EXPOSE(PrismInverse, RegPrism::hinv);

namespace {

// These name the protected members; they are never instantiated.
struct BlockMembers : RegBlock {
  using RegBlock::xhi, RegBlock::xlo, RegBlock::yhi, RegBlock::ylo, RegBlock::zhi, RegBlock::zlo;
};
struct SphereMembers : RegSphere {
  using RegSphere::radius, RegSphere::xc, RegSphere::yc, RegSphere::zc;
};

std::optional<Shape> solid_of(const LAMMPS_NS::Region* region) {
  Shape shape{};
  if (const auto* block = dynamic_cast<const RegBlock*>(region)) {
    shape.kind = Shape::Kind::block;
    shape.lo = {block->*&BlockMembers::xlo, block->*&BlockMembers::ylo, block->*&BlockMembers::zlo};
    shape.hi = {block->*&BlockMembers::xhi, block->*&BlockMembers::yhi, block->*&BlockMembers::zhi};
  } else if (const auto* prism = dynamic_cast<const RegPrism*>(region)) {
    const auto& m = prism->*member(PrismInverse{});
    shape.kind = Shape::Kind::prism;
    shape.lo = vector_at(prism->*member(PrismLow{}));
    shape.hi = vector_at(prism->*member(PrismHigh{}));
    shape.inverse_edges = {m[0][0], m[1][1], m[2][2], m[0][1], m[0][2], m[1][2]};
  } else if (const auto* sphere = dynamic_cast<const RegSphere*>(region)) {
    shape.kind = Shape::Kind::sphere;
    shape.centre = {sphere->*&SphereMembers::xc, sphere->*&SphereMembers::yc,
                    sphere->*&SphereMembers::zc};
    shape.radius = sphere->*&SphereMembers::radius;
  } else if (const auto* cylinder = dynamic_cast<const RegCylinder*>(region)) {
    shape.kind = Shape::Kind::cylinder;
    shape.axis = cylinder->*member(CylinderAxis{}) - 'x';
    shape.centre.set(shape.axis == 0 ? 1 : 0, cylinder->*member(CylinderFirst{}));
    shape.centre.set(shape.axis == 2 ? 1 : 2, cylinder->*member(CylinderSecond{}));
    shape.radius = cylinder->*member(CylinderRadius{});
    shape.lo.set(shape.axis, cylinder->*member(CylinderBottom{}));
    shape.hi.set(shape.axis, cylinder->*member(CylinderTop{}));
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
