#include "src/run/host_styles.h"

#include "comm.h"
#include "domain.h"
#include "src/core/atoms/host_atoms.h"
#include "src/run/device_hybrid.h"

namespace tessera {
namespace {

template <class Style>
std::string on_host(const Style* style, const std::string& name) {
  const auto* ours = dynamic_cast<const ForceStyle*>(style);
  return ours != nullptr ? name + " on the CPU for " + ours->cpu_reason() : name;
}

}  // namespace

std::vector<std::string> force_styles_on_host(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> styles;
  for_each_force_style(lmp, [&](auto& style, const char* kind, const std::string& name) {
    if (on_device(&style) != nullptr || is_placeholder(name)) return;
    const auto subs = sub_styles(style);
    if (subs.empty()) styles.push_back(fmt::format("{}_style {}", kind, on_host(&style, name)));
    for (const auto& sub : subs) {
      if (!needs_host(sub)) continue;
      add_once(styles,
               fmt::format("{}_style {} with {}", kind, name, on_host(sub.style, sub.name)));
    }
  });
  return styles;
}

// On the CPU, the fix that changes the box sees to this.
void HostStyles::follow_box(const LAMMPS_NS::LAMMPS& lmp) {
  LAMMPS_NS::KSpace* kspace = lmp.force->kspace;
  if (kspace == nullptr || on_device(kspace) != nullptr || lmp.domain->box_change == 0) return;
  const Box box = read_box(lmp);
  if (!(std::exchange(kspace_box_, box) == box)) kspace->setup();
}

Tensor<double> HostStyles::compute(const LAMMPS_NS::LAMMPS& lmp, OffloadForces& offload, int eflag,
                                   int vflag) {
  Tensor<double> virial{};
  for_each_force_style(lmp, [&](auto& style, const char* /*kind*/, const std::string& name) {
    using Style = std::decay_t<decltype(style)>;
    constexpr bool is_kspace = std::is_same_v<Style, LAMMPS_NS::KSpace>;
    if (on_device(&style) != nullptr || is_placeholder(name) || is_device_hybrid(style)) return;
    if constexpr (is_kspace || std::is_same_v<Style, LAMMPS_NS::Pair>) {
      if (style.compute_flag == 0) return;
    }
    if constexpr (is_kspace) follow_box(lmp);
    offload.leave_to_step([&] { style.compute(eflag, vflag); });
  });
  // A dihedral style may have tallied into the pair style, and a kspace style has summed over
  // ranks.
  for_each_force_style(lmp, [&](auto& style, const char* kind, const std::string& /*name*/) {
    if (lmp.comm->me == 0 || !among(kind, "kspace")) virial += tensor_at(style.virial);
  });
  return virial;
}

}  // namespace tessera
