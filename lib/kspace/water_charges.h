#pragma once

#include "lib/force/water_sites.h"
#include "lib/kspace/long_range.h"

namespace tessera {

// The positions of the owned atoms' charges for pppm/tip4p, with each oxygen's at its charge site.
class WaterCharges {
 public:
  struct Settings {
    WaterModel model;
    double farthest;  // the limit on the distance from oxygen to charge site, on several ranks

    bool operator==(const Settings& b) const { return model == b.model && farthest == b.farthest; }
  };

  WaterCharges(System& system, const Settings& settings)
      : system_(system),
        sites_(system, settings.model),
        farthest_(settings.farthest),
        positions_(system.device, "TIP4P sites") {}

  Settings settings() const { return {sites_.model(), farthest_}; }
  const WaterSites& sites() const { return sites_; }

  void reserve() {
    sites_.reserve();
    positions_.reserve(system_.atoms.count());
  }
  void rebuild(Stream& stream) { sites_.rebuild(stream, std::nullopt); }
  // Computes the positions, and clears the forces on the charges.
  void place(Stream& stream) const;

  template <class Real>
  Charges<Real> charges() const {
    return {system_.atoms.view(), positions_.data(), sites_.forces().data<Real>()};
  }

 private:
  System& system_;
  WaterSites sites_;
  double farthest_;
  Buffer<Vec3d> positions_;
};

}  // namespace tessera
