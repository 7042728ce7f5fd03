#include "unittest/support/snapshot.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "atom.h"
#include "compute.h"
#include "domain.h"
#include "lammps.h"
#include "library.h"
#include "modify.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

double norm(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

double rms(const std::vector<double>& values) {
  return values.empty() ? 0 : norm(values) / std::sqrt(static_cast<double>(values.size()));
}

double largest_magnitude(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) {
    if (std::isnan(value)) return value;
    largest = std::max(largest, std::abs(value));
  }
  return largest;
}

template <typename ValueOf>
Quantity gather(const LAMMPS_NS::Atom& atom, int columns, ValueOf value_of) {
  std::vector<double> own_rows;
  for (int i = 0; i < atom.nlocal; ++i) {
    for (int column = 0; column < columns; ++column) own_rows.push_back(value_of(i, column));
  }
  const std::vector<double> rows = join_over_ranks(own_rows);
  const std::vector<double> ids = join_over_ranks({atom.tag, atom.tag + atom.nlocal});
  std::vector<int> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int i, int j) { return ids[i] < ids[j]; });
  std::vector<double> values;
  for (const int i : order) {
    for (int column = 0; column < columns; ++column) values.push_back(rows[i * columns + column]);
  }
  return {values, true, rms(values)};
}

Quantity unwrapped_positions(const LAMMPS_NS::LAMMPS& lammps) {
  const LAMMPS_NS::Atom& atom = *lammps.atom;
  Quantity positions = gather(atom, 3, [&](int i, int axis) {
    double unwrapped[3];
    lammps.domain->unmap(atom.x[i], atom.image[i], unwrapped);
    return unwrapped[axis];
  });
  // Scaled by the extent of the atoms, so that a far or an empty box loosens nothing.
  std::vector<double> from_first = positions.values;
  for (size_t i = 0; i < from_first.size(); ++i) from_first[i] -= positions.values[i % 3];
  positions.scale = rms(from_first);
  return positions;
}

// The last thermo line's values in the columns that start with one of the prefixes.
std::vector<double> thermo(LAMMPS_NS::LAMMPS* lammps, const std::vector<std::string>& prefixes) {
  std::vector<double> values;
  const int columns = *static_cast<int*>(lammps_last_thermo(lammps, "num", 0));
  for (int i = 0; i < columns; ++i) {
    const std::string keyword = static_cast<char*>(lammps_last_thermo(lammps, "keyword", i));
    const auto matches = [&](const std::string& prefix) { return keyword.rfind(prefix, 0) == 0; };
    if (std::any_of(prefixes.begin(), prefixes.end(), matches)) {
      values.push_back(*static_cast<double*>(lammps_last_thermo(lammps, "data", i)));
    }
  }
  return values;
}

std::string probe_columns(LAMMPS_NS::LAMMPS* lammps) {
  std::string columns;
  for (int i = 0; i < lammps_id_count(lammps, "variable"); ++i) {
    char name[64];
    lammps_id_name(lammps, "variable", i, name, sizeof name);
    if (std::string(name).rfind("probe", 0) == 0) columns += std::string(" v_") + name;
  }
  return columns;
}

}  // namespace

Tolerance single_point_tolerance(Precision precision) {
  return precision == Precision::kMixed ? Tolerance{2e-5, 1e-5} : Tolerance{1e-10, 1e-10};
}

void observe(Simulation& simulation) {
  if (!simulation.lammps()->modify->get_compute_by_id("atom_energy")) {
    simulation.execute(R"(
        compute atom_energy all pe/atom
        compute atom_stress all stress/atom NULL virial
        compute atom_sums all reduce sum c_atom_energy c_atom_stress[1]
        compute virial all pressure NULL virial
        compute kspace_virial all pressure NULL kspace)");
  }
  // The sums are there to have the per-atom values tallied on the last step.
  simulation.execute(
      "thermo_style custom step pe evdwl ecoul elong emol ke vol c_virial[*] c_kspace_virial[*] "
      "c_atom_sums[*]" +
      probe_columns(simulation.lammps()) + "\nthermo_modify norm no");
}

Quantity per_atom_quantity(const Simulation& simulation, double* const* rows, int columns) {
  return gather(*simulation.lammps()->atom, columns, [&](int i, int k) { return rows[i][k]; });
}

std::vector<double> owning_ranks(const Simulation& simulation) {
  return gather(*simulation.lammps()->atom, 1, [](int, int) { return this_rank(); }).values;
}

Quantity global_quantity(std::vector<double> values, double least_scale) {
  const double scale = std::max(largest_magnitude(values), least_scale);
  return {std::move(values), false, scale};
}

Snapshot take_snapshot(const Simulation& simulation) {
  LAMMPS_NS::LAMMPS* lammps = simulation.lammps();
  const double* energies = lammps->modify->get_compute_by_id("atom_energy")->vector_atom;
  double* const* stresses = lammps->modify->get_compute_by_id("atom_stress")->array_atom;

  Snapshot snapshot;
  snapshot["position"] = unwrapped_positions(*lammps);
  snapshot["velocity"] = per_atom_quantity(simulation, lammps->atom->v, 3);
  snapshot["force"] = per_atom_quantity(simulation, lammps->atom->f, 3);
  if (lammps->atom->ellipsoid_flag != 0) {
    snapshot["torque"] = per_atom_quantity(simulation, lammps->atom->torque, 3);
    snapshot["angular momentum"] = per_atom_quantity(simulation, lammps->atom->angmom, 3);
  }
  snapshot["atom energy"] = gather(*lammps->atom, 1, [&](int i, int) { return energies[i]; });
  snapshot["atom stress"] = per_atom_quantity(simulation, stresses, 6);

  // A total may cancel to nearly nothing. The norm of its per-atom terms is its usual size.
  const std::vector<double> volume = thermo(lammps, {"Volume"});
  snapshot["energy"] = global_quantity(thermo(lammps, {"PotEng", "E_"}),  //
                                       norm(snapshot["atom energy"].values));
  snapshot["virial"] = global_quantity(thermo(lammps, {"c_virial"}),
                                       norm(snapshot["atom stress"].values) / volume.at(0));
  snapshot["kspace virial"] = global_quantity(thermo(lammps, {"c_kspace_virial"}));
  snapshot["kinetic energy"] = global_quantity(thermo(lammps, {"KinEng"}));
  snapshot["volume"] = global_quantity(volume);
  snapshot["probes"] = global_quantity(thermo(lammps, {"v_probe"}));
  return snapshot;
}

void expect_close(const Snapshot& actual, const Snapshot& expected, Tolerance tolerance) {
  for (const auto& [name, reference] : expected) {
    ASSERT_EQ(actual.count(name), 1U) << name;
    std::vector<double> errors = actual.at(name).values;
    ASSERT_EQ(errors.size(), reference.values.size()) << name;
    for (size_t i = 0; i < errors.size(); ++i) errors[i] -= reference.values[i];
    const double error = reference.per_atom ? rms(errors) : largest_magnitude(errors);
    const double bound = reference.per_atom ? tolerance.per_atom : tolerance.global;
    if (error <= bound * reference.scale) continue;
    ADD_FAILURE() << name << ": relative error " << error / reference.scale << " exceeds " << bound
                  << (reference.per_atom
                          ? ""
                          : "\n  got      " + testing::PrintToString(actual.at(name).values) +
                                "\n  expected " + testing::PrintToString(reference.values));
  }
}

}  // namespace tessera::test
