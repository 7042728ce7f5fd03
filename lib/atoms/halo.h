#pragma once

#include <vector>

#include "lib/atoms/atom_store.h"
#include "lib/atoms/interrupt.h"
#include "lib/atoms/ranges.h"
#include "lib/atoms/region.h"
#include "lib/atoms/route.h"

namespace tessera {

// What a remote atom is needed for. A rebuild sets these bits; only marked atoms travel on a step.
namespace remote_use {
inline constexpr unsigned pairs = 1;
inline constexpr unsigned bonded = 2;
inline constexpr unsigned constraints = 4;
}  // namespace remote_use

// Fetches the atoms that this rank needs from other ranks, and owns the routes on which
// ForcePipeline sends positions out and forces back. Each atom comes once, as a remote atom in the
// store, and gets periodic images like an owned atom. Peers are found from where the atoms are, so
// any decomposition works, and an atom may lie outside its owner's subdomain.
class Halo {
 public:
  struct Home {
    Region subdomain;
    // How far outside the subdomain a bonded partner may be; 0 if the atoms have none.
    double bonded_reach = 0;
  };

  // Arrays with an entry for each remote atom.
  struct View {
    const Vec3i* side;  // see remote_in_half_shell()
    unsigned* uses;
  };

  // A rank that this one trades atoms with.
  struct Peer {
    Region region;
    Vec3i side;
    int first_remote;
  };

  Halo(Device& device, Communicator& ranks, AtomStore& atoms);

  bool in_use() const { return ranks_.several(); }
  void set_home(const Home& home) { home_ = home; }
  const Home& home() const { return home_; }

  // A rank's subdomain, and in `occupied` the same grown to hold its atoms at the rebuild.
  struct Claim {
    Region subdomain;
    Region occupied;
    int atoms;
  };
  const std::vector<Claim>& claims() const { return claims_; }
  const Region& occupied() const { return claims_[ranks_.me()].occupied; }

  // These two start and end a rebuild on several ranks. Both block.
  void gather_remotes(Stream& stream, const Ranges& ranges, Shell shell, Interrupt* interrupt);
  void choose_routes(Stream& stream, bool pairs_push_remotes);

  // Posting does not block. Receiving positions also clears the remote atoms' forces.
  void post_positions(Stream& stream);
  void wait_for_posted_positions() { positions_.transfer().wait_for_post(); }
  void receive_positions(Stream& stream);
  void post_forces(Stream& stream);
  void receive_forces(Stream& stream);
  // Passes on any change of charges, masses or groups. Blocks if there was one.
  void update_properties(Stream& stream);

  // These carry, in turn: all marked remote atoms, those that receive forces, and those that share
  // a constraint with an owned atom.
  Route& position_route() { return positions_; }
  Route& force_route() { return forces_; }
  Route& constraint_route() { return constraints_; }

  View view() const { return {sides_.data(), remote_uses_.data()}; }

 private:
  Region wrap_and_bound(Stream& stream, const Ranges& ranges, Interrupt* interrupt);
  std::vector<int> neighbours(double width) const;
  void send_remotes(Stream& stream);

  Communicator& ranks_;
  AtomStore& atoms_;
  Home home_;
  std::vector<Claim> claims_;
  int edits_sent_ = 0;
  Buffer<int> counters_;
  Buffer<Peer> peers_;
  Buffer<Vec3i> sides_;
  Buffer<unsigned> remote_uses_;
  PairSorter sorter_;
  Route all_, positions_, forces_, constraints_;
};

}  // namespace tessera
