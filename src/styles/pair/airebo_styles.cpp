#include <algorithm>

#include "lib/manybody/airebo.h"
#include "pair_airebo_morse.h"
#include "pair_rebo.h"
#include "src/core/context.h"
#include "src/core/registry.h"
#include "src/styles/pair/cpu_reasons.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

using Spline = CoordinationSpline;

// An empty range is a step.
Fade<double> fade(double start, double end) {
  return {start, end > start ? 1 / (end - start) : 1e30};
}

// With fewer than four pieces, the last is repeated.
AngleSpline angle_spline(const double* knots, const double (*pieces)[6], int count) {
  AngleSpline spline{{knots[0], {knots[1], knots[2], knots[3]}, knots[count]}, {}};
  for (int piece = 0; piece < 4; ++piece)
    std::copy_n(pieces[min(piece, count - 1)], 6, spline.pieces[piece].coefficients);
  return spline;
}

// `knot` gives the gradient and the value at three whole numbers.
template <class Knot>
Spline coordination_spline(const double (*domain)[2], int axes, Knot knot) {
  const Vec3d last{Spline::counts - 1, Spline::counts - 1, Spline::conjugations - 1};
  Spline spline{};
  for (int axis = 0; axis < axes; ++axis) {
    spline.lowest.xyz.set(axis, clamp(domain[axis][0], 0.0, last[axis]));
    spline.highest.xyz.set(axis, clamp(domain[axis][1], 0.0, last[axis]));
  }
  for (int i = 0; i < Spline::counts; ++i) {
    for (int j = 0; j < Spline::counts; ++j) {
      for (int k = 0; k < Spline::conjugations; ++k) spline.knots[i][j][k] = knot(i, j, k);
    }
  }
  return spline;
}

// The CPU's patches of these have no slopes at the knots.
Spline correction_spline(const double (*domain)[2], const double (*values)[5]) {
  return coordination_spline(domain, 2, [&](int i, int j, int) {
    return Vec4<double>{{}, values[i][j]};
  });
}

template <class Knots>
Spline bond_spline(const double (*domain)[2], const Knots& values, const Knots& by_x,
                   const Knots& by_y, const Knots& by_z) {
  return coordination_spline(domain, 3, [&](int i, int j, int k) {
    return Vec4<double>{{by_x[i][j][k], by_y[i][j][k], by_z[i][j][k]}, values[i][j][k]};
  });
}

// Pair styles rebo, airebo and airebo/morse.
template <class Cpu>
class AireboPair final : public PairOnDevice<Cpu> {
 public:
  using Base = PairOnDevice<Cpu>;
  using Base::Base;

  // The CPU's cutoff is how far the ghosts must reach. Only the dispersion needs a list.
  double init_one(int i, int j) override {
    ghost_reach_ = Cpu::init_one(i, j);  // NOLINT(bugprone-parent-virtual-call)
    double listed = this->rcmax[0][0];
    for (int a = 0; a < 2 && this->ljflag != 0; ++a) {
      for (int b = a; b < 2; ++b) listed = max(listed, cutoff_in_sigmas() * this->sigma[a][b]);
    }
    this->note_type_pair(i, j, listed);
    return ghost_reach_;
  }

  double list_cutoff() const override { return max(ghost_reach_, Base::list_cutoff()); }

  // Compute pair gives the energies of the three terms as its vector.
  void add_sums(Request request, const Sums<double>& sums) override {
    Base::add_sums(request, sums);
    if (!request.energy || !parts_ || !has_compute_pair()) return;
    Sums<double> parts{};
    if (this->atom->natoms > 0)
      parts = parts_->download(this->context().system.stream, 1)[0].total();
    const double rest = sums.energy / this->term().scale() - parts.energy - parts.coulomb_energy;
    this->pvector[0] = parts.energy;
    this->pvector[1] = this->ljflag != 0 ? rest : 0;
    this->pvector[2] = parts.coulomb_energy;
  }

 private:
  bool has_compute_pair() const { return !this->modify->get_compute_by_style("^pair$").empty(); }

  std::string own_cpu_reason() const override {
    if (this->allocated == 0) return {};
    // The kernels count on the fade to keep the dispersion finite.
    for (int a = 0; a < 2 && this->ljflag != 0; ++a) {
      for (int b = a; b < 2; ++b) {
        if (!(this->rcLJmin[a][b] > 0.01 * this->sigma[a][b])) return "an rcLJmin near zero";
      }
    }
    return find_unlisted_special_pairs(*this->lmp, this->map);
  }

