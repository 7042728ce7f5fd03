#pragma once

#include <cstdint>
#include <vector>

#include "lib/rigid/body_nose_hoover.h"
#include "lib/rigid/body_table.h"

namespace tessera {

struct BodyLangevin {
  bool enabled;
  double start, stop;  // temperatures
  double drag;         // force over mass and velocity
  double noise_sq;     // squared width of the uniform force, over mass and temperature
  std::uint32_t seed;
  std::uint32_t stream;  // tells apart runs that cover the same steps
};

// Moves groups of atoms as rigid bodies.
class RigidBodies final : public StepAction {
 public:
  struct Settings {
    bool splits;      // which of FreeRotation's ways turns the bodies
    bool sums_early;  // in its turn among the fixes that change forces, rather than after them
    bool tallies_virial;
    bool has_atom_virials;  // whether any step may ask for them
    BodyLangevin langevin;
  };

  // Twice the kinetic energy, in the units of m v v.
  struct Kinetic {
    double translation;
    double rotation;
  };

  explicit RigidBodies(System& system);

  // Blocks. It may come between the halves of a step.
  void configure(const Settings& settings, const BodyNoseHooverState& state,
                 const BodyTable::Source& source);
  // The first half step of a later fix's barostat takes the last step's virials, but of the bodies
  // it takes the half that they have just made. These are the virials that such barostats hold, and
  // this rank's share of the bodies' last one. Blocks.
  void serve_barostats(std::vector<Tensor<double>*> held_virials, const Tensor<double>& last);
  BodyTable& table() { return table_; }
  const BodyNoseHooverState& reported() const { return nose_hoover_.reported(); }

  // Of all ranks, without the axes of less inertia than this. Blocks.
  Kinetic measure_kinetic(double least_inertia);
  // What the Langevin bath put on each body of the table in the last step. Blocks.
  std::vector<Wrench> download_bath_loads() const;

  // Each half of a step has a share of the virial, so atoms that are rearranged in between must
  // take the first along. These are in host order, and block.
  bool holds_first_atom_virials() const;
  std::vector<Tensor<double>> download_first_atom_virials() const;
  void upload_first_atom_virials(const std::vector<Tensor<double>>& virials);

  Request answerable(Request request) const override;
  bool needs_virial() const override { return nose_hoover_.settings().has_barostat(); }
  std::vector<Copy> reports() const override;
  void reserve() override;
  void rebuild(Stream& stream) override { table_.rebuild(stream); }

  void expect(Request request) override { outputs_ = {answerable(request), nullptr, nullptr}; }
  void initial_integrate(Stream& stream) override;
  void before_rebuild(Stream& stream) override { table_.wrap_centres(stream); }
  void compute(Stream& stream, const Outputs& outputs) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  void reserve_own();
  void update_held_virials(Stream& stream);

  Settings settings_{};
  Outputs outputs_{};  // of the step that is being queued
  BodyTable table_;
  BodyNoseHoover nose_hoover_;
  std::vector<Tensor<double>*> held_virials_;
  RankSums rank_sums_;
  Buffer<Accumulator> first_virial_, virial_change_, measured_;
  Buffer<Tensor<double>> first_atom_virials_;
  Buffer<Wrench> bath_loads_;
};

}  // namespace tessera
