#include "error.h"
#include "lib/ellipsoid/parameters.h"
#include "pair_gayberne.h"
#include "pair_resquared.h"
#include "src/core/registry.h"
#include "src/lammps/version.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

// The base of gayberne and resquared, whose CPU classes give their coefficients the same names.
template <class Cpu>
class EllipsoidPair : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

  bool has_dear_pairs() const override { return true; }

  // The CPU styles crash on superellipsoids.
  void init_style() override {
    if (has_superellipsoids(*this->atom)) {
      this->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                       "Pair styles gayberne and resquared do not work with superellipsoids. Use "
                       "atom_style ellipsoid without that keyword");
    }
    PairOnDevice<Cpu>::init_style();
  }

 protected:
  EllipsoidParameters parameters() {
    const auto pair = [&](int i, int j) {
      return ParticlePair{this->epsilon[i][j], this->sigma[i][j], this->cut[i][j],
                          this->offset[i][j]};
    };
    EllipsoidParameters all{{}, this->template for_each_type_pair<ParticlePair>(pair)};
    for (int i = 1; i <= this->atom->ntypes; ++i) all.types.push_back(particle_type(i));
    return all;
  }

  bool mixes_ellipsoids_and_spheres() const {
    for (int i = 1; i <= this->atom->ntypes; ++i) {
      for (int j = 1; j <= this->atom->ntypes; ++j) {
        if (this->handles(i, j) && this->form[i][j] == Cpu::ELLIPSE_SPHERE) return true;
      }
    }
    return false;
  }

 private:
  // Under a hybrid, the CPU style knows nothing of a type that is in none of its pairs.
  ParticleType particle_type(int i) const {
    const auto vector = [](const double* v) { return Vec3d{v[0], v[1], v[2]}; };
    for (int j = 1; j <= this->atom->ntypes; ++j) {
      if (!this->handles(i, j)) continue;
      const int form = this->form[i][j];
      return {form == Cpu::ELLIPSE_ELLIPSE || form == Cpu::ELLIPSE_SPHERE, vector(this->shape1[i]),
              vector(this->well[i])};
    }
    return {};
  }
};

struct GayBernePair final : EllipsoidPair<LAMMPS_NS::PairGayBerne> {
  using EllipsoidPair::EllipsoidPair;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    if (mu != 1 && mixes_ellipsoids_and_spheres()) {
      note(
          "the gayberne torque beside a sphere is the derivative of the energy. The CPU's is so "
          "only if mu is 1, and differs here");
    }
    return make_gay_berne_kernels(system, parameters(), {gamma, upsilon, mu});
  }
};

struct ReSquaredPair final : EllipsoidPair<LAMMPS_NS::PairRESquared> {
  using EllipsoidPair::EllipsoidPair;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return make_re_squared_kernels(system, parameters());
  }
};

}  // namespace

void add_asphere_pair_styles(Registry& registry) {
  registry.pair<GayBernePair>("gayberne/gpu");
  registry.pair<ReSquaredPair>("resquared/gpu");
}

}  // namespace tessera
