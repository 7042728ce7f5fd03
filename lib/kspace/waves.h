#pragma once

#include "lib/kspace/long_range.h"

namespace tessera {

struct WaveLimits {
  Vec3i most;   // periods along each cell vector
  double k_sq;  // of the wave vector
};

struct EwaldSettings : SumSettings {
  bool triclinic;
  bool fixed_periods;  // by kspace_modify kmax/ewald
  double error_scale;  // the estimated error over the accuracy, less the factors of the box
  // The CPU's last choice: the cell, the periods before any widening for its tilt, and the result.
  Triangular cell;
  Vec3i upright_periods;
  WaveLimits limits;
};

// The wave vectors of an Ewald sum in a given box. The CPU chooses them anew whenever the box
// changes, and this makes the same choice on the host or the device.
class Waves {
 public:
  TESSERA_HOST_DEVICE Waves(const EwaldSettings& settings, const Triangular& cell)
      : limits_(same(cell, settings.cell) ? settings.limits : choose(settings, cell)),
        inverse_cell_(cell.inverse()),
        slab_factor_(settings.slab_factor),
        most_on_axis_(
            settings.triclinic ? 0 : max(limits_.most.x, max(limits_.most.y, limits_.most.z))) {}

  TESSERA_HOST_DEVICE Vec3d vector(Vec3d periods) const {
    return inverse_cell_.transpose_times(periods) * Vec3d{1, 1, 1 / slab_factor_} * (2 * pi);
  }

  // Whether the sum includes a wave. It has one of each opposite pair. In an orthogonal box, waves
  // along an axis go on to the largest of the three limits.
  TESSERA_HOST_DEVICE bool has(Vec3i periods) const {
    const auto [x, y, z] = periods;
    if ((x != 0 ? x : (y != 0 ? y : z)) <= 0) return false;
    const bool on_axis = int{x != 0} + int{y != 0} + int{z != 0} == 1;
    const bool within = max(max(periods, -periods), limits_.most) == limits_.most ||
                        (on_axis && x + y + z <= most_on_axis_);
    return within && norm_sq(vector(periods.as<double>())) <= limits_.k_sq;
  }

  // No wave has more periods than this.
  TESSERA_HOST_DEVICE Vec3i extent() const {
    const Vec3i beyond[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3i extent = limits_.most;
    for (const Vec3i step : beyond) {
      while (has(extent * step + step)) extent += step;
    }
    return extent;
  }

 private:
  // Far more than any buffer holds. It ends the search in a box that has blown up.
  static constexpr int max_periods = 1 << 20;

  static TESSERA_HOST_DEVICE bool same(const Triangular& a, const Triangular& b) {
    return a.diagonal() == b.diagonal() && a.xy == b.xy && a.xz == b.xz && a.yz == b.yz;
  }

  // The fewest for which the estimate of Kolafa and Perram is within the accuracy.
  static TESSERA_HOST_DEVICE int periods_for(const EwaldSettings& settings, double length,
                                             int guess) {
    if (settings.fixed_periods) return guess;
    const auto too_few = [&](double periods) {
      return settings.error_scale * std::exp(-square(pi * periods / (settings.g_ewald * length))) >
             length * std::sqrt(periods);
    };
    while (guess > 1 && !too_few(guess - 1)) --guess;
    while (guess < max_periods && too_few(guess)) ++guess;
    return guess;
  }

  static TESSERA_HOST_DEVICE WaveLimits choose(const EwaldSettings& settings,
                                               const Triangular& cell) {
    const Vec3i guess = settings.upright_periods;
    const double height = cell.zz * settings.slab_factor;
    Vec3i most{periods_for(settings, cell.xx, guess.x), periods_for(settings, cell.yy, guess.y),
               periods_for(settings, height, guess.z)};
    const double k = 2 * pi * max(most.x / cell.xx, max(most.y / cell.yy, most.z / height));
    if (settings.triclinic && !settings.fixed_periods) {
      const Triangular leaning{
          cell.xx, cell.yy, cell.zz, std::fabs(cell.xy), std::fabs(cell.xz), std::fabs(cell.yz)};
      const Vec3d widened =
          leaning.transpose_times({most.x / cell.xx, most.y / cell.yy, most.z / cell.zz});
      // Without tilt these are whole numbers, and truncation must not lose one to round-off.
      const Vec3d limit{max_periods, max_periods, max_periods};
      most = max(min(widened * (1 + 1e-12), limit).as<int>(), Vec3i{1, 1, 1});
    }
    return {most, 1.00001 * k * k};
  }

  WaveLimits limits_;
  Triangular inverse_cell_;
  double slab_factor_;
  int most_on_axis_;
};

}  // namespace tessera