  double cutoff_in_sigmas() const { return min(this->cutlj, this->sigcut); }

  ReboPair rebo_pair(int a, int b) const {
    const double* heights = this->BIJc[a][b];
    const double* rates = this->Beta[a][b];
    return {fade(this->rcmin[a][b], this->rcmax[a][b]),
            fade(this->rcmin[a][b], this->rcmaxp[a][b]),
            this->Q[a][b],
            this->A[a][b],
            this->alpha[a][b],
            {heights[0], heights[1], heights[2]},
            {rates[0], rates[1], rates[2]},
            this->rho[a][b],
            this->epsilonT[a][b],
            this->rcmax[a][b]};
  }

  DispersionPair<double> dispersion_pair(int a, int b) const {
    const bool morse = this->morseflag != 0;
    const double sigma = this->sigma[a][b];
    const double near_start = this->rcLJmin[a][b] / sigma;
    return {morse ? this->epsilonM[a][b] : this->epsilon[a][b],
            1 / sigma,
            1 / square(sigma),
            square(0.999 * near_start),
            morse ? this->alphaM[a][b] * sigma : 0,
            morse ? this->reqM[a][b] / sigma : 0,
            fade(near_start, this->rcLJmax[a][b] / sigma),
            fade(this->bLJmin[a][b], this->bLJmax[a][b]),
            this->rcmin[a][b],
            this->rcLJmax[a][b]};
  }

  void fill(AireboTables& tables) const {
    for (int a = 0; a < 2; ++a) {
      for (int b = 0; b < 2; ++b) {
        tables.rebo[a][b] = rebo_pair(a, b);
        tables.dispersion[a][b] = dispersion_pair(a, b);
      }
    }
    tables.cutoff = {fade(min(this->sigmin, this->sigcut), this->sigcut),
                     square(cutoff_in_sigmas()), 0};
    tables.conjugated = fade(this->Nmin, this->Nmax);
    tables.few_neighbors = fade(this->NCmin, this->NCmax);
    tables.straight = fade(this->thmin, this->thmax);
    tables.angles[0] = angle_spline(this->gCdom, this->gC1, 4);
    tables.angles[1] = angle_spline(this->gCdom, this->gC2, 4);
    tables.angles[2] = angle_spline(this->gHdom, this->gH, 3);
    tables.corrections[0] = correction_spline(this->pCCdom, this->PCCf);
    tables.corrections[1] = correction_spline(this->pCHdom, this->PCHf);
    tables.radicals[0] =
        bond_spline(this->piCCdom, this->piCCf, this->piCCdfdx, this->piCCdfdy, this->piCCdfdz);
    tables.radicals[1] =
        bond_spline(this->piCHdom, this->piCHf, this->piCHdfdx, this->piCHdfdy, this->piCHdfdz);
    tables.radicals[2] =
        bond_spline(this->piHHdom, this->piHHf, this->piHHdfdx, this->piHHdfdy, this->piHHdfdz);
    tables.rotation = bond_spline(this->Tijdom, this->Tf, this->Tdfdx, this->Tdfdy, this->Tdfdz);
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    AireboParameters all{{}, this->ljflag != 0, this->torflag != 0, {}};
    fill(all.tables);
    // A NULL type has no neighbours, so any element will do.
    for (int type = 1; type <= this->atom->ntypes; ++type)
      all.element_of_type.push_back(max(this->map[type], 0));
    if (!parts_) parts_.emplace(system.device, "tallies", 1);
    return make_airebo_kernels(system, all, this->term().exclusions(), parts_->data());
  }

  double ghost_reach_ = 0;
  std::optional<Buffer<Accumulator>> parts_;
};

}  // namespace

void add_airebo_styles(Registry& registry) {
  registry.pair<AireboPair<LAMMPS_NS::PairAIREBO>>("airebo/gpu");
  registry.pair<AireboPair<LAMMPS_NS::PairAIREBOMorse>>("airebo/morse/gpu");
  registry.pair<AireboPair<LAMMPS_NS::PairREBO>>("rebo/gpu");
}

}  // namespace tessera
