#pragma once

#include "lib/atoms/system.h"
#include "lib/force/sums.h"

namespace tessera {

// Where one evaluation of a term puts its tallies. They start at zero.
struct Outputs {
  Request request;
  Accumulator* accumulator;
  AtomSums* atom_sums;  // in store order; null unless per-atom tallies are requested
  Part part = Part::whole;
  double scale = 1;  // a pair term multiplies all that it adds by this: forces, torques and tallies

  TESSERA_HOST_DEVICE bool covers(bool near_ghosts) const {
    return part == Part::whole || (part == Part::rest) == near_ghosts;
  }
};

// The stream that a term runs on. They overlap in a resident step, so terms add forces atomically.
enum class Track { main, mesh, bonded };

// The interface of anything that adds to the forces: a pair style, a mesh solver, a set of bonded
// terms. ForceSet sizes, rebuilds and computes the terms; each owns its lists and coefficients.
class ForceTerm {
 public:
  explicit ForceTerm(System& system) : system_(system) {}
  virtual ~ForceTerm() = default;
  ForceTerm(const ForceTerm&) = delete;
  ForceTerm& operator=(const ForceTerm&) = delete;

  virtual Shell shell() const { return Shell::none; }
  // Whether it puts forces on the sources of ghosts.
  virtual bool pushes_ghosts() const { return shell() == Shell::half; }
  virtual Track track() const { return Track::main; }
  // Whether it can be computed in two parts, of which the first needs nothing from other ranks.
  virtual bool has_interior() const { return false; }
  // Whether, on several ranks, no atom may move more than half the skin between rebuilds.
  virtual bool limits_drift() const { return false; }

  // Whether it reads the velocities, which an offloaded evaluation otherwise leaves on the host.
  virtual bool needs_velocities() const { return false; }
  // The part of a request that this term contributes to.
  virtual Request answerable(Request request) const { return request; }

  // Sizes buffers for the present atoms, and grows those that overflowed. It may allocate and
  // block, unlike rebuild() and compute(), which are captured in graphs. All ranks call compute()
  // together. If that interrupts for a cause that a repeat mends, it must tell the other ranks.
  virtual void reserve() = 0;
  // Prepares for an evaluation in another precision than the lists were built in. Blocks.
  virtual void reserve_for_precision() {}
  // Rebuilds whatever depends on the order of the atoms.
  virtual void rebuild(Stream& stream) = 0;
  virtual void compute(Stream& stream, const Outputs& outputs) = 0;

 protected:
  System& system_;
};

}  // namespace tessera
