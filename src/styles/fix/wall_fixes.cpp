#include "fix_wall_harmonic.h"
#include "fix_wall_lj1043.h"
#include "fix_wall_lj126.h"
#include "fix_wall_lj93.h"
#include "fix_wall_morse.h"
#include "fix_wall_reflect.h"
#include "fix_wall_region.h"
#include "fix_wall_table.h"
#include "src/core/registry.h"
#include "src/lammps/enums.h"
#include "src/lammps/regions.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/plane_wall_fix.h"
#ifdef TESSERA_LAMMPS_HAS_OUTSIDE_WALL
#include "fix_wall_harmonic_outside.h"
#endif

namespace tessera {

namespace {

using Form = WallPotential::Form;

struct WallReflectGPU final : PlaneWallFix<LAMMPS_NS::FixWallReflect, Mirrors> {
  using PlaneWallFix::PlaneWallFix;

  std::vector<Argument> arguments() override {
    std::vector<Argument> positions(nwall);
    for (int wall = 0; wall < nwall; ++wall) {
      if (wallstyle[wall] == VARIABLE) positions[wall] = position_argument(wall, varstr[wall]);
    }
    return positions;
  }
  Mirrors operation() override { return operation_with_planes(); }
};

struct WallTableGPU final : FlatWallFix<LAMMPS_NS::FixWallTable, TabulatedWall> {
  using FlatWallFix::FlatWallFix;

  TabulatedWall potential(int wall) const override {
    return {tables[wall].lo, tables[wall].invdelta, cutoff[wall],
            offset[wall],    wall * tablength,      tablength - 1};
  }
  std::vector<double> table() const override {
    std::vector<double> knots;
    for (int wall = 0; wall < nwall; ++wall) {
      const Table& from = tables[wall];
      const double bend = tabstyle == lammps_enum::linear ? 0 : from.deltasq6;
      for (int k = 0; k < tablength; ++k) {
        knots.insert(knots.end(), {from.f[k], from.e[k], from.f2[k] * bend, from.e2[k] * bend});
      }
    }
    return knots;
  }
};

struct WallRegionGPU final : PerAtomFix<LAMMPS_NS::FixWallRegion, RegionWall> {
  using PerAtomFix::PerAtomFix;

  std::string obstacle() const override {
    if (style == lammps_enum::colloid) return "colloid";
    return first_obstacle({PerAtomFix::obstacle(), surface_obstacle(*region)});
  }
  const LAMMPS_NS::Region* confined_to() const override { return region; }
  RegionWall operation() override {
    const std::map<int, Form> forms{{lammps_enum::lj93, Form::lj93},
                                    {lammps_enum::lj126, Form::lj126},
                                    {lammps_enum::lj1043, Form::lj1043},
                                    {lammps_enum::harmonic, Form::harmonic},
                                    {lammps_enum::morse, Form::morse}};
    const Form form = forms.at(style);
    return {WallPotential{form, epsilon, sigma, form == Form::morse ? alpha : 0, cutoff}.shifted()};
  }
  RankTally tally() override { return {ewall, &eflag}; }
};

}  // namespace

void add_wall_fixes(Registry& registry) {
  using namespace LAMMPS_NS;
  registry.fix<FlatWallGPU<FixWallHarmonic, Form::harmonic>>("wall/harmonic/gpu");
  registry.fix<FlatWallGPU<FixWallLJ1043, Form::lj1043>>("wall/lj1043/gpu");
  registry.fix<FlatWallGPU<FixWallLJ126, Form::lj126>>("wall/lj126/gpu");
  registry.fix<FlatWallGPU<FixWallLJ93, Form::lj93>>("wall/lj93/gpu");
  registry.fix<FlatWallGPU<FixWallMorse, Form::morse>>("wall/morse/gpu");
#ifdef TESSERA_LAMMPS_HAS_OUTSIDE_WALL
  registry.fix<FlatWallGPU<FixWallHarmonicOutside, Form::harmonic_behind>>(
      "wall/harmonic/outside/gpu");
#endif
  registry.fix<WallReflectGPU>("wall/reflect/gpu");
  registry.fix<WallRegionGPU>("wall/region/gpu");
  registry.fix<WallTableGPU>("wall/table/gpu");
}

}  // namespace tessera
