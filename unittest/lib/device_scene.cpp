#include "unittest/lib/device_scene.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "lib/step/offload.h"

namespace tessera::test {

DeviceScene::DeviceScene(const Scene& scene, Precision precision,
                         const Communicator::Settings& ranks)
    : system(0, precision, ranks),
      pipeline(system),
      forces(pipeline.forces()),
      ranges{scene.cutoff, scene.skin} {
  system.choices = Forced::choices;
  system.atoms.load(system.stream, scene.atoms, scene.specials);
  move_to(scene);
}

void DeviceScene::move_to(const Scene& scene) {
  system.atoms.box().upload(system.stream, scene.box);
  upload(field::position, scene.positions);
}

void DeviceScene::upload(const FieldInfo& field, const std::vector<Vec3d>& values) {
  std::copy(values.begin(), values.end(), system.atoms.staged<double>());
  system.stream.copy(system.atoms.scratch(), system.atoms.staged<double>(),
                     values.size() * sizeof(Vec3d));
  system.atoms.put_in_store_order(system.stream, field);
  system.stream.synchronize();
}

std::vector<Vec3d> DeviceScene::download(const FieldInfo& field) {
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
  const auto use_double = [&](std::int64_t /*step*/) {
    system.set_precision(Precision::full_double);
    update_terms();
  };
  Offload offload(pipeline);
  offload.begin(DistanceCheck::half_skin, 1, {fail_on_warning, use_double, 0});
  offload.add(term, request);
  offload.finish();
}

InterruptCause DeviceScene::check_lists() {
  forces.refresh(system.stream, SkinTest::on);
  system.host_copier.copy(system.stream, status_reports(system));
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

}  // namespace tessera::test
