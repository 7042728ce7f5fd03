#pragma once

#include "lib/atoms/system.h"
#include "lib/neighbor/exclusions.h"
#include "lib/reaxff/bond_orders.h"

namespace tessera::reaxff {

// A site is a slot that has bonds of its own: an owned atom, or a ghost of a remote one. The image
// of an owned atom has the same bonds as that atom, which stands in for it.
struct alignas(16) Site {
  Span bonds;
  int element;  // negative if it takes no part
  int id;
};

struct alignas(16) Place {
  Vec3d position;
  int element;
  int site;
};

// Each of the two atoms has its own copy of a bond, and of all that belongs to it.
struct alignas(16) Bond {
  Vec3d vector;
  int site, element;  // at its end
};

struct alignas(16) Orders {
  double total, sigma, pi, double_pi;
};

// Of an atom's corrected orders.
struct alignas(16) Valence {
  double sum;
  double excess;           // over the valency
  Sloped<double> deficit;  // of lone pairs; as on the CPU, a heavy atom has only the slope
};

// The slopes of the energy by a bond's corrected orders. The sigma order is what the others leave.
struct OrderSlopes {
  double total, pi, double_pi;
};

// By a bond's length.
struct alignas(16) LengthSlopes {
  double raw_order;
  double energy;  // with the atoms' sums of raw orders held fixed
};

// The slope of the energy by an atom's sum of raw orders.
struct alignas(16) RawSlope {
  double value;
  // The same, with each bond's part times the vector to its middle. Only for per-atom virials.
  Vec3d moment;
};

// A bond whose further terms a later kernel computes.
struct alignas(8) BondJob {
  int site, bond;
};

// The strong bonds of the owned atoms, for output. It is by ID, so it outlasts a sort.
struct BondReport {
  struct Atom {
    int id;
    double sum, lone_pairs;
  };
  struct Partner {
    int atom_id, id;
    double order;
  };
  std::vector<Atom> atoms;
  std::vector<Partner> partners;
};

// Finds the bonds and their orders on each step, and owns all that the bonded terms keep of them.
// All is in double, so the kernels of both precisions share one network.
class BondNetwork {
 public:
  // The lanes that share a site's bonds.
  static constexpr int team_size = 4;

  struct Counts {
    int allotted;  // entries, at the last rebuild
    int owned;     // atoms, at the last evaluation
    int axes, donors;
    int reported;
  };

  struct View {
    Tables tables;
    Slots::View slots;
    int site_count;
    Counts* counts;
    Place* places;  // by slot
    // By site.
    Span* rooms;
    Site* sites;
    RawValence* raw_valences;
    Valence* valences;
    double* lone_pairs;
    int* strong_counts;
    double* sum_slopes;  // of the energy, by the sum of corrected orders
    RawSlope* raw_slopes;
    // By bond.
    Bond* bonds;
    Orders* orders;
    OrderSlopes* order_slopes;
    LengthSlopes* length_slopes;
    int* strong_bonds;  // a site's are at the start of its room
    BondJob *axes, *donors;
  };

  explicit BondNetwork(System& system);

  // As for a ForceTerm. A site gets room for all that are within a bond and the skin.
  void reserve();
  void rebuild(Stream& stream, const Tables& tables, const Exclusions& exclusions);
  // Also clears the slopes and the lists of jobs. If a site has outgrown its room, it interrupts,
  // so that the evaluation is repeated after a rebuild.
  void find_bonds(Stream& stream, const Tables& tables, const Exclusions& exclusions);
  // Passes that interrupt to all ranks, before any goes on with its step.
  void share_overflow(Stream& stream);

  // The bonds of the last evaluation that have at least this order. Blocks.
  BondReport report(double least_order);

  View view(const Tables& tables) const;

 private:
  System& system_;
  int site_count_ = 0;
  int capacity_ = 0;
  Buffer<Counts> counts_;
  Buffer<Place> places_;
  Buffer<Span> rooms_;
  Buffer<Site> sites_;
  Buffer<RawValence> raw_valences_;
  Buffer<Valence> valences_;
  Buffer<double> lone_pairs_;
  Buffer<int> strong_counts_;
  Buffer<double> sum_slopes_;
  Buffer<RawSlope> raw_slopes_;
  Buffer<Bond> bonds_;
  Buffer<Orders> orders_;
  Buffer<OrderSlopes> order_slopes_;
  Buffer<LengthSlopes> length_slopes_;
  Buffer<int> strong_bonds_;
  Buffer<BondJob> axes_, donors_;
  Buffer<BondReport::Atom> reported_atoms_;
  Buffer<BondReport::Partner> reported_partners_;
};

}  // namespace tessera::reaxff
