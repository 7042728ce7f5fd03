// One thread takes one atom. Few of them touch a wall, so all is in double.
#include "lib/granular/grain_wall.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/particle_fields.h"
#include "lib/external/wall_contacts.h"
#include "lib/granular/body_masses.h"
#include "lib/granular/contact_force.h"

namespace tessera {
namespace {

// The radius that LAMMPS gives the wall at a point of a face: 0 if flat, and negative if hollow.
TESSERA_DEVICE double wall_radius(const Solid& solid, Vec3d point, const WallContact& contact,
                                  int face) {
  using Kind = Solid::Kind;
  if (solid.kind == Kind::sphere) return solid.inverted ? solid.radius : -solid.radius;
  if (solid.kind != Kind::cylinder && solid.kind != Kind::cone) return 0;
  if (solid.inverted)
    return std::sqrt(norm_sq(solid.radial(point))) > solid.radius ? 2 * solid.radius : 0;
  if (face != 2) return 0;
  const Vec3d touched = point - contact.direction * contact.distance;
  return -2 * std::sqrt(norm_sq(solid.radial(touched)));
}

template <class Real>
struct TouchWall {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  const double *radius, *body_mass;
  const Vec3d* spin;
  GrainWall::Settings wall;
  const WallMotion* motion;
  double* rows;
  int row_width;

  struct Face {
    WallContact contact;
    double radius;
  };

  TESSERA_DEVICE Face nearer_plane(Vec3d position) const {
    const double above = position[wall.axis] - motion->lo;
    const double below = motion->hi - position[wall.axis];
    const double gap = above < below ? above : -below;
    Vec3d direction{};
    direction.set(wall.axis, std::copysign(1.0, gap));
    return {{std::fabs(gap), direction}, 0};
  }

  static TESSERA_DEVICE Face face_of(const ShapePart& part, Vec3d point, int face) {
    const Solid& solid = part.solid;
    const WallContact contact = solid.kind == Solid::Kind::cone
                                    ? wall_contacts::with_cone_face(solid, point, face)
                                    : wall_contacts::with_face(solid, point, face);
    return {{contact.distance, part.pose.direction_from_solid(contact.direction)},
            wall_radius(solid, point, contact, face)};
  }

  // Returns whether the two touch.
  TESSERA_DEVICE bool interact(int atom, int host, const Face& face,
                               ContactHistory<double>& history) const {
    const auto [distance, normal] = face.contact;
    const double own = load(radius + atom);
    const double of_body = body_mass != nullptr ? body_mass[host] : 0;
    const Vec3d touched = atoms.position[atom] - normal * distance;
    const Vec3d wall_velocity = motion->velocity + cross(motion->spin, touched - motion->pivot);
    const Vec3d own_spin = load(spin + atom);
    const Contact<double> contact{normal,
                                  distance,
                                  own - distance,
                                  own,
                                  face.radius == 0 ? own : own * face.radius / (own + face.radius),
                                  of_body > 0 ? of_body : load(atoms.mass + atom),
                                  atoms.velocity[atom] - wall_velocity,
                                  own_spin,
                                  own_spin * own};
    ContactForce<double, LawRange::all> law(wall.model, contact, {wall.dt, /*advances=*/true});
    // On the CPU, only planes hold a grain that no longer overlaps them.
    if (!(distance < own) && (wall.region.part_count > 0 || !law.holds(history))) return false;
    const auto [force, torque] = law.apply(history);
    atoms.set_force(atom, atoms.force_on(atom) + force);
    atoms.rotors.torque[host] += torque;
    return true;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, wall.group)) return;
    const ShapePart* part = wall.region.parts;
    Vec3d point = atoms.position[atom];
    if (part != nullptr) {
      point = part->pose.to_solid(wall.region.for_parts(point));
      if (!part->solid.contains(point)) return;
    }
    const int host = load(atoms.host_index + atom);
    double* row = rows + std::int64_t{host} * row_width;
    const auto touched = static_cast<unsigned>(*row);
    unsigned touches = 0;
    for (int index = 0; index < wall.faces; ++index) {
      const Face face = part != nullptr ? face_of(*part, point, index) : nearer_plane(point);
      const bool known = (touched >> index & 1U) != 0;
      if (!known && !(face.contact.distance < load(radius + atom))) continue;
      double* values = row + 1 + index * wall.layout.size;
      ContactHistory<double> history{};
      if (known) history = wall.layout.read(values);
      if (!interact(atom, host, face, history)) continue;
      wall.layout.write(history, values);
      touches |= 1U << index;
    }
    if (touches != touched) *row = touches;
  }
};

}  // namespace

GrainWall::GrainWall(System& system)
    : StepAction(system), motions_(system, sizeof(WallMotion) / sizeof(double)) {}

void GrainWall::configure(const Settings& settings, const WallMotion& motion) {
  settings_ = settings;
  motions_.set_current(&motion);
  const int width = 1 + settings.faces * settings.layout.size;
  if (!history_ || history_->width() != width) history_.emplace(system_, "contact history", width);
}

void GrainWall::plan(std::int64_t step, const WallMotion& motion) {
  std::memcpy(motions_.row(step), &motion, sizeof(motion));
}

void GrainWall::compute(Stream& stream, const Outputs& /*outputs*/) {
  if (settings_.moves) motions_.fetch(stream);
  const AtomStore& atoms = system_.atoms;
  for_each_atom<TouchWall>(stream, system_, atoms.data(field::radius), atoms.data(field::body_mass),
                           atoms.data(field::angular_velocity), settings_,
                           reinterpret_cast<const WallMotion*>(motions_.current()),
                           history_->data(), history_->width());
}

}  // namespace tessera
