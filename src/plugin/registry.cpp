#include "src/core/registry.h"

#include "comm.h"
#include "library.h"
#include "src/lammps/chunk_computes.h"
#include "src/lammps/version.h"
#include "src/run/fix_gpu.h"
#include "src/run/verlet_gpu.h"
#include "utils.h"

namespace tessera {
namespace {

template <class Base>
void remove_gpu_styles(LAMMPS_NS::LAMMPS& lmp) {
  for (const std::string& name : Styles<Base>::names(lmp)) {
    if (LAMMPS_NS::utils::strmatch(name, "/gpu$")) Styles<Base>::remove(lmp, name);
  }
}

// They depend on the stock fix GPU, which ours replaces.
void remove_stock_gpu_styles(LAMMPS_NS::LAMMPS* lmp) {
  remove_gpu_styles<LAMMPS_NS::Pair>(*lmp);
  remove_gpu_styles<LAMMPS_NS::KSpace>(*lmp);
  remove_gpu_styles<LAMMPS_NS::Fix>(*lmp);
  if (lmp->comm->me == 0)
    LAMMPS_NS::utils::logmesg(lmp, "Tessera replaces the styles of LAMMPS's own GPU package\n");
}

}  // namespace
}  // namespace tessera

// Called for each new LAMMPS instance, and again after each `clear`.
extern "C" __attribute__((visibility("default"))) void tessera_register_styles(void* lammps) {
  using namespace tessera;
  auto* lmp = static_cast<LAMMPS_NS::LAMMPS*>(lammps);
  if (lammps_config_has_package("GPU") != 0) remove_stock_gpu_styles(lmp);

  Registry registry(lmp);
  registry.fix<FixGPU>("GPU");
  registry.integrator<VerletGPU>("verlet/gpu");
  add_line_search_styles(registry);
  add_damped_styles(registry);
  add_bath_styles(registry);
  add_temperatures(registry);
  add_bonded_styles(registry);
  add_fix_styles(registry);
  add_kspace_styles(registry);
  add_rigid_styles(registry);
  add_pair_styles(registry);
  add_optional_pair_styles(registry);
  add_fitted_pair_styles(registry);
  add_stock_pair_names(lmp);
  add_lambda_styles(registry);
  add_solvent_styles(registry);
  add_pace_style(registry);
  add_sampling_styles(registry);
  add_chunk_atom(registry);
  add_chunk_computes(registry);
  show_plain_names_to_readers(*lmp);
  add_structure_computes(registry);
  add_group_group(registry);
  add_centroid_stress(registry);
  add_adapt_fixes(registry);
  if (lammps_config_has_package("FEP") != 0) add_fep_compute(registry);
  if (lammps_config_has_package("ASPHERE") != 0) {
    add_asphere_integrators(registry);
    add_asphere_pair_styles(registry);
  }
  if (lammps_config_has_package("DIPOLE") != 0) add_dipole_styles(registry);
  if (lammps_config_has_package("DPD-BASIC") != 0) {
    add_dpd_styles(registry);
    add_extended_dpd_styles(registry);
  }
  if (lammps_config_has_package("DPD-MESO") != 0) {
    add_meso_dpd_fixes(registry);
    add_meso_dpd_styles(registry);
  }
  if (lammps_config_has_package("SPH") != 0) {
    add_sph_fixes(registry);
    add_sph_styles(registry);
  }
  if (lammps_config_has_package("DRUDE") != 0) {
    add_drude_fixes(registry);
    add_drude_pair_styles(registry);
    add_drude_temperature(registry);
    add_tgnh_styles(registry);
  }
  if (lammps_config_has_package("EXTRA-FIX") != 0) {
    add_csld_style(registry);
    add_csvr_style(registry);
    add_gjf_style(registry);
  }
  if (lammps_config_has_package("QEQ") != 0) add_shielded_charges(registry);
  if (lammps_config_has_package("BROWNIAN") != 0) add_brownian_style(registry);
  if (lammps_config_has_package("INTERLAYER") != 0) add_interlayer_styles(registry);
  if (lammps_config_has_package("GRANULAR") != 0) {
    add_granular_pair_styles(registry);
    add_granular_walls(registry);
  }
  if (lammps_config_has_package("MANYBODY") != 0) {
    add_adp_style(registry);
    add_airebo_styles(registry);
    add_eam_styles(registry);
    add_three_body_styles(registry);
  }
  if (lammps_config_has_package("MEAM") != 0) add_meam_styles(registry);
  if (lammps_config_has_package("REAXFF") != 0) {
    add_reaxff_charges(registry);
    add_reaxff_pair(registry);
    add_reaxff_outputs(registry);
  }
  if (lammps_config_has_package("ML-IAP") != 0) add_mliap_style(registry);
  if (lammps_config_has_package("ML-SNAP") != 0) add_snap_style(registry);
  if (lammps_config_has_package("REPLICA") != 0) add_elastic_band(registry);
  if (lammps_config_has_package("SHOCK") != 0) add_shock_styles(registry);
}
