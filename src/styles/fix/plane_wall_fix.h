#pragma once

#include "domain.h"
#include "fix_wall.h"
#include "lib/external/walls.h"
#include "src/lammps/version.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

// The base of the fixes whose walls lie across the axes. It reads their planes from the CPU class,
// which numbers the faces xlo, xhi, ylo, and so on.
template <class Cpu, class Operation>
class PlaneWallFix : public PerAtomFix<Cpu, Operation> {
 public:
  using PerAtomFix<Cpu, Operation>::PerAtomFix;

  bool sees_wrapping() const override {
    return std::any_of(this->wallwhich, this->wallwhich + this->nwall,
                       [&](int face) { return this->domain->periodicity[face / 2] != 0; });
  }
  void fetch_atom_state() override { place_wall_images(*this, this->domain); }

 protected:
  Argument position_argument(int wall, const char* variable) {
    if (variable == nullptr) return {};
    const Vec3d scales{this->xscale, this->yscale, this->zscale};
    return {variable, this->coord0 + wall, scales[this->wallwhich[wall] / 2]};
  }

  Operation operation_with_planes() const {
    Operation operation{};
    operation.count = this->nwall;
    for (int wall = 0; wall < this->nwall; ++wall) {
      const int face = this->wallwhich[wall];
      operation.planes[wall] = {face / 2, face % 2 == 0 ? 1 : -1, this->coord0[wall]};
    }
    return operation;
  }
};

// The base for the subclasses of FixWall, each of which supplies its potential().
template <class Cpu, class Potential>
class FlatWallFix : public PlaneWallFix<Cpu, FlatWalls<Potential>> {
  using Base = PlaneWallFix<Cpu, FlatWalls<Potential>>;

 public:
  using Base::Base;

  std::string obstacle() const override {
    return this->fldflag != 0 ? "fld yes" : Base::obstacle();
  }

 protected:
  virtual Potential potential(int wall) const = 0;

  std::vector<Argument> arguments() override {
    std::vector<Argument> all;
    for (int wall = 0; wall < this->nwall; ++wall) {
      all.push_back(this->position_argument(wall, this->xstr[wall]));
      all.push_back({this->estr[wall], this->epsilon + wall, 1, Sign::not_negative});
      all.push_back({this->sstr[wall], this->sigma + wall, 1, Sign::not_negative});
    }
    return all;
  }
  FlatWalls<Potential> operation() override {
    FlatWalls<Potential> walls = this->operation_with_planes();
    for (int wall = 0; wall < this->nwall; ++wall) walls.potentials[wall] = potential(wall);
    return walls;
  }
  RankTally tally() override { return {this->ewall, &this->eflag}; }
};

template <class Cpu, WallPotential::Form form>
struct FlatWallGPU final : FlatWallFix<Cpu, WallPotential> {
  using FlatWallFix<Cpu, WallPotential>::FlatWallFix;

  WallPotential potential(int wall) const override {
    const double steepness = form == WallPotential::Form::morse ? this->alpha[wall] : 0;
    return WallPotential{form, this->epsilon[wall], this->sigma[wall], steepness,
                         this->cutoff[wall]}
        .shifted();
  }
};

}  // namespace tessera
