#include "step/host_migration.h"

#include <algorithm>

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "domain.h"
#include "fix.h"
#include "modify.h"
#include "plugin/lammps_version.h"
#include "step/host_atoms.h"
#include "step/host_rotors.h"

namespace tessera {

namespace {

// Every rank's subdomain in LAMMPS's own numbers, which are fractional in a tilted box.
class Owners {
 public:
  Owners(const LAMMPS_NS::LAMMPS& lmp, Ranks& ranks) : domain_(*lmp.domain), last_(ranks.me()) {
    const LAMMPS_NS::Domain& domain = domain_;
    const bool tilted = domain.triclinic != 0;
    const Region subdomain = read_subdomain(lmp);
    Bounds mine{};
    for (int axis = 0; axis < 3; ++axis) {
      const double lo = (tilted ? domain.sublo_lamda : domain.sublo)[axis];
      const double hi = (tilted ? domain.subhi_lamda : domain.subhi)[axis];
      // An atom outside an open face stays with the rank that is nearest.
      mine.lo[axis] = subdomain.lo[axis] <= 0 ? -HUGE_VAL : lo;
      mine.hi[axis] = subdomain.hi[axis] >= 1 ? HUGE_VAL : hi;
    }
    all_ = ranks.gather(mine);
  }

  int of(double* position) {
    double at[] = {position[0], position[1], position[2]};
    if (domain_.triclinic != 0) domain_.x2lamda(position, at);
    const auto holds = [&](const Bounds& bounds) {
      for (int axis = 0; axis < 3; ++axis) {
        if (at[axis] < bounds.lo[axis] || at[axis] >= bounds.hi[axis]) return false;
      }
      return true;
    };
    if (holds(all_[last_])) return last_;
    const auto owner = std::find_if(all_.begin(), all_.end(), holds);
    // Round-off can leave a crack between tiles, and then any rank will do.
    if (owner != all_.end()) last_ = static_cast<int>(owner - all_.begin());
    return last_;
  }

 private:
  struct Bounds {
    double lo[3], hi[3];
  };

  LAMMPS_NS::Domain& domain_;
  std::vector<Bounds> all_;
  int last_;
};

int longest_record(const LAMMPS_NS::LAMMPS& lmp) {
  int values = exchange_allowance + lmp.atom->avec->maxexchange;
  for (const LAMMPS_NS::Fix* fix : lmp.modify->get_fix_list()) values += fix->maxexchange;
  return values;
}

// Puts the device's view of an atom into LAMMPS's arrays, wrapped into the box.
void restore(LAMMPS_NS::LAMMPS& lmp, const Box& box, const Leaver& leaver) {
  LAMMPS_NS::Atom& atom = *lmp.atom;
  const Motion& motion = leaver.motion;
  // Whole periods first, since LAMMPS takes them one at a time.
  const Vec3i periods = box.fractional(motion.position).as<int>() * box.periodic;
  as_vectors(atom.x)[leaver.host] = motion.position - box.translation(periods);
  as_vectors(atom.v)[leaver.host] = motion.velocity;
  atom.image[leaver.host] = pack_image(motion.image + periods);
  LAMMPS_NS::Domain& domain = *lmp.domain;
  domain.remap(atom.x[leaver.host], atom.image[leaver.host]);
  if (domain.deform_vremap == 0 || (atom.mask[leaver.host] & domain.deform_groupbit) == 0) return;
  // Image flags wrap around, so their difference is taken as one too.
  const Vec3i crossed =
      unpack_image(pack_image(unpack_image(atom.image[leaver.host]) - motion.image));
  as_vectors(atom.v)[leaver.host] -= read_cell_rate(lmp) * crossed.as<double>();
}

}  // namespace

Triangular read_cell_rate(const LAMMPS_NS::LAMMPS& lmp) {
  const double* rate = lmp.domain->h_rate;
  return {rate[0], rate[1], rate[2], rate[5], rate[4], rate[3]};
}

// A record is the force and the torque, which LAMMPS's own exchange leaves behind, and then what
// that packs.
int carry_to_owners(LAMMPS_NS::LAMMPS& lmp, Ranks& ranks, const std::vector<Leaver>& leavers) {
  LAMMPS_NS::Atom& atom = *lmp.atom;
  const Box box = read_box(lmp);
  const HostRotors rotors(atom);
  Owners owners(lmp, ranks);
  std::vector<std::vector<double>> outgoing(ranks.count()), incoming(ranks.count());
  std::vector<double> record(longest_record(lmp));
  for (const Leaver& leaver : leavers) {
    restore(lmp, box, leaver);
    if (rotors.exist()) rotors.write(leaver.host, leaver.motion.rotor);
    std::vector<double>& message = outgoing[owners.of(atom.x[leaver.host])];
    for (const Vec3d push : {leaver.motion.force, leaver.motion.rotor.torque}) {
      message.insert(message.end(), {push.x, push.y, push.z});
    }
    const int length = atom.avec->pack_exchange(leaver.host, record.data());
    message.insert(message.end(), record.begin(), record.begin() + length);
    const int last = --atom.nlocal;
    atom.avec->copy(last, leaver.host, 1);
    for (double** pushes : {atom.f, atom.torque}) {
      if (pushes != nullptr) as_vectors(pushes)[leaver.host] = as_vectors(pushes)[last];
    }
  }

  std::vector<int> lengths(ranks.count());
  for (int rank = 0; rank < ranks.count(); ++rank)
    lengths[rank] = static_cast<int>(outgoing[rank].size());
  lengths = ranks.all_to_all(lengths);
  incoming[ranks.me()].swap(outgoing[ranks.me()]);
  std::vector<Ranks::Message> sends, receives;
  for (int rank = 0; rank < ranks.count(); ++rank) {
    if (rank == ranks.me()) continue;
    incoming[rank].resize(lengths[rank]);
    sends.push_back({rank, outgoing[rank].data(), outgoing[rank].size() * sizeof(double)});
    receives.push_back({rank, incoming[rank].data(), incoming[rank].size() * sizeof(double)});
  }
  ranks.exchange(sends, receives);

  const int first = atom.nlocal;
  for (std::vector<double>& message : incoming) {
    for (std::size_t at = 0; at < message.size();) {
      const double* pushes = &message[at];
      at += 6 + atom.avec->unpack_exchange(&message[at + 6]);
      std::copy_n(pushes, 3, atom.f[atom.nlocal - 1]);
      if (atom.torque != nullptr) std::copy_n(pushes + 3, 3, atom.torque[atom.nlocal - 1]);
    }
  }
  return first;
}

}  // namespace tessera
