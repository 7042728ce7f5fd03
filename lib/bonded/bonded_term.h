#pragma once

#include <vector>

#include "bonded/evaluator.h"
#include "force/force_term.h"

namespace tessera {

// r x f about the group's centroid, which is not symmetric. In LAMMPS's order.
struct CentroidVirial {
  Tensor<double> upper;
  Vec3d lower;  // yx, zx, zy
};

// All the bonds, angles or torsions of one style.
class BondedTerm : public ForceTerm {
 public:
  // `name` labels its stage and its buffers.
  BondedTerm(System& system, const char* name)
      : ForceTerm(system),
        name_(name),
        topology_(system, name, TopologyKind::forces),
        end_pairs_(system.device, name),
        centroid_virials_(system.device, "per-atom tallies") {}

  Topology& topology() { return topology_; }
  void set_end_pairs(int atom_types, const std::vector<EndPair<double>>& pairs) {
    atom_types_ = atom_types;
    end_pairs_.upload(system_.stream, pairs);
  }

  // Both block. The result is in host order.
  void reserve_centroid_virials() { centroid_virials_.reserve(system_.atoms.with_guests()); }
  std::vector<CentroidVirial> download_centroid_virials() const {
    return centroid_virials_.download(system_.stream, system_.atoms.count());
  }

  Track track() const override { return Track::bonded; }
  void reserve() override { topology_.reserve(); }
  void rebuild(Stream& stream) override { topology_.rebuild(stream); }

 protected:
  const char* name_;
  Topology topology_;
  int atom_types_ = 0;
  Buffer<EndPair<double>> end_pairs_;
  Buffer<CentroidVirial> centroid_virials_;
};

// Compiled for the evaluators listed in bonded_term.cu.
template <template <class> class Evaluator>
class BondedTermOf final : public BondedTerm {
 public:
  BondedTermOf(System& system, const char* name)
      : BondedTerm(system, name), coefficients_(system.device, name, Precision::full_double) {}

  // One for each type. Blocks if they changed.
  void set_coefficients(const std::vector<Evaluator<double>>& coefficients);
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  void launch_groups(Stream& stream, const Outputs& outputs);

  std::vector<Evaluator<double>> uploaded_;
  RealBuffer<Evaluator> coefficients_;
};

}  // namespace tessera
