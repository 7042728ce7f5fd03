#include "src/lammps/regions.h"

#include <algorithm>
#include <optional>

#include "domain.h"
#include "lib/runtime/vector_at.h"
#include "region_block.h"
#include "region_cone.h"
#include "region_cylinder.h"
#include "region_ellipsoid.h"
#include "region_intersect.h"
#include "region_plane.h"
#include "region_prism.h"
#include "region_sphere.h"
#include "region_union.h"
#include "src/lammps/version.h"

namespace tessera {

using namespace LAMMPS_NS;

namespace {

using Kind = Solid::Kind;
using CpuRegion = LAMMPS_NS::Region;

bool is_union(const CpuRegion& region) { return dynamic_cast<const RegUnion*>(&region) != nullptr; }

// Empty for a simple style.
std::vector<const CpuRegion*> members_of(const CpuRegion& region) {
  if (!is_union(region) && dynamic_cast<const RegIntersect*>(&region) == nullptr) return {};
  return {region.reglist, region.reglist + region.nregion};
}

// The region itself, and all that it is made of.
std::vector<const CpuRegion*> tree_of(const CpuRegion& region) {
  std::vector<const CpuRegion*> tree{&region};
  for (std::size_t k = 0; k < tree.size(); ++k) {
    const std::vector<const CpuRegion*> members = members_of(*tree[k]);
    tree.insert(tree.end(), members.begin(), members.end());
  }
  return tree;
}

int part_count(const CpuRegion& region) {
  int count = 0;
  for (const CpuRegion* member : members_of(region)) count += part_count(*member);
  return max(count, 1);
}

template <class Round>
void read_axis(const Round& round, Solid& solid) {
  solid.axis = round.axis - 'x';
  solid.centre.set(solid.axis == 0 ? 1 : 0, round.c1);
  solid.centre.set(solid.axis == 2 ? 1 : 2, round.c2);
  solid.lo.set(solid.axis, round.lo);
  solid.hi.set(solid.axis, round.hi);
}

std::optional<Solid> solid_of(const CpuRegion& region) {
  Solid solid{};
  solid.inverted = region.interior == 0;
  if (const auto* block = dynamic_cast<const RegBlock*>(&region)) {
    solid.kind = Kind::block;
    solid.lo = {block->xlo, block->ylo, block->zlo};
    solid.hi = {block->xhi, block->yhi, block->zhi};
  } else if (const auto* prism = dynamic_cast<const RegPrism*>(&region)) {
    const auto& m = prism->hinv;
    solid.kind = Kind::prism;
    solid.lo = vector_at(prism->clo);
    solid.hi = vector_at(prism->chi);
    solid.inverse_edges = {m[0][0], m[1][1], m[2][2], m[0][1], m[0][2], m[1][2]};
  } else if (const auto* sphere = dynamic_cast<const RegSphere*>(&region)) {
    solid.kind = Kind::sphere;
    solid.centre = {sphere->xc, sphere->yc, sphere->zc};
    solid.radius = sphere->radius;
  } else if (const auto* cylinder = dynamic_cast<const RegCylinder*>(&region)) {
    solid.kind = Kind::cylinder;
    read_axis(*cylinder, solid);
    solid.radius = cylinder->radius;
  } else if (const auto* cone = dynamic_cast<const RegCone*>(&region)) {
    solid.kind = Kind::cone;
    read_axis(*cone, solid);
    solid.radius = cone->radiuslo;
    solid.flare = cone->radiushi - cone->radiuslo;
  } else if (const auto* ellipsoid = dynamic_cast<const RegEllipsoid*>(&region)) {
    const bool flat = region.domain->dimension == 2;
    const auto [a, b, c] = Vec3d{ellipsoid->a, ellipsoid->b, flat ? 1 : ellipsoid->c};
    solid.kind = Kind::ellipsoid;
    solid.centre = {ellipsoid->xc, ellipsoid->yc, ellipsoid->zc};
    solid.weights = {b * c, a * c, flat ? 0 : a * b};
    solid.bound = a * a * b * b * c * c;
  } else if (const auto* plane = dynamic_cast<const RegPlane*>(&region)) {
    solid.kind = Kind::half_space;
    solid.centre = {plane->xp, plane->yp, plane->zp};
    solid.normal = vector_at(plane->normal);
  } else {
    return std::nullopt;
  }
  // A region with an open face matches every point, whatever its side.
  return region.openflag != 0 ? Solid{} : solid;
}

// An argument that is a number has a null name.
std::vector<const char*> shape_variables(const CpuRegion& region) {
  if (const auto* r = dynamic_cast<const RegBlock*>(&region))
    return {r->xlostr, r->xhistr, r->ylostr, r->yhistr, r->zlostr, r->zhistr};
  if (const auto* r = dynamic_cast<const RegPrism*>(&region)) {
    return {r->xlostr, r->xhistr, r->ylostr, r->yhistr, r->zlostr,
            r->zhistr, r->xystr,  r->xzstr,  r->yzstr};
  }
  if (const auto* r = dynamic_cast<const RegSphere*>(&region))
    return {r->xstr, r->ystr, r->zstr, r->rstr};
  if (const auto* r = dynamic_cast<const RegCylinder*>(&region))
    return {r->c1str, r->c2str, r->rstr};
  if (const auto* r = dynamic_cast<const RegCone*>(&region))
    return {r->c1str, r->c2str, r->rlostr, r->rhistr, r->lostr, r->histr};
  if (const auto* r = dynamic_cast<const RegEllipsoid*>(&region))
    return {r->xstr, r->ystr, r->zstr, r->astr, r->bstr, r->cstr};
  if (const auto* r = dynamic_cast<const RegPlane*>(&region)) {
    const auto [nx, ny, nz] = normal_variables(*r);
    return {r->xstr, r->ystr, r->zstr, nx, ny, nz};
  }
  return {};
}

SolidPose pose_of(const CpuRegion& region) {
  SolidPose pose{};
  pose.shift = {region.dx, region.dy, region.dz};
  if (region.rotateflag == 0) return pose;
  pose.turns = true;
  pose.pivot = vector_at(region.point);
  pose.axis = vector_at(region.runit);
  pose.sine = std::sin(region.theta);
  pose.cosine = std::cos(region.theta);
  return pose;
}

// A point that the region matches goes on to one later part, and any other point to another.
void append_parts(const CpuRegion& region, int if_inside, int if_outside,
                  std::vector<ShapePart>& parts) {
  const std::vector<const CpuRegion*> members = members_of(region);
  if (members.empty()) {
    parts.push_back({solid_of(region).value(), pose_of(region), if_inside, if_outside});
    return;
  }
  if (region.interior == 0) std::swap(if_inside, if_outside);
  for (std::size_t k = 0; k + 1 < members.size(); ++k) {
    const int next = static_cast<int>(parts.size()) + part_count(*members[k]);
    is_union(region) ? append_parts(*members[k], if_inside, next, parts)
                     : append_parts(*members[k], next, if_outside, parts);
  }
  append_parts(*members.back(), if_inside, if_outside, parts);
}

std::string name_of(const CpuRegion& region) {
  return fmt::format("{} region {}", region.style, region.id);
}

}  // namespace

LAMMPS* instance_of(const CpuRegion& region) { return region.lmp; }

std::string style_obstacle(const CpuRegion& region) {
  for (const CpuRegion* node : tree_of(region)) {
    if (members_of(*node).empty()) {
      if (!solid_of(*node)) return name_of(*node);
    } else if (node->openflag != 0) {
      // LAMMPS's versions disagree on what that means.
      return "open " + name_of(*node);
    }
  }
  return {};
}

std::string surface_obstacle(const CpuRegion& region) {
  for (const CpuRegion* node : tree_of(region)) {
    if (node->openflag != 0) return "open " + name_of(*node);
    const Solid solid = solid_of(*node).value_or(Solid{});
    if (solid.kind == Kind::ellipsoid) return name_of(*node);
    if (node->interior == 0 && (solid.kind == Kind::prism || !members_of(*node).empty()))
      return "the outside of " + name_of(*node);
    // In these cases LAMMPS misses contacts or tilts their forces, so only it can give its results.
    if (solid.kind == Kind::cone && solid.inverted &&
        (node->varshape != 0 || solid.radius == 0 || solid.flare == -solid.radius))
      return "the outside of pointed or variable " + name_of(*node);
    if (solid.kind == Kind::cone && solid.axis == 1 && !solid.inverted)
      return name_of(*node) + " along y";
    if (node != &region && node->rotateflag != 0) return "rotating member " + name_of(*node);
  }
  return {};
}

std::vector<const char*> variables_of(const CpuRegion& region) {
  std::vector<const char*> names;
  for (const CpuRegion* node : tree_of(region)) {
    const std::vector<const char*> of_shape = shape_variables(*node);
    names.insert(names.end(), of_shape.begin(), of_shape.end());
    names.insert(names.end(), {node->xstr, node->ystr, node->zstr, node->tstr});
  }
  names.erase(std::remove(names.begin(), names.end(), nullptr), names.end());
  return names;
}

std::vector<ShapePart> read_parts(const CpuRegion& region) {
  const int count = part_count(region);
  std::vector<ShapePart> parts;
  parts.reserve(count);
  append_parts(region, count, count + 1, parts);
  return parts;
}

}  // namespace tessera
