#include "src/core/atoms/host_migration.h"

#include <algorithm>

#include "atom.h"
#include "atom_vec.h"
#include "domain.h"
#include "fix.h"
#include "modify.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/atoms/host_fields.h"
#include "src/lammps/lists.h"
#include "src/lammps/version.h"

namespace tessera {
namespace {

// Finds the rank that owns a position, with LAMMPS's own bounds (fractional in a tilted box).
class Owners {
 public:
  Owners(const LAMMPS_NS::LAMMPS& lmp, Communicator& ranks)
      : domain_(*lmp.domain), last_(ranks.me()) {
    const bool tilted = domain_.triclinic != 0;
    const Region subdomain = read_subdomain(lmp);
    Bounds mine{};
    for (int axis = 0; axis < 3; ++axis) {
      const double lo = (tilted ? domain_.sublo_lamda : domain_.sublo)[axis];
      const double hi = (tilted ? domain_.subhi_lamda : domain_.subhi)[axis];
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

bool is_beyond_face(LAMMPS_NS::Domain& domain, double* position) {
  const bool tilted = domain.triclinic != 0;
  double at[] = {position[0], position[1], position[2]};
  if (tilted) domain.x2lamda(position, at);
  for (int axis = 0; axis < domain.dimension; ++axis) {
    const double lo = tilted ? 0 : domain.boxlo[axis];
    const double hi = tilted ? 1 : domain.boxhi[axis];
    if (domain.periodicity[axis] == 0 && (at[axis] < lo || at[axis] >= hi)) return true;
  }
  return false;
}

int longest_record(const LAMMPS_NS::LAMMPS& lmp) {
  int values = exchange_allowance + lmp.atom->avec->maxexchange;
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) values += fix->maxexchange;
  return values;
}

// Wraps a leaver into the box, both in LAMMPS's arrays and in its record.
void wrap(LAMMPS_NS::LAMMPS& lmp, const Box& box, int host, const AtomRecords& records, int entry) {
  LAMMPS_NS::Atom& atom = *lmp.atom;
  LAMMPS_NS::Domain& domain = *lmp.domain;
  Vec3d& position = as_vectors(atom.x)[host];
  Vec3d& velocity = as_vectors(atom.v)[host];
  const Vec3i image = records.get(field::image, entry);
  // Whole periods first, since LAMMPS takes them one at a time.
  const Vec3i periods = box.fractional(position).as<int>() * box.periodic;
  position -= box.translation(periods);
  atom.image[host] = pack_image(image + periods);
  domain.remap(atom.x[host], atom.image[host]);
  if (domain.deform_vremap != 0 && (atom.mask[host] & domain.deform_groupbit) != 0) {
    // Image flags wrap around, so their difference is taken as one too.
    const Vec3i crossed = unpack_image(pack_image(unpack_image(atom.image[host]) - image));
    velocity -= read_cell_rate(lmp) * crossed.as<double>();
  }
  records.set(field::position, entry, position);
  records.set(field::velocity, entry, velocity);
  records.set(field::image, entry, unpack_image(atom.image[host]));
}

}  // namespace

Triangular read_cell_rate(const LAMMPS_NS::LAMMPS& lmp) {
  const double* rate = lmp.domain->h_rate;
  return {rate[0], rate[1], rate[2], rate[5], rate[4], rate[3]};
}

// A message has, for each atom, the device's record and then what LAMMPS's own exchange packs.
std::vector<std::uint32_t> carry_to_owners(LAMMPS_NS::LAMMPS& lmp, Communicator& ranks,
                                           const Leavers& leavers, BeyondFace fate) {
  LAMMPS_NS::Atom& atom = *lmp.atom;
  const Box box = read_box(lmp);
  const HostFields fields(atom);
  const AtomRecords& records = leavers.records;
  const int head = divide_up(records.words_each, 2);
  Owners owners(lmp, ranks);
  std::vector<std::vector<double>> outgoing(ranks.count()), incoming(ranks.count());
  std::vector<double> packed(head + longest_record(lmp));
  for (int entry = 0; entry < records.count; ++entry) {
    const int host = leavers.hosts[entry];
    fields.write(host, records, entry);
    wrap(lmp, box, host, records, entry);
    std::memcpy(packed.data(), records.record(entry), records.words_each * sizeof(RawWord));
    const int length = head + atom.avec->pack_exchange(host, &packed[head]);
    if (fate == BeyondFace::stays || !is_beyond_face(*lmp.domain, atom.x[host])) {
      std::vector<double>& message = outgoing[owners.of(atom.x[host])];
      message.insert(message.end(), packed.begin(), packed.begin() + length);
    }
    atom.avec->copy(--atom.nlocal, host, 1);
  }

  std::vector<int> lengths(ranks.count());
  for (int rank = 0; rank < ranks.count(); ++rank)
    lengths[rank] = static_cast<int>(outgoing[rank].size());
  lengths = ranks.all_to_all(lengths);
  incoming[ranks.me()].swap(outgoing[ranks.me()]);
  std::vector<Communicator::Message> sends, receives;
  for (int rank = 0; rank < ranks.count(); ++rank) {
    if (rank == ranks.me()) continue;
    incoming[rank].resize(lengths[rank]);
    sends.push_back({rank, outgoing[rank].data(), outgoing[rank].size() * sizeof(double)});
    receives.push_back({rank, incoming[rank].data(), incoming[rank].size() * sizeof(double)});
  }
  ranks.exchange(sends, receives);

  std::vector<std::uint32_t> arrivals;
  for (std::vector<double>& message : incoming) {
    for (std::size_t at = 0; at < message.size();
         at += head + atom.avec->unpack_exchange(&message[at + head])) {
      const auto* record = reinterpret_cast<const RawWord*>(&message[at]);
      arrivals.insert(arrivals.end(), record, record + records.words_each);
    }
  }
  return arrivals;
}

}  // namespace tessera
