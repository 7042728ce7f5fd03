#include "unittest/lib/device_scene.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "step/offload.h"

namespace tessera::test {

DeviceScene::DeviceScene(const Scene& scene, Precision precision)
    : system(0, precision), forces(system), ranges{scene.cutoff, scene.skin} {
  system.atoms.load(system.stream, scene.atoms, scene.specials);
  move_to(scene);
}

void DeviceScene::move_to(const Scene& scene) {
  system.atoms.box().upload(system.stream, scene.box);
  upload(AtomStore::Field::position, scene.positions);
}

void DeviceScene::upload(AtomStore::Field field, const std::vector<Vec3d>& values) {
  std::copy(values.begin(), values.end(), system.atoms.staging());
  system.atoms.upload(system.stream, field);
  system.stream.synchronize();
}

std::vector<Vec3d> DeviceScene::download(AtomStore::Field field) {
  system.atoms.download(system.stream, field);
  system.stream.synchronize();
  return {system.atoms.staging(), system.atoms.staging() + system.atoms.count()};
}

void DeviceScene::evaluate(ForceTerm& term, Request request) {
  Offload offload(system, forces);
  offload.begin(true, 0, fail_on_warning);
  offload.add(term, request);
  offload.finish();
}

HaltCause DeviceScene::check_lists() {
  forces.refresh(system.stream, true);
  system.publisher.publish(system.stream, status_reports(system));
  system.stream.synchronize();
  return review_status(system, 0, fail_on_warning);
}

void fail_on_warning(const std::string& message) {
  throw std::logic_error("unexpected warning: " + message);
}

void set_up_pair_term(PairTerm& term, System& system, const Scene& scene,
                      const TestPotential& potential) {
  term.set_kernels(make_pair_kernels(system, potential.parameters));
  term.set_special_weights(potential.weights);
  term.set_list_rules(scene.cutoff, scene.exclusions);
}

std::ostream& operator<<(std::ostream& out, Layout layout) {
  return out << (layout == Layout::tiles ? "Tiles" : "Atoms");
}

ForcedLayout::ForcedLayout(Layout layout) {
  setenv("TESSERA_LIST_LAYOUT", layout == Layout::tiles ? "tiles" : "atoms", 1);
}

ForcedLayout::~ForcedLayout() { unsetenv("TESSERA_LIST_LAYOUT"); }

}  // namespace tessera::test
