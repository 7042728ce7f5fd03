#pragma once

#include <optional>

#include "lib/actions/step_action.h"
#include "lib/bonded/topology.h"
#include "lib/force/centroid_virials.h"

namespace tessera {

// The first member is bonded to the others. The values are LAMMPS's.
enum class ClusterShape : int { triangle = 1, one_bond = 2, two_bonds = 3, three_bonds = 4 };

constexpr int members_of(ClusterShape shape) {
  return shape == ClusterShape::triangle ? 3 : static_cast<int>(shape);
}

struct ClusterType {
  ClusterShape shape;
  double length[3];  // from the first member to the others; a triangle's third joins those two
};

// Fix shake: adds the forces that keep the constrained lengths after the next step. It owns the
// device's list of clusters, which ShakeGPU reads from the CPU class.
class Shake : public StepAction, public CentroidTallies {
 public:
  struct Settings {
    TimeStep step;
    double tolerance;
    int max_iterations;
    bool tallies_virial;
    // In a minimization, springs this stiff stand in for the constraints.
    std::optional<double> stiffness = {};
  };

  explicit Shake(System& system)
      : StepAction(system),
        CentroidTallies(system),
        clusters_(system, "SHAKE", TopologyKind::constraints),
        types_(system.device, "SHAKE") {}

  void configure(const Settings& settings) { settings_ = settings; }
  // Whether a cluster must be listed for each of its members, or for the first alone.
  bool clusters_may_split() const { return system_.ranks.several(); }
  // `read` may add to `types`. Blocks if there is anything to read.
  void update_clusters(const Topology::Reader& read, const std::vector<ClusterType>& types);

  Request answerable(Request request) const override {
    Request answered = settings_.tallies_virial ? request.virials_only() : Request{};
    answered.energy = request.energy && settings_.stiffness;
    answered.atom_energy = request.atom_energy && settings_.stiffness;
    answered.centroid_virial = request.centroid_virial && settings_.tallies_virial;
    return answered;
  }
  bool acts_only_after_forces() const override { return true; }
  void reserve() override {
    clusters_.reserve();
    reserve_centroid_virials();
  }
  void rebuild(Stream& stream) override { clusters_.rebuild(stream); }
  void compute(Stream& stream, const Outputs& outputs) override;

 protected:
  // `force_to_distance` is how far a unit force moves a unit mass in the next drift.
  void constrain_positions(Stream& stream, const Outputs& outputs, double force_to_distance);

  void restrain(Stream& stream, const Outputs& outputs);

  Settings settings_{};
  Topology clusters_;
  Buffer<ClusterType> types_;
};

}  // namespace tessera
