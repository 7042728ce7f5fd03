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
  std::copy(values.begin(), values.end(), system.atoms.staged<double>());
  system.atoms.copy_staged(system.stream, 0, system.atoms.count());
  system.atoms.put_in_store_order(system.stream, field);
  system.stream.synchronize();
}

std::vector<Vec3d> DeviceScene::download(AtomStore::Field field) {
  AtomStore& atoms = system.atoms;
  atoms.put_in_host_order(system.stream, field);
  atoms.copy_to_staging(system.stream, field, 0, atoms.count());
  system.stream.synchronize();
  std::vector<Vec3d> values(atoms.count());
  with_real(atoms.precision_of(field), [&](auto zero) {
    for (int atom = 0; atom < atoms.count(); ++atom) {
      values[atom] = atoms.staged<decltype(zero)>()[atom].template as<double>();
    }
  });
  return values;
}

void DeviceScene::evaluate(ForceTerm& term, Request request) {
  Offload offload(system, forces);
  offload.begin(true, 0, fail_on_warning);
  offload.add(term, request);
  offload.finish([&] {
    system.set_precision(Precision::full_double);
    update_terms();
  });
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
