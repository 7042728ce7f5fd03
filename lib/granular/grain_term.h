#pragma once

#include <array>
#include <vector>

#include "lib/force/force_term.h"
#include "lib/granular/contact_memory.h"

namespace tessera {

// The force term of the granular pair styles. It owns their list and its contacts' history.
class GrainTerm final : public ForceTerm {
 public:
  // What a set-up or a step does to the history.
  enum class History { is_read, is_limited, advances };

  struct Settings {
    double dt;
    History history;
    int frozen_group;
    std::array<double, 4> special_weights;
    // Under `fix deform remap v` the periodic images move with the box, at the rate that the host
    // has or, in a resident step, at that on the device.
    bool images_slide;
    Triangular host_rate;
    const Triangular* device_rate;
  };

  explicit GrainTerm(System& system);

  // One model for all, or one for each of types x types. Blocks, and a rebuild must follow.
  void set_models(const std::vector<ContactModel<double>>& models, int types);
  // Returns whether they have changed, in which case a rebuild must follow.
  bool set_exclusions(const ExclusionRules& rules);
  // Kernels copy the settings when they are launched.
  void configure(const Settings& settings) { settings_ = settings; }
  ContactMemory& memory() { return memory_; }

  Shell shell() const override { return Shell::full; }
  bool needs_velocities() const override { return true; }
  void reserve() override;
  void rebuild(Stream& stream) override;
  void compute(Stream& stream, const Outputs& outputs) override;

 private:
  template <class Real>
  void compute_in(Stream& stream, const Outputs& outputs);

  Settings settings_{};
  ContactModel<double> first_model_{};
  int table_types_ = 0;  // 0 if that model serves all
  double adhesion_ = 0;
  Buffer<ContactModel<float>> float_models_;
  Buffer<ContactModel<double>> double_models_;
  Exclusions exclusions_;
  ContactList list_;
  ContactMemory memory_;
  // Of the slots, and then of the remote atoms.
  Buffer<Vec4<double>> spheres_;
  RealBuffer<Vec4> motions_, rotations_;
};

}  // namespace tessera
