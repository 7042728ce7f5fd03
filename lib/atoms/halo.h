// The atoms that this rank needs from the others. Each comes once, as a guest in the store, and
// gets its periodic images like any owned atom.
//
// The halo is built around where each rank's atoms are. So it assumes nothing of the decomposition,
// nor that an atom is inside its owner's subdomain.

#pragma once

#include <vector>

#include "atoms/atom_store.h"
#include "atoms/halt.h"
#include "atoms/ranges.h"
#include "atoms/region.h"
#include "atoms/route.h"

namespace tessera {

// What a guest is needed for. Only guests that a rebuild has marked travel on each step.
namespace guest_use {
inline constexpr unsigned pairs = 1;
inline constexpr unsigned bonded = 2;
inline constexpr unsigned constraints = 4;
}  // namespace guest_use

class Halo {
 public:
  struct Home {
    Region subdomain;
    // How far from it a bonded partner may be; 0 if the atoms have none.
    double bonded_reach = 0;
  };

  // One of each for a guest.
  struct View {
    const Vec3i* side;  // see guest_in_half_shell()
    unsigned* uses;
  };

  // A rank that this one trades atoms with.
  struct Peer {
    Region region;
    Vec3i side;
    int first_guest;
  };

  Halo(Device& device, Ranks& ranks, AtomStore& atoms);

  bool in_use() const { return ranks_.several(); }
  void set_home(const Home& home) { home_ = home; }
  const Home& home() const { return home_; }

  // Each rank's subdomain, grown to hold its atoms at the rebuild.
  struct Claim {
    Region subdomain;
    Region occupied;
    int atoms;
  };
  const std::vector<Claim>& claims() const { return claims_; }
  const Region& occupied() const { return claims_[ranks_.me()].occupied; }

  // These two start and end a rebuild on several ranks. Both block.
  void invite_guests(Stream& stream, const Ranges& ranges, Shell shell, Halt* halt);
  void choose_routes(Stream& stream, bool pairs_push_guests);

  // Posting does not block. Receiving positions also clears the guests' forces.
  void post_positions(Stream& stream);
  void wait_for_posted_positions() { positions_.transfer().wait_for_post(); }
  void receive_positions(Stream& stream);
  void post_forces(Stream& stream);
  void receive_forces(Stream& stream);
  // Passes on any change of charges, masses or groups. Blocks if there was one.
  void update_properties(Stream& stream);

  // The guests in use; those that forces act on; and those in a constraint with an owned atom.
  Route& position_route() { return positions_; }
  Route& force_route() { return forces_; }
  Route& constraint_route() { return constraints_; }

  View view() const { return {sides_.data(), guest_uses_.data()}; }

 private:
  Region wrap_and_bound(Stream& stream, const Ranges& ranges, Halt* halt);
  std::vector<int> neighbours(double width) const;
  void send_guests(Stream& stream);

  Ranks& ranks_;
  AtomStore& atoms_;
  Home home_;
  std::vector<Claim> claims_;
  int edits_sent_ = 0;
  Buffer<int> counters_;
  Buffer<Peer> peers_;
  Buffer<Vec3i> sides_;
  Buffer<unsigned> guest_uses_;
  PairSorter sorter_;
  Route all_, positions_, forces_, constraints_;
};

}  // namespace tessera
