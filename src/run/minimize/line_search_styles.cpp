// The minimizers cg/gpu and sd/gpu.
#include <type_traits>

#include "min_cg.h"
#include "min_sd.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/registry.h"
#include "src/run/minimize/min_gpu.h"

namespace tessera {
namespace {

// Swaps LAMMPS's counts of atoms and ghosts with these for its lifetime.
class SwappedCounts {
 public:
  SwappedCounts(LAMMPS_NS::Atom& atom, std::array<int, 2>& counts) : atom_(atom), counts_(counts) {
    swap();
  }
  ~SwappedCounts() { swap(); }
  SwappedCounts(const SwappedCounts&) = delete;
  SwappedCounts& operator=(const SwappedCounts&) = delete;

 private:
  void swap() {
    std::swap(atom_.nlocal, counts_[0]);
    std::swap(atom_.nghost, counts_[1]);
  }

  LAMMPS_NS::Atom& atom_;
  std::array<int, 2>& counts_;
};

// Along one line, all atoms are one coordinate. So LAMMPS's own line searches run here, on a single
// atom whose direction has the true largest component, and whose force gives the true slope.
template <class Cpu>
class LineSearchGPU final : public MinGPU<Cpu, Descent::Method::line_search> {
  using Base = MinGPU<Cpu, Descent::Method::line_search>;

 public:
  using Base::Base;

 private:
  int iterate_on_device(int most) override {
    this->xvec = position_.data();
    this->x0 = start_.data();
    this->h = direction_.data();
    aim(0);
    for (int done = 0; done < most; ++done) {
      if (!this->start_iteration()) return Cpu::TIMEOUT;
      this->eprevious = this->ecurrent;
      const double force_sq_before = total(this->sums_.force_sq, this->fextra);
      if (const int failure = search_line()) return failure;
      if (this->neval >= this->update->max_eval) return Cpu::MAXEVAL;
      if (this->energy_has_converged()) return Cpu::ETOL;
      if (this->update->ftol > 0 && this->force_has_converged()) return Cpu::FTOL;
      const double beta = conjugate_share(force_sq_before);
      aim(beta);
      if (beta != 0 && total(this->sums_.force_along, this->hextra) <= 0) aim(0);
      this->resident().write_output();
    }
    return Cpu::MAXITER;
  }

  // A product with the force, over all ranks and the box.
  double total(double of_atoms, const double* of_box) const {
    double sum = this->ranks().sum(of_atoms);
    for (int k = 0; k < this->nextra_global; ++k) sum += this->fextra[k] * of_box[k];
    return sum;
  }

  // Polak and Ribiere's, with a restart after as many iterations as there are coordinates.
  double conjugate_share(double force_sq_before) const {
    if (!std::is_same_v<Cpu, LAMMPS_NS::MinCG> || (this->niter + 1) % this->ndoftotal == 0)
      return 0;
    const double gain = total(this->sums_.force_sq, this->fextra) -
                        total(this->sums_.force_on_last_line, this->gextra);
    return std::max(0.0, gain / force_sq_before);
  }

  void aim(double beta) {
    this->resident().descent().aim(beta);
    this->sums_ = this->resident().descent().sums();
    for (int k = 0; k < this->nextra_global; ++k) {
      this->gextra[k] = this->fextra[k];
      this->hextra[k] = this->fextra[k] + (beta != 0 ? beta * this->hextra[k] : 0);
    }
  }

  int search_line() {
    // Among atoms that lie on each other, LAMMPS's search only finds this out a thousand tries
    // later.
    if (this->ranks().any(!std::isfinite(this->sums_.force_along))) return Cpu::ZEROALPHA;
    // Never zero, so that the position always tells how far the search has gone.
    constexpr double least_direction = 0x1p-400;
    direction_ = {std::max(least_direction, this->sums_.largest_direction)};
    position_ = {};
    this->force_ = {this->sums_.force_along / direction_[0]};
    first_box_ = read_box(*this->lmp);
    // Fix box/relax then moves the box alone.
    const SwappedCounts no_atoms(*this->atom, hidden_counts_);
    return (this->*this->linemin)(this->ecurrent, this->alpha_final);
  }

  double energy_force(int resets) override {
    if (!this->on_device()) return Cpu::energy_force(resets);
    const SwappedCounts all_atoms(*this->atom, hidden_counts_);
    const Box box = read_box(*this->lmp);
    const double alpha = position_[0] == 0 ? 0 : position_[0] / direction_[0];
    this->resident().move(
        LinePoint{alpha, this->resident().dilated_group(), with_open_faces_of(box), box});
    const double energy = this->evaluate();
    this->force_ = {this->sums_.force_along / direction_[0]};
    return energy;
  }

  // The line's first box. Faces that have been shrink-wrapped since have not stretched the atoms.
  Box with_open_faces_of(const Box& box) const {
    Vec3d lo = first_box_.lo;
    Vec3d lengths = first_box_.cell.diagonal();
    for (int axis = 0; axis < 3; ++axis) {
      if (box.periodic[axis] != 0) continue;
      lo.set(axis, box.lo[axis]);
      lengths.set(axis, box.cell.diagonal()[axis]);
    }
    const Triangular& cell = first_box_.cell;
    return Box::make(lo, {lengths.x, lengths.y, lengths.z, cell.xy, cell.xz, cell.yz}, box.periodic,
                     box.dimension);
  }

  std::array<double, 3> position_{}, start_{}, direction_{};
  std::array<int, 2> hidden_counts_{};
  Box first_box_{};
};

}  // namespace

void add_line_search_styles(Registry& registry) {
  registry.minimizer<LineSearchGPU<LAMMPS_NS::MinCG>>("cg/gpu");
  registry.minimizer<LineSearchGPU<LAMMPS_NS::MinSD>>("sd/gpu");
}

}  // namespace tessera
