#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "atom.h"
#include "compute.h"
#include "domain.h"
#include "fix_deform.h"
#include "lib/integrators/nose_hoover.h"
#include "lib/rigid/rigid_bodies.h"
#include "modify.h"
#include "random_mars.h"
#include "src/lammps/centroid_stress.h"
#include "src/lammps/lists.h"
#include "src/styles/fix/fix_on_device.h"
#include "src/styles/fix/rigid/host_body.h"

namespace tessera {

// The base of fix rigid and rigid/small. The CPU class sets the bodies up; this class sends them to
// the device, and writes them back for output, restart files and rebuilds on the host.
template <class Cpu>
class RigidGPU : public FixOnDevice<Cpu, RigidBodies> {
 public:
  RigidGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : FixOnDevice<Cpu, RigidBodies>(lmp, count, under_plain_name(arguments)) {}

  std::string obstacle() const override {
    const LAMMPS_NS::Atom& atom = *this->atom;
    // Tests the atom style, since the CPU class examines its own atoms only after this is asked.
    if (atom.ellipsoid_flag + atom.line_flag + atom.tri_flag + atom.mu_flag + atom.quat_flag > 0) {
      return "oriented particles";
    }
    if (this->id_gravity != nullptr) return "gravity";
    if (this->thermo_virial != 0 && centroid_stress_counts_fixes(*this->lmp))
      return "its centroid stress";
    for (const LAMMPS_NS::Fix* fix : all_fixes(this->modify)) {
      const auto* deform = dynamic_cast<const LAMMPS_NS::FixDeform*>(fix);
      if (deform != nullptr && deform->remapflag != LAMMPS_NS::Domain::X_REMAP) {
        return "a fix deform that does not remap x";
      }
    }
    return {};
  }

  // A bath pushes a body as a whole, so its virial depends on the image of the centre. Per-atom
  // virials always do.
  bool sees_wrapping() const override {
    return this->tstat_flag + this->pstat_flag + this->langflag != 0 || has_atom_virials();
  }

  void setup(int vflag) override {
    bodies_on_device_ = carries_virials_ = false;
    Cpu::setup(vflag);
  }

  StepAction& send_state() override {
    // Steps that come again, after reset_timestep, must not repeat their noise.
    if (this->update->ntimestep <= last_step_) ++stream_;
    BodyNoseHooverState state{};
    state.step = this->time_step();
    state.ramp = this->ramp();
    describe_baths(state);
    this->action().configure({rotation_scheme(), this->earlyflag != 0, this->thermo_virial != 0,
                              has_atom_virials(), langevin()},
                             state, source());
    this->action().serve_barostats(barostat_virials(), tensor_at(this->virial));
    upload_virials();
    return this->action();
  }

  void update_topology() override {
    this->action().table().follow(source());
    upload_virials();
  }

  void fetch_state() override {
    bodies_on_device_ = true;
    last_step_ = this->update->ntimestep;
  }

  void fetch_atom_state() override {
    const RigidBody* bodies = fetch_bodies();
    if (this->langflag == 0) return;
    // The next run starts from the bath's last push.
    const std::vector<Wrench> loads = this->action().download_bath_loads();
    for (std::size_t k = 0; k < loads.size(); ++k) {
      double* row = bath_row(bodies[k]);
      store_vector(loads[k].force, row);
      store_vector(loads[k].torque, row + 3);
    }
  }

  void before_host_rebuild() override {
    fetch_bodies();
    download_virials();
  }

  void before_migration(const std::vector<int>& /*leavers*/) override { download_virials(); }

 protected:
  virtual BodyTable::Source source() = 0;
  virtual void write(const Box& box, const RigidBody& body) = 0;
  virtual double* bath_row(const RigidBody& body) = 0;
  virtual RotationScheme rotation_scheme() const { return RotationScheme::extrapolation; }
  virtual void describe_baths(BodyNoseHooverState& /*state*/) {}

  bool has_atom_virials() const {
    const auto computes = all_computes(this->modify);
    return std::any_of(computes.begin(), computes.end(), [](const LAMMPS_NS::Compute* compute) {
      return compute->pressatomflag != 0;
    });
  }

  // Whether the CPU class's bodies are out of date.
  bool bodies_on_device() const { return bodies_on_device_; }

  void write_all(const RigidBody* bodies, int count) {
    const Box& box = this->action().table().box();
    this->threads().for_each_piece(count, [&](int begin, int end) {
      for (int k = begin; k < end; ++k) write(box, bodies[k]);
    });
  }

  // Stages read(box, k) for each k below the count, which it returns.
  template <class Read>
  int stage_all(int count, Read read) {
    BodyTable& table = this->action().table();
    RigidBody* bodies = table.staging(count);
    this->threads().for_each_piece(count, [&](int begin, int end) {
      for (int k = begin; k < end; ++k) bodies[k] = read(table.box(), k);
    });
    return count;
  }

  const RigidBody* fetch_bodies() {
    BodyTable& table = this->action().table();
    const RigidBody* bodies = table.download();
    write_all(bodies, table.view().count);
    bodies_on_device_ = false;
    return bodies;
  }

 private:
  // LAMMPS allows a fix that changes the box only after all rigid ones.
  std::vector<Tensor<double>*> barostat_virials() const {
    std::vector<Tensor<double>*> virials;
    for (LAMMPS_NS::Fix* fix : all_fixes(this->modify)) {
      DeviceFix* device_fix = device_form(fix);
      if (device_fix == nullptr || fix->box_change == 0) continue;
      if (const auto* barostat = dynamic_cast<const NoseHoover*>(&device_fix->term())) {
        virials.push_back(barostat->held_virial());
      }
    }
    return virials;
  }

  BodyLangevin langevin() {
    if (this->langflag == 0) return {};
    // The CPU class keeps its generator, but not the seed.
    if (seed_ == 0) {
      seed_ = 1 + static_cast<std::uint32_t>(this->random->uniform() * 0x1p31);
      MPI_Bcast(&seed_, 1, MPI_UINT32_T, 0, this->world);
    }
    const LAMMPS_NS::Force& force = *this->force;
    const double drag = 1 / (this->t_period * force.ftm2v);
    const double noise_sq =
        24 * force.boltz * drag / (this->update->dt * force.mvv2e * force.ftm2v);
    return {/*enabled=*/true, this->t_start, this->t_stop, drag,
            noise_sq,         seed_,         stream_};
  }

  // The CPU class carries its per-atom virials wherever LAMMPS moves the atoms.
  void download_virials() {
    carries_virials_ = this->action().holds_first_atom_virials();
    if (!carries_virials_) return;
    this->v_setup(LAMMPS_NS::VIRIAL_ATOM);
    const std::vector<Tensor<double>> virials = this->action().download_first_atom_virials();
    for (int i = 0; i < this->atom->nlocal; ++i) add_virial(virials[i], this->vatom[i]);
  }

  void upload_virials() {
    if (!std::exchange(carries_virials_, false)) return;
    std::vector<Tensor<double>> virials(this->atom->nlocal);
    for (int i = 0; i < this->atom->nlocal; ++i) virials[i] = tensor_at(this->vatom[i]);
    this->action().upload_first_atom_virials(virials);
  }

  bool bodies_on_device_ = false;
  bool carries_virials_ = false;
  std::uint32_t seed_ = 0;
  std::uint32_t stream_ = 0;
  LAMMPS_NS::bigint last_step_ = -1;
};

}  // namespace tessera
