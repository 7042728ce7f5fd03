#pragma once

#include <vector>

#include "lib/bonded/coefficient_table.h"
#include "lib/bonded/evaluator.h"
#include "lib/bonded/topology.h"
#include "lib/force/force_term.h"

namespace tessera {

// r x f about the group's centroid, which is not symmetric. In LAMMPS's order.
struct CentroidVirial {
  Tensor<double> upper;
  Vec3d lower;  // yx, zx, zy
};

// The force term for all the bonds, angles or torsions of one style. It owns their topology and
// coefficients on the device. It is compiled for the evaluators listed in bonded_term.cu.
template <template <class> class Evaluator>
class BondedTerm final : public ForceTerm {
 public:
  using Row = RowOf<Evaluator<double>>;

  // `name` labels its timer and its buffers.
  BondedTerm(System& system, const char* name)
      : ForceTerm(system),
        name_(name),
        topology_(system, name, TopologyKind::forces),
        coefficients_(system.device, name),
        rows_(system.device, name),
        centroid_virials_(system.device, "per-atom tallies") {}

  Topology& topology() { return topology_; }
  // One evaluator for each type. Blocks if they have changed.
  void set_coefficients(const std::vector<Evaluator<double>>& coefficients);
  // Likewise. With 0 rows a type, all types share the rows.
  void set_rows(const std::vector<Row>& rows, int rows_per_type);

  // Both block. The result is in host order.
  void reserve_centroid_virials() { centroid_virials_.reserve(system_.atoms.with_remotes()); }
  std::vector<CentroidVirial> download_centroid_virials() const {
    return centroid_virials_.download(system_.stream, system_.atoms.count());
  }

  Track track() const override { return Track::bonded; }
  void reserve() override { topology_.reserve(); }
  void rebuild(Stream& stream) override { topology_.rebuild(stream); }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  void launch_groups(Stream& stream, const Outputs& outputs);

  const char* name_;
  Topology topology_;
  CoefficientTable coefficients_, rows_;
  int rows_per_type_ = 0;
  Buffer<CentroidVirial> centroid_virials_;
};

}  // namespace tessera
