#pragma once

#include <ostream>
#include <vector>

#include "lib/pair/pair_term.h"
#include "lib/step/force_pipeline.h"
#include "unittest/lib/all_pairs.h"

namespace tessera::test {

// A scene loaded into a System.
class DeviceScene {
 public:
  DeviceScene(const Scene& scene, Precision precision, const Communicator::Settings& ranks = {});

  // The same atoms, in another box or at other positions.
  void move_to(const Scene& scene);
  void upload(const FieldInfo& field, const std::vector<Vec3d>& values);
  std::vector<Vec3d> download(const FieldInfo& field);

  void use(ForceTerm& term) { forces.configure({&term}, {}, ranges); }
  // Rebuilds and regrows as needed.
  void evaluate(ForceTerm& term, Request request = {});
  // What the displacement check says of the present positions.
  InterruptCause check_lists();

  template <class T>
  std::vector<T> read(const T* values, std::size_t count) {
    std::vector<T> copy(count);
    system.stream.copy_and_wait(copy.data(), values, count * sizeof(T));
    return copy;
  }

  System system;
  ForcePipeline pipeline;
  ForceSet& forces;
  Ranges ranges;
  // Gives the terms their kernels after a change to double precision.
  std::function<void()> update_terms;
};

void fail_on_warning(const std::string& message);
void set_up_pair_term(PairTerm& term, System& system, const Scene& scene,
                      const TestPotential& potential);

enum class Layout { tiles, atoms };
std::ostream& operator<<(std::ostream& out, Layout layout);

// Gives these choices to every DeviceScene that is made while it lives.
class Forced {
 public:
  explicit Forced(const tuning::Choices& wanted) : earlier_(std::exchange(choices, wanted)) {}
  explicit Forced(Layout layout) : Forced(tuning::Choices{layout == Layout::tiles, {}, {}, {}}) {}
  ~Forced() { choices = earlier_; }
  Forced(const Forced&) = delete;
  Forced& operator=(const Forced&) = delete;

  static inline tuning::Choices choices;

 private:
  tuning::Choices earlier_;
};

inline const tuning::Choices without_filter{{}, false, {}, {}};

}  // namespace tessera::test
