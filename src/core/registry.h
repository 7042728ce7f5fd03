#pragma once

#include <string>

#include "force.h"
#include "lammps.h"
#include "modify.h"
#include "src/lammps/version.h"
#include "update.h"

namespace tessera {

// Adds styles to one LAMMPS instance.
class Registry {
 public:
  explicit Registry(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  template <class Style>
  void pair(const std::string& name) {
    Styles<LAMMPS_NS::Pair>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void kspace(const std::string& name) {
    Styles<LAMMPS_NS::KSpace>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void bond(const std::string& name) {
    Styles<LAMMPS_NS::Bond>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void angle(const std::string& name) {
    Styles<LAMMPS_NS::Angle>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void dihedral(const std::string& name) {
    Styles<LAMMPS_NS::Dihedral>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void improper(const std::string& name) {
    Styles<LAMMPS_NS::Improper>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void compute(const std::string& name) {
    Styles<LAMMPS_NS::Compute>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void fix(const std::string& name) {
    Styles<LAMMPS_NS::Fix>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void integrator(const std::string& name) {
    Styles<LAMMPS_NS::Integrate>::set_class<Style>(*lmp_, name);
  }
  template <class Style>
  void minimizer(const std::string& name) {
    Styles<LAMMPS_NS::Min>::set_class<Style>(*lmp_, name);
  }

 private:
  LAMMPS_NS::LAMMPS* lmp_;
};

// Each of these is defined beside its styles. The plugin calls them for each LAMMPS instance.
void add_adapt_fixes(Registry& registry);
void add_adp_style(Registry& registry);
void add_airebo_styles(Registry& registry);
void add_asphere_integrators(Registry& registry);
void add_asphere_pair_styles(Registry& registry);
void add_atom_samplers(Registry& registry);
void add_bath_styles(Registry& registry);
void add_bonded_styles(Registry& registry);
void add_brownian_style(Registry& registry);
void add_centroid_stress(Registry& registry);
void add_chunk_atom(Registry& registry);
void add_chunk_computes(Registry& registry);
void add_colloid_wall(Registry& registry);
void add_csld_style(Registry& registry);
void add_csvr_style(Registry& registry);
void add_damped_styles(Registry& registry);
void add_dipole_styles(Registry& registry);
void add_dpd_styles(Registry& registry);
void add_drude_fixes(Registry& registry);
void add_drude_pair_styles(Registry& registry);
void add_drude_temperature(Registry& registry);
void add_dt_reset(Registry& registry);
void add_dynamic_group(Registry& registry);
void add_eam_styles(Registry& registry);
void add_elastic_band(Registry& registry);
void add_electron_stopping(Registry& registry);
void add_extended_dpd_styles(Registry& registry);
void add_external(Registry& registry);
void add_fep_compute(Registry& registry);
void add_fitted_pair_styles(Registry& registry);
void add_fix_styles(Registry& registry);
void add_force_fixes(Registry& registry);
void add_gjf_style(Registry& registry);
void add_granular_pair_styles(Registry& registry);
void add_granular_walls(Registry& registry);
void add_group_group(Registry& registry);
void add_heat_fixes(Registry& registry);
void add_indenter(Registry& registry);
void add_interlayer_styles(Registry& registry);
void add_kspace_styles(Registry& registry);
void add_lambda_styles(Registry& registry);
void add_line_search_styles(Registry& registry);
void add_meam_styles(Registry& registry);
void add_meso_dpd_fixes(Registry& registry);
void add_meso_dpd_styles(Registry& registry);
void add_mliap_style(Registry& registry);
void add_move(Registry& registry);
void add_optional_bonded_styles(Registry& registry);
void add_optional_pair_styles(Registry& registry);
void add_pace_style(Registry& registry);
void add_pair_styles(Registry& registry);
void add_reaxff_charges(Registry& registry);
void add_reaxff_outputs(Registry& registry);
void add_reaxff_pair(Registry& registry);
void add_restraint_fixes(Registry& registry);
void add_rigid_styles(Registry& registry);
void add_sampling_styles(Registry& registry);
void add_shielded_charges(Registry& registry);
void add_shock_styles(Registry& registry);
void add_snap_style(Registry& registry);
void add_solvent_styles(Registry& registry);
void add_sph_fixes(Registry& registry);
void add_sph_styles(Registry& registry);
void add_sphere_fixes(Registry& registry);
void add_steering_fixes(Registry& registry);
void add_structure_computes(Registry& registry);
void add_swap_fixes(Registry& registry);
void add_temperatures(Registry& registry);
void add_tgnh_styles(Registry& registry);
void add_three_body_styles(Registry& registry);
void add_wall_fixes(Registry& registry);
void add_stock_pair_names(LAMMPS_NS::LAMMPS* lmp);

}  // namespace tessera
