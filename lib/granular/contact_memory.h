#pragma once

#include <vector>

#include "lib/granular/contact_list.h"
#include "lib/granular/contact_model.h"

namespace tessera {

// The contacts of some atoms, one atom's after another's.
struct ContactRows {
  std::vector<int> counts;
  std::vector<int> partners;          // their IDs
  std::vector<Vec4<double>> vectors;  // those of each history that are in use
};

// Keeps the history of the contacts. Steps work on a live copy with an entry for each of a
// ContactList's. Before a rebuild that is saved, by host index and partner's ID, and afterwards the
// new list's entries look themselves up. The device notes which copy leads, so a rebuild may be
// interrupted anywhere, and repeated.
class ContactMemory {
 public:
  // The live copy, with a plane for each vector.
  template <class Real>
  struct View {
    Vec4<Real>* planes;
    std::int64_t plane_size;
    int vectors;

    TESSERA_HOST_DEVICE ContactHistory<Real> read(int entry) const {
      ContactHistory<Real> history{};
      if (vectors > 0) history.sliding = planes[entry];
      if (vectors > 1) history.turning = planes[plane_size + entry];
      return history;
    }
    TESSERA_HOST_DEVICE void write(int entry, const ContactHistory<Real>& history) const {
      if (vectors > 0) planes[entry] = history.sliding;
      if (vectors > 1) planes[plane_size + entry] = history.turning;
    }
  };

  // For its own kernels.
  struct Saved;
  template <class Real>
  struct Copies;
  struct alignas(8) Row {
    int first, count;
  };
  struct State {
    int live_leads;
    int live_entries;
  };

  explicit ContactMemory(System& system);

  // These three block, and a rebuild must follow each. The first replaces the contacts of all
  // atoms, and the second follows one migration.
  void load(int vectors, const ContactRows& rows);
  void follow_migration(const ContactRows& arrivals);
  void reserve(const ContactList& list);
  // Of the atoms with these host indices. Blocks.
  ContactRows download(const std::vector<int>& hosts);
  // How many atoms it has the contacts of.
  int atoms() const { return atoms_; }

  // Queue these before and after the list's rebuild.
  void save(Stream& stream);
  void restore(Stream& stream, const ContactList& list);

  template <class Real>
  View<Real> view() const {
    return {live_.data<Real>(), capacity_, vectors_};
  }

 private:
  Saved saved() const;
  template <class Real>
  Copies<Real> copies() const;
  void copy_to_saved(Stream& stream);
  void retire_live();
  void reserve_saved(std::size_t entries);
  void append(int first_atom, const ContactRows& rows);

  System& system_;
  int vectors_ = 0;
  int atoms_ = 0;
  // Of the live copy.
  int capacity_ = 0;
  Precision precision_;
  std::size_t saved_end_ = 0;
  Buffer<State> state_;
  Buffer<Row> live_rows_, saved_rows_;          // in host order
  Buffer<int> live_partners_, saved_partners_;  // a saved one is 0 if the two are apart
  RealBuffer<Vec4> live_;
  Buffer<Vec4<double>> saved_;
  // For downloads.
  Buffer<int> picks_, picked_partners_;
  Buffer<Vec4<double>> picked_;
};

}  // namespace tessera
