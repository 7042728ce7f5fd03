#include "src/styles/fix/rigid/host_body.h"

#include "src/core/atoms/host_atoms.h"

namespace tessera {
namespace {

Quaternion quaternion_at(const double* values) { return {values[0], vector_at(values + 1)}; }

void store_quaternion(const Quaternion& quaternion, double* to) {
  to[0] = quaternion.w;
  store_vector(quaternion.v, to + 1);
}

}  // namespace

// The conjugate momentum is 2 L q, with L the angular momentum in the lab frame.
RigidBody HostBody::read(const Box& box, int key, int owner, unsigned ignored) const {
  const Quaternion q = quaternion_at(orientation);
  Vec3d momentum = vector_at(angular_momentum);
  if (conjugate_momentum != nullptr) {
    const Quaternion p = quaternion_at(conjugate_momentum);
    momentum = (p.v * q.w - q.v * p.w - cross(p.v, q.v)) * 0.5;
  }
  return {{q, box.fractional(vector_at(centre)), vector_at(velocity), vector_at(spin),
           unpack_image(*image)},
          {vector_at(force), vector_at(torque)},
          momentum,
          vector_at(inertia),
          mass,
          key,
          owner,
          ignored};
}

void HostBody::write(const Box& box, const RigidBody& body) const {
  const Pose& pose = body.pose;
  const Quaternion& q = pose.orientation;
  const Frame<double> frame = q.frame();
  const Vec3d momentum = body.angular_momentum;
  store_vector(centre_in(box, pose.centre), centre);
  store_vector(pose.velocity, velocity);
  store_vector(frame.x, axes[0]);
  store_vector(frame.y, axes[1]);
  store_vector(frame.z, axes[2]);
  store_vector(pose.spin, spin);
  store_vector(momentum, angular_momentum);
  store_vector(body.load.force, force);
  store_vector(body.load.torque, torque);
  store_quaternion(q, orientation);
  *image = pack_image(pose.image);
  if (conjugate_momentum == nullptr) return;
  store_quaternion(Quaternion{-dot(momentum, q.v), momentum * q.w + cross(momentum, q.v)} * 2,
                   conjugate_momentum);
}

}  // namespace tessera
