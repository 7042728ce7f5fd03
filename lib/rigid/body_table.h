#pragma once

#include <functional>
#include <vector>

#include "lib/atoms/box_motion.h"
#include "lib/atoms/carried_values.h"
#include "lib/rigid/body.h"

namespace tessera {

// Stores the rigid bodies that this rank moves, and each atom's place in its body. For RigidBodies,
// which owns it, it sums the forces on each body and exchanges poses and sums with other ranks.
class BodyTable {
 public:
  enum class Sharing {
    // A body lives with its owner atom. Ranks that have that as a remote atom get the pose.
    by_owner,
    // Every rank moves every body.
    replicated,
  };

  struct Membership {
    int key;  // of the body; 0 for none
    Vec3d offset;
  };

  struct Source {
    Sharing sharing;
    std::function<Membership(int host)> membership;
    // Puts into staging() the bodies whose owners have this host index or a higher one (all, if
    // they are replicated), and returns their number.
    std::function<int(int first_owner)> stage_bodies;
  };

  struct View {
    int count;
    RigidBody* bodies;      // followed by a place for each remote atom
    Wrench* loads;          // likewise; whoever reads one clears it
    const Member* members;  // in store order
  };

  struct Owners;

  explicit BodyTable(System& system);

  // Room on the host for bodies on their way up or down, and the box that their centres refer to.
  RigidBody* staging(int count);
  const Box& box() const { return system_.atoms.host_box(); }

  // These four block. Call follow() after a migration. Downloaded bodies lie in staging().
  void load(const Source& source);
  void follow(const Source& source);
  const RigidBody* download() { return fetch(bodies_, count_); }
  const RigidBody* download_owned_by(const std::vector<int>& hosts);

  // As for a force term.
  void reserve();
  void rebuild(Stream& stream);

  // Given `refit`, it first puts the centres back where they were before the box changed.
  void wrap_centres(Stream& stream, const BoxMap* refit);
  // On several ranks these two block. share_poses() must follow each change of the poses.
  void share_poses(Stream& stream);
  void sum_loads(Stream& stream);

  // Whether this rank's bodies count towards sums over all ranks.
  bool counts() const { return owned() || system_.ranks.me() == 0; }
  View view() const { return {count_, bodies_.data(), loads_.data(), members_.data()}; }

 private:
  bool owned() const { return sharing_ == Sharing::by_owner; }
  Owners owners() const;
  void append_staged(int count);
  const RigidBody* fetch(const Buffer<RigidBody>& from, int count);

  System& system_;
  Sharing sharing_ = Sharing::by_owner;
  int count_ = 0;
  bool large_ = false;
  bool members_current_ = false;
  bool poses_shared_ = false;
  CarriedValues memberships_;
  Buffer<Member> members_;
  Buffer<RigidBody> bodies_, spare_bodies_;
  Buffer<Wrench> loads_;
  Buffer<int> body_of_owner_, scratch_;
  PinnedBuffer<RigidBody> staging_;
};

}  // namespace tessera
