#pragma once

#include <type_traits>

#include "fix_rigid_nh.h"
#include "src/styles/fix/rigid/rigid_gpu.h"

namespace tessera {

// Fix rigid and its forms: every rank has every body.
template <class Cpu>
class LargeBodies : public RigidGPU<Cpu> {
 public:
  using RigidGPU<Cpu>::RigidGPU;

  double compute_scalar() override {
    if (this->bodies_on_device()) this->fetch_bodies();
    return Cpu::compute_scalar();
  }

  double compute_array(int row, int column) override {
    if (this->bodies_on_device()) this->fetch_bodies();
    return Cpu::compute_array(row, column);
  }

 protected:
  // The degrees of freedom never change.
  void recount_freedoms() {}

 private:
  HostBody host_body(int k) {
    double* conjugate_momentum = nullptr;
    if constexpr (std::is_base_of_v<LAMMPS_NS::FixRigidNH, Cpu>)
      conjugate_momentum = this->conjqm[k];
    return {this->xcm[k],       this->vcm[k],
            this->quat[k],      {this->ex_space[k], this->ey_space[k], this->ez_space[k]},
            this->omega[k],     this->angmom[k],
            this->fcm[k],       this->torque[k],
            conjugate_momentum, this->imagebody + k,
            this->inertia[k],   this->masstotal[k]};
  }

  int stage_bodies() {
    return this->stage_all(this->nbody, [this](const Box& box, int k) {
      unsigned ignored = 0;
      for (int axis = 0; axis < 3; ++axis) {
        if (this->fflag[k][axis] == 0) ignored |= 1U << axis;
        if (this->tflag[k][axis] == 0) ignored |= 8U << axis;
      }
      return host_body(k).read(box, k + 1, 0, ignored);
    });
  }

  BodyTable::Source source() override {
    return {BodyTable::Sharing::replicated,
            [this](int i) {
              return BodyTable::Membership{this->body[i] + 1, vector_at(this->displace[i])};
            },
            [this](int /*first_owner*/) { return stage_bodies(); }};
  }

  void write(const Box& box, const RigidBody& body) override {
    host_body(body.key - 1).write(box, body);
  }
  double* bath_row(const RigidBody& body) override { return this->langextra[body.key - 1]; }
};

}  // namespace tessera
