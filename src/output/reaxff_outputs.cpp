// Fixes reaxff/bonds and reaxff/species, and compute reaxff/atom. They fetch the bonds from the
// device on the steps on which they sample, and the CPU classes write the files.
#include <numeric>
#include <tuple>
#include <unordered_map>

#include "REAXFF/compute_reaxff_atom.h"
#include "REAXFF/fix_reaxff_bonds.h"
#include "REAXFF/fix_reaxff_species.h"
#include "REAXFF/reaxff_api.h"
#include "fix_ave_atom.h"
#include "memory.h"
#include "neigh_list.h"
#include "src/core/errors.h"
#include "src/core/registry.h"
#include "src/lammps/fixes.h"
#include "src/styles/fix/fix_on_device.h"
#include "src/styles/pair/reaxff_pair.h"

namespace tessera {
namespace {

using LAMMPS_NS::bigint, LAMMPS_NS::LAMMPS;
using reaxff::BondReport;

// Every rank gets the items of all.
template <class T>
std::vector<T> from_all_ranks(MPI_Comm world, const std::vector<T>& own) {
  int ranks = 0;
  MPI_Comm_size(world, &ranks);
  const auto count = static_cast<int>(own.size());
  std::vector<int> counts(ranks), starts(ranks + 1);
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, world);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<T> all(starts.back());
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof(T), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Allgatherv(own.data(), count, item, all.data(), counts.data(), starts.data(), item, world);
  MPI_Type_free(&item);
  return all;
}

// The owned atoms' bonds in the form of the CPU pair style's lists, each atom's by the partners'
// IDs. It needs LAMMPS's ghosts.
class HostBonds {
 public:
  explicit HostBonds(LAMMPS* lmp) : lmp_(lmp), listed_(lmp) {}

  // Runs CPU code that reads those lists. All ranks call it.
  void show_to(LAMMPS_NS::PairReaxFF* cpu, const std::function<void()>& read) {
    ReaxffPair* pair = ReaxffPair::on_device(cpu);
    if (pair == nullptr) return read();
    with_lammps_errors(lmp_, [&] { fetch(*pair); });
    ReaxFF::reax_list bonds{};
    bonds.index = starts_.data();
    bonds.end_index = starts_.data() + 1;
    bonds.select.bond_list = bonds_.data();
    ReaxFF::storage workspace{};
    workspace.total_bond_order = sums_.data();
    workspace.nlp = lone_pairs_.data();
    ReaxFF::API api = *pair->api;
    api.lists = &bonds;
    api.workspace = &workspace;
    const std::shared_ptr<ReaxFF::API> restorer(std::exchange(pair->api, &api),
                                                [=](ReaxFF::API* own) { pair->api = own; });
    with_list(*pair, read);
  }

  // Runs CPU code that only goes through the atoms of the last fetch.
  void with_list(LAMMPS_NS::Pair& pair, const std::function<void()>& read) {
    const std::shared_ptr<LAMMPS_NS::NeighList> restorer(
        std::exchange(pair.list, &listed_), [&](LAMMPS_NS::NeighList* own) { pair.list = own; });
    read();
  }

