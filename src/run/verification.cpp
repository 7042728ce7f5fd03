#include "src/run/verification.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "atom.h"
#include "comm.h"
#include "error.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/force_styles.h"
#include "src/lammps/hybrids.h"
#include "update.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// What one evaluation of the verified styles gives.
struct Results {
  std::vector<Vec3d> forces;
  std::array<double, 7> sums{};  // the virial, and then the energy
};

template <class Style>
bool has_device_part(const Style& style) {
  const auto subs = sub_styles(style);
  const auto ours = [](const Style* any) {
    return dynamic_cast<const ForceStyle*>(any) != nullptr;
  };
  return ours(&style) ||
         std::any_of(subs.begin(), subs.end(), [&](auto& sub) { return ours(sub.style); });
}

template <class Visit>
void for_each_verified_style(LAMMPS& lmp, Visit visit) {
  for_each_force_style(lmp, [&](auto& style, const char* /*kind*/, const std::string& /*name*/) {
    using Style = std::decay_t<decltype(style)>;
    if constexpr (std::is_same_v<Style, Pair> || std::is_same_v<Style, KSpace>) {
      if (style.compute_flag == 0) return;
    }
    // Any dihedral style may tally into the pair style, which must therefore start anew.
    if (has_device_part(style) || std::is_same_v<Style, Pair>) visit(style);
  });
}

Results evaluate(LAMMPS& lmp, const std::function<void()>& clear_forces) {
  clear_forces();
  for_each_verified_style(lmp, [](auto& style) { style.compute(ENERGY_GLOBAL, VIRIAL_PAIR); });
  if (lmp.force->newton != 0) lmp.comm->reverse_comm();

  const Vec3d* force = as_vectors(lmp.atom->f);
  Results results{{force, force + lmp.atom->nlocal}};
  for_each_verified_style(lmp, [&](auto& style) {
    using Style = std::decay_t<decltype(style)>;
    // A kspace style has the totals on every rank.
    if (std::is_same_v<Style, KSpace> && lmp.comm->me != 0) return;
    for (int k = 0; k < 6; ++k) results.sums[k] += style.virial[k];
    if constexpr (std::is_same_v<Style, Pair>) {
      results.sums[6] += style.eng_vdwl + style.eng_coul;
    } else {
      results.sums[6] += style.energy;
    }
  });
  MPI_Allreduce(MPI_IN_PLACE, results.sums.data(), 7, MPI_DOUBLE, MPI_SUM, lmp.world);
  return results;
}

// Makes the /gpu styles run as their CPU classes.
Results evaluate_on_cpu(LAMMPS& lmp, const StyleSet& styles,
                        const std::function<void()>& clear_forces) {
  const auto stop = [](const StyleSet* set) {
    for (ForceStyle* style : set->all()) style->stop_verifying();
  };
  const std::unique_ptr<const StyleSet, decltype(stop)> stop_on_exit(&styles, stop);
  for (ForceStyle* style : styles.all()) style->start_verifying();
  return evaluate(lmp, clear_forces);
}

std::string error_in(const char* name, double error, double size) {
  return fmt::format("{} {:.1e} (of {:.3g})", name, error == 0 ? 0 : error / size, size);
}

}  // namespace

void require_verifiable_styles(LAMMPS* lmp, const StyleSet& styles) {
  for (const ForceStyle* style : styles.all()) {
    if (style->has_cpu_result()) continue;
    lmp->error->all(FLERR, Error::NOLASTLINE,
                    "Package gpu verify cannot check a pair style that draws noise, or that has no "
                    "CPU form. Remove the verify keyword");
  }
}

void verify_styles(LAMMPS* lmp, const StyleSet& styles, const std::function<void()>& clear_forces) {
  // As in a set-up, a CPU sub-style must not advance its history.
  const int setup = std::exchange(lmp->update->setupflag, 1);
  const Results device = evaluate(*lmp, clear_forces);
  const Results cpu = evaluate_on_cpu(*lmp, styles, clear_forces);
  lmp->update->setupflag = setup;

  double squares[2] = {};
  for (std::size_t atom = 0; atom < cpu.forces.size(); ++atom) {
    squares[0] += norm_sq(device.forces[atom] - cpu.forces[atom]);
    squares[1] += norm_sq(cpu.forces[atom]);
  }
  MPI_Allreduce(MPI_IN_PLACE, squares, 2, MPI_DOUBLE, MPI_SUM, lmp->world);
  if (lmp->comm->me != 0) return;

  const auto rms = [&](double sum) {
    return std::sqrt(sum / std::max(static_cast<double>(lmp->atom->natoms), 1.0));
  };
  double virial_error = 0;
  double virial = 0;
  for (int k = 0; k < 6; ++k) {
    virial_error = std::max(std::fabs(device.sums[k] - cpu.sums[k]), virial_error);
    virial = std::max(std::fabs(cpu.sums[k]), virial);
  }
  utils::logmesg(
      lmp, fmt::format(
               "Tessera verify, step {}: relative error in {}, {}, {}\n", lmp->update->ntimestep,
               error_in("force", rms(squares[0]), rms(squares[1])),
               error_in("energy", std::fabs(device.sums[6] - cpu.sums[6]), std::fabs(cpu.sums[6])),
               error_in("virial", virial_error, virial)));
}

}  // namespace tessera
