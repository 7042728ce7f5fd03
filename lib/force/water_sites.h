#pragma once

#include <optional>

#include "lib/atoms/system.h"
#include "lib/force/sums.h"

namespace tessera {

struct WaterModel {
  int oxygen, hydrogen;  // atom types, from 0
  double alpha;          // the site's fraction of the way from the oxygen to the H-H midpoint

  bool operator==(const WaterModel& b) const {
    return oxygen == b.oxygen && hydrogen == b.hydrogen && alpha == b.alpha;
  }
};

// The charge sites of four-site water, for the TIP4P pair and PPPM terms. An oxygen's charge sits
// between its two hydrogens, which have the next two IDs. This class finds the hydrogens, holds the
// forces on the sites, and shares them among the three atoms.
class WaterSites {
 public:
  // Indices in the store.
  struct alignas(8) Hydrogens {
    static constexpr int none = -1;
    int first = none;
    int second = none;
  };

  struct View {
    Hydrogens* hydrogens;  // of each owned or remote atom
    double alpha;

    // From an atom to its charge.
    TESSERA_HOST_DEVICE Vec3d offset(const AtomStore::View& atoms, int atom) const {
      const Hydrogens pair = hydrogens[atom];
      if (pair.first == Hydrogens::none) return {};
      const auto bond = [&](int hydrogen) {
        const Box& box = *atoms.box;
        const Vec3d apart = atoms.position[hydrogen] - atoms.position[atom];
        const Vec3d cells = box.inverse_cell * apart;
        const Vec3d whole{std::rint(cells.x), std::rint(cells.y), std::rint(cells.z)};
        return apart - box.cell * (whole * box.periodic.as<double>());
      };
      return (bond(pair.first) + bond(pair.second)) * (alpha / 2);
    }
  };

  WaterSites(System& system, const WaterModel& model);

  const WaterModel& model() const { return model_; }

  void reserve();
  // Finds the hydrogens of owned oxygens, and of remote ones that a list of this reach may hold.
  void rebuild(Stream& stream, std::optional<double> list_reach);

  // The force on the charge of each owned or remote atom. The caller clears them.
  const RealBuffer<Vec4>& forces() const { return forces_; }
  // Adds forces() to the atoms' forces.
  void share_forces(Stream& stream) const;
  // Moves the hydrogens' share of each oxygen's tallies to them.
  void share_tallies(Stream& stream, AtomSums* sums) const;

  View view() const { return {hydrogens_.data(), model_.alpha}; }

 private:
  System& system_;
  WaterModel model_;
  int count_ = 0;  // of the atoms whose charges are in use
  Buffer<Hydrogens> hydrogens_;
  RealBuffer<Vec4> forces_;
};

}  // namespace tessera
