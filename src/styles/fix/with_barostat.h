#pragma once

#include <algorithm>

#include "lib/runtime/vector_at.h"
#include "src/lammps/enums.h"
#include "src/lammps/pressure.h"
#include "src/styles/fix/fix_on_device.h"
#include "src/styles/fix/state_copy.h"

namespace tessera {

// The base of the /gpu fixes whose CPU class has the barostat of fix npt, under the same names.
template <class Cpu, class Action>
class WithBarostat : public FixOnDevice<Cpu, Action> {
 public:
  using FixOnDevice<Cpu, Action>::FixOnDevice;

 protected:
  void describe_barostat(NoseHooverState& state, double drag_factor) const {
    state.gauge = read_gauge(*this->force, this->pstyle, this->pcouple);
    state.virial =
        held_virial(static_cast<const LAMMPS_NS::ComputePressure&>(*this->pressure), this->world);
    Barostat& barostat = state.barostat;
    barostat.enabled = true;
    barostat.tilts = this->pstyle == lammps_enum::triclinic;
    barostat.deviatoric = this->deviatoric_flag != 0;
    barostat.mtk = this->mtk_flag != 0;
    barostat.flips = this->pre_exchange_flag != 0;
    std::copy_n(this->p_flag, 6, barostat.controls);
    barostat.tilt_follows[0] = this->scaleyz != 0;
    barostat.tilt_follows[1] = this->scalexz != 0;
    barostat.tilt_follows[2] = this->scalexy != 0;
    barostat.reference_interval = this->nreset_h0;
    barostat.fixed_point = vector_at(this->fixedpoint);
    std::copy_n(this->p_start, 6, barostat.start);
    std::copy_n(this->p_stop, 6, barostat.stop);
    std::copy_n(this->omega_mass, 6, barostat.mass);
    barostat.drag_factor = drag_factor;
    barostat.chain.length = this->mpchain;
    barostat.chain.substeps = this->nc_pchain;
    barostat.chain.drag_factor = drag_factor;
  }

  // Pairs each value that a step changes with its place on the device, for a copy either way.
  void exchange_barostat(Barostat& barostat, StateCopy copy) {
    copy.chain(barostat.chain, this->etap, this->etap_dot, this->etap_dotdot, this->etap_mass);
    copy(this->p_target, barostat.target, 6);
    copy(this->p_current, barostat.current, 6);
    copy(&this->p_hydro, &barostat.hydrostatic, 1);
    copy(this->omega, barostat.strain, 6);
    copy(this->omega_dot, barostat.strain_rate, 6);
    copy(&this->vol0, &barostat.reference_volume, 1);
    copy(this->sigma, barostat.reference_stress, 6);
    Triangular& inverse = barostat.inverse_reference;
    double* host = this->h0_inv;
    for (double* element :
         {&inverse.xx, &inverse.yy, &inverse.zz, &inverse.yz, &inverse.xz, &inverse.xy}) {
      copy(host++, element, 1);
    }
  }
};

}  // namespace tessera
