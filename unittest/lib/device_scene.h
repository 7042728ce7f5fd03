#pragma once

#include <ostream>
#include <vector>

#include "pair/pair_term.h"
#include "step/force_set.h"
#include "unittest/lib/all_pairs.h"

namespace tessera::test {

// A scene loaded into a System.
class DeviceScene {
 public:
  DeviceScene(const Scene& scene, Precision precision);

  // The same atoms, in another box or at other positions.
  void move_to(const Scene& scene);
  void upload(AtomStore::Field field, const std::vector<Vec3d>& values);
  std::vector<Vec3d> download(AtomStore::Field field);

  void use(ForceTerm& term) { forces.configure({&term}, {}, ranges); }
  // Rebuilds and regrows as needed.
  void evaluate(ForceTerm& term, Request request = {});
  // What the displacement check says of the present positions.
  HaltCause check_lists();

  template <class T>
  std::vector<T> read(const T* values, std::size_t count) {
    std::vector<T> copy(count);
    system.stream.copy_and_wait(copy.data(), values, count * sizeof(T));
    return copy;
  }

  System system;
  ForceSet forces;
  Ranges ranges;
  // Gives the terms their kernels after a change to double precision.
  std::function<void()> update_terms;
};

void fail_on_warning(const std::string& message);
void set_up_pair_term(PairTerm& term, System& system, const Scene& scene,
                      const TestPotential& potential);

enum class Layout { tiles, atoms };
std::ostream& operator<<(std::ostream& out, Layout layout);

// Makes every PairTerm use one layout while it lives.
class ForcedLayout {
 public:
  explicit ForcedLayout(Layout layout);
  ~ForcedLayout();
  ForcedLayout(const ForcedLayout&) = delete;
  ForcedLayout& operator=(const ForcedLayout&) = delete;
};

}  // namespace tessera::test