 private:
  void fetch(ReaxffPair& pair) {
    const LAMMPS_NS::Atom& atom = *lmp_->atom;
    std::unordered_map<LAMMPS_NS::tagint, int> indices(atom.nlocal + atom.nghost);
    for (int i = 0; i < atom.nlocal + atom.nghost; ++i) indices.emplace(atom.tag[i], i);
    const auto owned = [&](int id) {
      const auto found = indices.find(id);
      return found != indices.end() && found->second < atom.nlocal ? found->second : -1;
    };

    BondReport report = pair.bonds(pair.api->control->bg_cut);
    // After a run, some atoms may have gone to other ranks.
    int moved = std::any_of(report.atoms.begin(), report.atoms.end(),
                            [&](const BondReport::Atom& one) { return owned(one.id) < 0; });
    MPI_Allreduce(MPI_IN_PLACE, &moved, 1, MPI_INT, MPI_MAX, lmp_->world);
    if (moved != 0) {
      report = {from_all_ranks(lmp_->world, report.atoms),
                from_all_ranks(lmp_->world, report.partners)};
    }

    sums_.assign(atom.nlocal, 0);
    lone_pairs_.assign(atom.nlocal, 0);
    for (const BondReport::Atom& one : report.atoms) {
      if (const int i = owned(one.id); i >= 0) {
        sums_[i] = one.sum;
        lone_pairs_[i] = one.lone_pairs;
      }
    }
    std::vector<std::tuple<int, int, double>> sorted;
    for (const BondReport::Partner& partner : report.partners) {
      if (const int i = owned(partner.atom_id); i >= 0 && indices.count(partner.id) != 0)
        sorted.emplace_back(i, partner.id, partner.order);
    }
    std::sort(sorted.begin(), sorted.end());
    starts_.assign(atom.nlocal + 1, 0);
    bonds_.clear();
    for (const auto& [i, id, order] : sorted) {
      ++starts_[i + 1];
      ReaxFF::bond_data& bond = bonds_.emplace_back();
      bond.nbr = indices[id];
      bond.bo_data.BO = order;
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());

    lmp_->memory->grow(listed_.ilist, atom.nlocal + 1, "reaxff/gpu:ilist");
    listed_.inum = 0;
    for (int i = 0; i < atom.nlocal; ++i) {
      if (pair.takes_part(atom.type[i])) listed_.ilist[listed_.inum++] = i;
    }
  }

  LAMMPS* lmp_;
  LAMMPS_NS::NeighList listed_;
  std::vector<int> starts_;
  std::vector<ReaxFF::bond_data> bonds_;
  std::vector<double> sums_, lone_pairs_;
};

class BondsGPU final : public LAMMPS_NS::FixReaxFFBonds, public FetchesBonds {
 public:
  using FixReaxFFBonds::FixReaxFFBonds;

  void post_constructor() override { use_plain_name(style); }
  void end_of_step() override {
    bonds_.show_to(reaxff, [this] { FixReaxFFBonds::end_of_step(); });
  }
  int image(int*& objects, double**& parameters) override {
    int count = 0;
    const auto draw = [&] { count = FixReaxFFBonds::image(objects, parameters); };
    ReaxffPair::on_device(reaxff) != nullptr ? bonds_.with_list(*reaxff, draw) : draw();
    return count;
  }

 private:
  HostBonds bonds_{lmp};
};

class AtomBondsGPU final : public LAMMPS_NS::ComputeReaxFFAtom, public FetchesBonds {
 public:
  AtomBondsGPU(LAMMPS* lmp, int count, char** arguments)
      : ComputeReaxFFAtom(lmp, count, arguments) {
    use_plain_name(style);
  }

  void compute_peratom() override {
    bonds_.show_to(reaxff, [this] { ComputeReaxFFAtom::compute_peratom(); });
  }
  void compute_local() override {
    bonds_.show_to(reaxff, [this] { ComputeReaxFFAtom::compute_local(); });
  }

