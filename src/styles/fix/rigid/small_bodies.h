#pragma once

#include <map>
#include <type_traits>

#include "fix_rigid_nh_small.h"
#include "memory.h"
#include "src/styles/fix/rigid/rigid_gpu.h"

namespace tessera {

// Fix rigid/small and its forms: a body lives with one of its atoms.
template <class Cpu>
class SmallBodies : public RigidGPU<Cpu> {
 public:
  using RigidGPU<Cpu>::RigidGPU;

  void setup(int vflag) override {
    if (this->langflag != 0) reserve_bath_rows();
    RigidGPU<Cpu>::setup(vflag);
  }

  void before_migration(const std::vector<int>& leavers) override {
    RigidGPU<Cpu>::before_migration(leavers);
    std::vector<int> owners;
    for (const int leaver : leavers) {
      if (this->bodyown[leaver] >= 0) owners.push_back(leaver);
    }
    this->write_all(this->action().table().download_owned_by(owners),
                    static_cast<int>(owners.size()));
    has_ghosts_ = false;
  }

  void pre_neighbor() override {
    has_ghosts_ = true;
    Cpu::pre_neighbor();
  }

  // The CPU class stretches only the bodies that a rank owns, so that its results depend on where
  // the subdomains cut them.
  void deform(int to_box) override {
    const int owned = std::exchange(this->nlocal_body, this->nlocal_body + this->nghost_body);
    Cpu::deform(to_box);
    this->nlocal_body = owned;
  }

  // The CPU class leaves a stale virial on an arriving atom that is in no body.
  int unpack_exchange(int index, double* record) override {
    if (this->vflag_atom != 0) std::fill_n(this->vatom[index], 6, 0.0);
    return Cpu::unpack_exchange(index, record);
  }

  // Counting needs LAMMPS's ghosts, which a migration drops. The last count still holds then.
  LAMMPS_NS::bigint dof(int group_index) override {
    if (has_ghosts_) removed_freedoms_[group_index] = Cpu::dof(group_index);
    return removed_freedoms_[group_index];
  }

  double compute_scalar() override {
    if (!this->bodies_on_device()) return Cpu::compute_scalar();
    const LAMMPS_NS::Force& force = *this->force;
    if constexpr (nose_hoover) {
      // With no bodies, the CPU class sums just the baths. The bodies' terms follow its formula.
      constexpr double least_inertia = 1e-6;
      const int owned = std::exchange(this->nlocal_body, 0);
      const double coupled = Cpu::compute_scalar();
      this->nlocal_body = owned;
      const auto [translation, rotation] = this->action().measure_kinetic(least_inertia);
      return coupled + (translation + rotation / 2) * force.mvv2e;
    } else {
      const auto [translation, rotation] = this->action().measure_kinetic(0);
      const double freedoms = 6.0 * this->nbody - this->nlinear;
      return (translation + rotation) * force.mvv2e / (freedoms * force.boltz);
    }
  }

 protected:
  void recount_freedoms() {
    if constexpr (nose_hoover) {
      if (this->dynamic != 0 && this->tstat_flag != 0) this->compute_dof();
    }
  }

 private:
  static constexpr bool nose_hoover = std::is_base_of_v<LAMMPS_NS::FixRigidNHSmall, Cpu>;

  HostBody host_body(int owner) {
    auto& body = this->body[this->bodyown[owner]];
    return {body.xcm,
            body.vcm,
            body.quat,
            {body.ex_space, body.ey_space, body.ez_space},
            body.omega,
            body.angmom,
            body.fcm,
            body.torque,
            nose_hoover ? body.conjqm : nullptr,
            &body.image,
            body.inertia,
            body.mass};
  }

  // In the order of their owners, which LAMMPS has sorted in space.
  int stage_bodies(int first_owner) {
    std::vector<int> owners;
    for (int i = first_owner; i < this->atom->nlocal; ++i) {
      if (this->bodyown[i] >= 0) owners.push_back(i);
    }
    return this->stage_all(static_cast<int>(owners.size()), [&](const Box& box, int k) {
      return host_body(owners[k]).read(box, this->atom->tag[owners[k]], owners[k], 0);
    });
  }

  BodyTable::Source source() override {
    return {BodyTable::Sharing::by_owner,
            [this](int i) {
              return BodyTable::Membership{this->bodytag[i], vector_at(this->displace[i])};
            },
            [this](int first_owner) { return stage_bodies(first_owner); }};
  }

  void write(const Box& box, const RigidBody& body) override {
    host_body(body.owner).write(box, body);
    auto& record = this->body[this->bodyown[body.owner]];
    const Vec3d to_middle = body.pose.orientation.frame().to_lab(vector_at(record.xgc_body));
    store_vector(vector_at(record.xcm) + to_middle, record.xgc);
  }

  // The CPU class would read new rows in its set-up without clearing them.
  void reserve_bath_rows() {
    if (this->nlocal_body <= this->maxlang) return;
    this->maxlang = this->nlocal_body;
    this->memory->grow(this->langextra, this->maxlang, 6, "rigid/small:langextra");
    std::fill_n(this->langextra[0], 6 * this->maxlang, 0.0);
  }

  double* bath_row(const RigidBody& body) override {
    reserve_bath_rows();
    return this->langextra[this->bodyown[body.owner]];
  }

  bool has_ghosts_ = true;
  std::map<int, LAMMPS_NS::bigint> removed_freedoms_;
};

}  // namespace tessera
