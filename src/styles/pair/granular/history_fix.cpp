#include "src/styles/pair/granular/history_fix.h"

#include <numeric>

#include "atom.h"
#include "my_page.h"
#include "src/core/errors.h"
#include "src/lammps/version.h"

namespace tessera {

void HistoryFix::stand_in_during(LAMMPS_NS::LAMMPS& lmp, const std::function<void()>& function) {
  using Fixes = Styles<LAMMPS_NS::Fix>;
  constexpr const char* name = "NEIGH_HISTORY";
  const auto restore = [usual = Fixes::find(lmp, name),
                        suffixes = std::exchange(lmp.suffix_enable, 0)](LAMMPS_NS::LAMMPS* lammps) {
    Fixes::set(*lammps, name, usual);
    lammps->suffix_enable = suffixes;
  };
  const std::unique_ptr<LAMMPS_NS::LAMMPS, decltype(restore)> restore_on_exit(&lmp, restore);
  Fixes::set_class<HistoryFix>(lmp, name);
  function();
}

void HistoryFix::post_constructor() {
  context_ = Context::of(lmp);
  idle_.emplace(context_->system);
}

void HistoryFix::serve(ContactMemory* memory, const HistoryLayout& layout) {
  // A run that has ended in an ERROR has had no post_run(), and may have left an interrupt.
  if (current_ == Current::on_device && memory_->atoms() == atom->nlocal) {
    context_->system.stream.zero(context_->system.interrupt.data(), sizeof(Interrupt));
    fetch();
  }
  memory_ = memory;
  layout_ = layout;
  current_ = Current::on_host;
  list_is_stale_ = false;
}

std::string HistoryFix::obstacle() const {
  return memory_ != nullptr ? "" : "its pair style on the CPU";
}

void HistoryFix::note_evaluation() {
  if (memory_ == nullptr) return;
  current_ = Current::on_device;
  list_is_stale_ = true;
}

void HistoryFix::send() {
  const Migration& migration = context_->system.migration;
  const int moves = migration.count() - std::exchange(migrations_, migration.count());
  if (current_ != Current::on_host && moves == 1) {
    memory_->follow_migration(read_from(migration.stayers()));
  } else if (current_ == Current::on_host || moves != 0 || memory_->atoms() != atom->nlocal) {
    memory_->load(layout_.vectors(), read_from(0));
    current_ = Current::on_both;
    context_->pipeline.forces().mark_outdated();
  }
}

ContactRows HistoryFix::read_from(int first_atom) const {
  ContactRows rows{{npartner + first_atom, npartner + atom->nlocal}, {}, {}};
  const std::size_t total = std::accumulate(rows.counts.begin(), rows.counts.end(), std::size_t{});
  const int vectors = layout_.vectors();
  rows.partners.reserve(total);
  rows.vectors.reserve(total * vectors);
  for (int i = first_atom; i < atom->nlocal; ++i) {
    for (int k = 0; k < npartner[i]; ++k) {
      const ContactHistory<double> history = layout_.read(valuepartner[i] + k * dnum);
      rows.partners.push_back(partner[i][k]);
      rows.vectors.push_back(history.sliding);
      if (vectors > 1) rows.vectors.push_back(history.turning);
    }
  }
  return rows;
}

void HistoryFix::take_from_device(const std::vector<int>& atoms) {
  const ContactRows rows = with_lammps_errors(lmp, [&] { return memory_->download(atoms); });
  ipage_atom->reset();
  dpage_atom->reset();
  std::fill_n(npartner, atom->nlocal, 0);
  maxpartner = 0;
  auto next_partner = rows.partners.begin();
  auto next_vector = rows.vectors.begin();
  for (std::size_t row = 0; row < atoms.size(); ++row) {
    const int i = atoms[row];
    const int count = rows.counts[row];
    partner[i] = ipage_atom->get(count);
    valuepartner[i] = dpage_atom->get(count * dnum);
    if (partner[i] == nullptr || valuepartner[i] == nullptr) {
      error->one(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                 fmt::format("Atom {} has {} contacts, which LAMMPS has no room for. Raise "
                             "neigh_modify one",
                             atom->tag[i], count));
    }
    for (int k = 0; k < count; ++k) {
      ContactHistory<double> history{*next_vector++, {}};
      if (layout_.vectors() > 1) history.turning = *next_vector++;
      partner[i][k] = *next_partner++;
      layout_.write(history, valuepartner[i] + k * dnum);
    }
    npartner[i] = count;
    maxpartner = max(maxpartner, count);
  }
  maxexchange = 1 + maxpartner * (1 + dnum);
}

void HistoryFix::fetch() {
  if (current_ != Current::on_device) return;
  // An earlier fix may just have added atoms.
  std::vector<int> atoms(min(atom->nlocal, memory_->atoms()));
  std::iota(atoms.begin(), atoms.end(), 0);
  take_from_device(atoms);
  current_ = Current::on_both;
}

void HistoryFix::before_migration(const std::vector<int>& leavers) {
  note_evaluation();
  take_from_device(leavers);
}

void HistoryFix::update_list() {
  if (!list_is_stale_) return;
  fetch();
  // The list's marks of touching pairs are gone after their first use.
  const int uses_marks = std::exchange(use_bit_flag, 0);
  post_neighbor();
  use_bit_flag = uses_marks;
}

// The CPU goes on with the history of the first grain of a pair, and the device with those of both.
// So the first's is passed on again: a CPU run gives the second the wrong sign of a rolling spring.
void HistoryFix::setup_post_neighbor() {
  current_ = Current::on_host;
  FixNeighHistory::setup_post_neighbor();
  if (memory_ != nullptr) FixNeighHistory::pre_exchange();
}

void HistoryFix::pre_exchange() {
  if (memory_ == nullptr) return FixNeighHistory::pre_exchange();
  fetch();
  current_ = Current::on_host;
}

void HistoryFix::post_neighbor() {
  FixNeighHistory::post_neighbor();
  list_is_stale_ = current_ == Current::on_device;
}

void HistoryFix::post_run() { memory_ != nullptr ? fetch() : FixNeighHistory::post_run(); }

}  // namespace tessera