 private:
  HostBonds bonds_{lmp};
};

// It queues nothing: the host samples.
struct NoKernels final : StepAction {
  using StepAction::StepAction;
};

// It averages each bond's order by the two IDs, and joins molecules on every rank. So it needs no
// ghosts, and atoms may change ranks between two samples.
class SpeciesGPU final : public FixOnDevice<LAMMPS_NS::FixReaxFFSpecies, NoKernels>,
                         public FetchesBonds {
 public:
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override { return delflag != 0 ? "the keyword delete" : ""; }
  StepAction& send_state() override { return action(); }

  Access access_at(Hook hook, bigint step) const override {
    const bool acts = hook == Hook::post_integrate && (samples_on(step) || step == nvalid);
    return acts ? Access::of_owned_atoms() : Access{};
  }
  void run_at(Hook /*hook*/) override { post_integrate(); }

  void post_integrate() override {
    if (ReaxffPair* pair = ReaxffPair::on_device(reaxff)) {
      pair->reserve_species_rows();
      if (samples_on(update->ntimestep)) add_sample(*pair);
    }
    FixReaxFFSpecies::post_integrate();
  }

 private:
  // By the lower ID and the higher one.
  using Orders = std::unordered_map<std::uint64_t, double>;
  static constexpr int id_bits = 32;

  struct Member {
    LAMMPS_NS::tagint id;
    int type;
    LAMMPS_NS::AtomCoord anchor;
  };

  bool samples_on(bigint step) const { return step == *next_step_of(*f_SPECBOND); }

  // Of two bonds to images of one atom, the stronger counts.
  Orders present_orders(ReaxffPair& pair) {
    constexpr double least_order = 0.1;
    BondReport report;
    with_lammps_errors(lmp, [&] { report = pair.bonds(least_order); });
    Orders orders(report.partners.size());
    for (const auto& [atom_id, id, order] : from_all_ranks(world, report.partners)) {
      if (atom_id >= id) continue;
      double& strongest = orders[static_cast<std::uint64_t>(atom_id) << id_bits | id];
      strongest = max(strongest, order);
    }
    return orders;
  }

  void add_sample(ReaxffPair& pair) {
    if (samples_ == nrepeat) {
      sums_.clear();
      samples_ = 0;
    }
    ++samples_;
    for (const auto& [ids, order] : present_orders(pair)) sums_[ids] += order;
  }

  // Gives each atom the least ID of its molecule, and the position that the others are unwrapped
  // about.
  void FindMolecule() override {
    ReaxffPair* pair = ReaxffPair::on_device(reaxff);
    if (pair == nullptr) return FixReaxFFSpecies::FindMolecule();
    std::vector<Member> members;
    for (int i = 0; i < atom->nlocal; ++i) {
      const double* averages = f_SPECBOND->array_atom[i];
      if ((atom->mask[i] & groupbit) != 0)
        members.push_back({atom->tag[i], atom->type[i], {averages[1], averages[2], averages[3]}});
    }
    members = from_all_ranks(world, members);
    std::unordered_map<std::uint64_t, int> indices(members.size());
    for (const Member& member : members) indices.emplace(member.id, indices.size());
    std::vector<int> parents(members.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](int k) {
      while (parents[k] != k) k = parents[k] = parents[parents[k]];
      return k;
    };

    // As in fix ave/atom, the sums are divided only once they are complete.
    const double divisor = samples_ == nrepeat ? nrepeat : 1;
    for (const auto& [ids, order] : present_orders(*pair)) {
      const auto first = indices.find(ids >> id_bits);
      const auto second = indices.find(static_cast<std::uint32_t>(ids));
      if (first == indices.end() || second == indices.end()) continue;
      const double cutoff = BOCut[members[first->second].type][members[second->second].type];
      if (!(sums_[ids] / divisor > cutoff)) continue;
      const int root = root_of(first->second);
      const int joined = root_of(second->second);
      parents[joined] = root;
      members[root].id = min(members[root].id, members[joined].id);
      members[root].anchor = chAnchor(members[root].anchor, members[joined].anchor);
    }
    for (int i = 0; i < atom->nlocal; ++i) {
      clusterID[i] = 0;
      if ((atom->mask[i] & groupbit) == 0) continue;
      const Member& root = members[root_of(indices[atom->tag[i]])];
      clusterID[i] = root.id;
      x0[i] = root.anchor;
    }
  }

  Orders sums_;
  int samples_ = 0;
};

}  // namespace

void add_reaxff_outputs(Registry& registry) {
  registry.fix<BondsGPU>("reaxff/bonds/gpu");
  registry.fix<SpeciesGPU>("reaxff/species/gpu");
  registry.compute<AtomBondsGPU>("reaxff/atom/gpu");
}

}  // namespace tessera
