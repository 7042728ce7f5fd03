// One thread takes one owned atom.
#include "lib/drude/drude_pairs.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/raise_interrupt.h"
#include "lib/force/add_sums.h"
#include "lib/pair/remote_values.h"

namespace tessera {
namespace {

struct FindPartners {
  AtomStore::View atoms;
  IdMap::View id_map;
  const double* partners;
  unsigned* remote_uses;
  Interrupt* interrupt;
  DrudeLink* links;

  TESSERA_DEVICE void operator()(int atom) const {
    const auto signed_id = static_cast<int>(load(partners + load(atoms.host_index + atom)));
    links[atom] = {atom, DrudeRole::none, {}};
    if (signed_id == 0) return;
    const int id = max(signed_id, -signed_id);
    const int host = id_map.find(id);
    if (host == IdMap::absent)
      return raise_interrupt(interrupt, InterruptCause::missing_partner, id);
    if (host >= atoms.count) atomic_or(remote_uses + (host - atoms.count), remote_use::constraints);

    DrudeLink link{
        load(atoms.store_index + host), signed_id > 0 ? DrudeRole::core : DrudeRole::drude, {}};
    const Box& box = *atoms.box;
    const Vec3d cells = box.inverse_cell * (load(atoms.position + link.core(atom)) -
                                            load(atoms.position + link.drude(atom)));
    const Vec3d whole{std::rint(cells.x), std::rint(cells.y), std::rint(cells.z)};
    link.shift = (whole.as<int>() * box.periodic).as<std::int16_t>();
    links[atom] = link;
  }
};

struct SumKinetic {
  static constexpr int block_size = atom_block_size;
  AtomStore::View atoms;
  const DrudeLink* links;
  int group;
  Accumulator* sum;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count && (atoms.groups[atom] & group) != 0 &&
        links[atom].role != DrudeRole::drude) {
      const DrudeLink link = links[atom];
      const DipoleMasses masses{atoms.mass[atom],
                                link.role == DrudeRole::core ? atoms.mass[link.partner] : 0};
      const auto kinetic =
          DrudePairs::Kinetic::of(masses, atoms.velocity[atom], atoms.velocity[link.partner]);
      sums = {kinetic.of_centres, kinetic.relative, {}};
    }
    add_sums(thread, sum, sums);
  }
};

}  // namespace

DrudePairs::DrudePairs(System& system)
    : StepAction(system),
      partners_(system, "Drude pairs", 1),
      links_(system.device, "Drude pairs"),
      real_masses_(system.device, "Drude pairs"),
      kinetic_(system.device, "tallies", 1) {}

void DrudePairs::follow(const Reader& read) {
  partners_.follow([&](int host, double* partner) { *partner = read(host); });
}

// Several ranks build their lists before they move any atom.
void DrudePairs::follow_before_step(const Reader& read) {
  follow(read);
  if (system_.ranks.several()) return;
  reserve();
  rebuild(system_.stream);
}

void DrudePairs::reserve() {
  system_.id_map.update(system_.stream, system_.atoms);
  links_.reserve(system_.atoms.count());
  real_masses_.reserve(system_.atoms.count());
}

void DrudePairs::rebuild(Stream& stream) {
  for_each(stream, system_.atoms.count(),
           FindPartners{system_.atoms.view(), system_.id_map.view(), partners_.data(),
                        system_.halo.view().uses, system_.interrupt.data(), links_.data()});
}

void DrudePairs::share_velocities(Stream& stream) const {
  send_to_remotes(stream, system_, system_.halo.constraint_route(), system_.atoms.view().velocity);
}

DrudePairs::Kinetic DrudePairs::measure(int group) {
  Stream& stream = system_.stream;
  share_velocities(stream);
  kinetic_.zero(stream, 1);
  launch_threads(stream, system_.atoms.count(),
                 SumKinetic{system_.atoms.view(), links(), group, kinetic_.data()});
  const Sums<double> sums = kinetic_.download(stream, 1)[0].total();
  return {sums.energy, sums.coulomb_energy};
}

}  // namespace tessera
