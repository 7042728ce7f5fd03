#pragma once

#include <cstdint>
#include <vector>

#include "lib/rigid/body_nose_hoover.h"
#include "lib/rigid/body_table.h"

namespace tessera {

// See FreeRotation.
enum class RotationScheme : bool { extrapolation, splitting };

struct BodyLangevin {
  bool enabled;
  double start, stop;  // temperatures
  double drag;         // force over mass and velocity
  double noise_sq;     // squared width of the uniform force, over mass and temperature
  std::uint32_t seed;
  std::uint32_t stream;  // tells apart runs that cover the same steps
};

// All forms of fix rigid and rigid/small: moves the bodies, and sets their atoms' positions and
// velocities. It owns the table of bodies and their thermostats, and tallies the constraints'
// virial.
class RigidBodies final : public StepAction {
 public:
  struct Settings {
    RotationScheme rotation;
    bool sums_early;  // sums the forces in post_force(), rather than after all fixes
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
  // On the CPU, a later fix's barostat starts a step with the last step's virials, except that the
  // bodies' is that of the half step they have just made. So each first half corrects the virials
  // that such barostats hold. `last` is this rank's share of the bodies' last virial. Blocks.
  void serve_barostats(std::vector<Tensor<double>*> held_virials, const Tensor<double>& last);
  BodyTable& table() { return table_; }
  const BodyNoseHooverState& reported() const { return nose_hoover_.reported(); }

  // Over all ranks, leaving out principal axes with less inertia than this. Blocks.
  Kinetic measure_kinetic(double least_inertia);
  // What the Langevin bath put on each body of the table in the last step. Blocks.
  std::vector<Wrench> download_bath_loads() const;

  // Each half of a step adds to the per-atom virial, so atoms that are rearranged in between must
  // take the first half's share along. The transfers are in host order, and block.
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
  void before_rebuild(Stream& stream) override { table_.wrap_centres(stream, nullptr); }
  void after_shrink_wrap(Stream& stream, const BoxMap* refit) override {
    table_.wrap_centres(stream, refit);
  }
  void compute(Stream& stream, const Outputs& outputs) override;
  void final_integrate(Stream& stream, Accumulators accumulators) override;

 private:
  void reserve_outputs();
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
