#pragma once

#include <string>

#include "force.h"
#include "lammps.h"
#include "modify.h"
#include "update.h"

namespace tessera {

// Adds styles to one LAMMPS instance.
class Registry {
 public:
  explicit Registry(LAMMPS_NS::LAMMPS* lmp) : lmp_(lmp) {}

  template <class Style>
  void pair(const std::string& name) {
    add<Style>(*lmp_->force->pair_map, name);
  }
  template <class Style>
  void kspace(const std::string& name) {
    add<Style>(*lmp_->force->kspace_map, name);
  }
  template <class Style>
  void bond(const std::string& name) {
    add<Style>(*lmp_->force->bond_map, name);
  }
  template <class Style>
  void angle(const std::string& name) {
    add<Style>(*lmp_->force->angle_map, name);
  }
  template <class Style>
  void dihedral(const std::string& name) {
    add<Style>(*lmp_->force->dihedral_map, name);
  }
  template <class Style>
  void improper(const std::string& name) {
    add<Style>(*lmp_->force->improper_map, name);
  }
  template <class Style>
  void compute(const std::string& name) {
    add<Style>(*lmp_->modify->compute_map, name);
  }
  template <class Style>
  void fix(const std::string& name) {
    add<Style>(*lmp_->modify->fix_map, name);
  }
  template <class Style>
  void integrator(const std::string& name) {
    add<Style>(*lmp_->update->integrate_map, name);
  }

 private:
  template <class Style, class Base, class... Arguments>
  static void add(std::map<std::string, Base* (*)(Arguments...)>& styles, const std::string& name) {
    styles[name] = [](Arguments... arguments) -> Base* { return new Style(arguments...); };
  }

  LAMMPS_NS::LAMMPS* lmp_;
};

void add_bonded_styles(Registry& registry);
void add_fix_styles(Registry& registry);
void add_pair_styles(Registry& registry);
void add_optional_pair_styles(Registry& registry);
void add_stock_pair_names(LAMMPS_NS::LAMMPS* lmp);
void add_sampling_styles(Registry& registry);

}  // namespace tessera
