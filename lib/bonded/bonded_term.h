#pragma once

#include <vector>

#include "lib/bonded/coefficient_table.h"
#include "lib/bonded/evaluator.h"
#include "lib/bonded/topology.h"
#include "lib/force/centroid_virials.h"
#include "lib/force/force_term.h"

namespace tessera {

struct MemberDipoles;

// The force term for all the bonds, angles or torsions of one style. It owns their topology and
// coefficients on the device. It is compiled for the evaluators listed in bonded_term.cu.
template <template <class> class Evaluator>
class BondedTerm final : public ForceTerm, public CentroidTallies {
 public:
  using Row = RowOf<Evaluator<double>>;

  // `name` labels its timer and its buffers.
  BondedTerm(System& system, const char* name)
      : ForceTerm(system),
        CentroidTallies(system),
        name_(name),
        topology_(system, name, TopologyKind::forces),
        coefficients_(system.device, name),
        rows_(system.device, name),
        remote_torques_(system.device, name) {}

  Topology& topology() { return topology_; }
  // One evaluator for each type. Blocks if they have changed.
  void set_coefficients(const std::vector<Evaluator<double>>& coefficients);
  // Likewise. With 0 rows a type, all types share the rows.
  void set_rows(const std::vector<Row>& rows, int rows_per_type);

  Track track() const override;
  void reserve() override;
  void rebuild(Stream& stream) override { topology_.rebuild(stream); }
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  void launch_groups(Stream& stream, const Outputs& outputs, CentroidVirial* centroid_virials,
                     const MemberDipoles& dipoles);

  const char* name_;
  Topology topology_;
  CoefficientTable coefficients_, rows_;
  int rows_per_type_ = 0;
  Buffer<Vec3d> remote_torques_;
};

}  // namespace tessera
