#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lib/observe/atom_rows.h"
#include "src/core/context.h"

namespace tessera {

// What a dump writes, in the words of dump custom.
struct RowRequest {
  struct Threshold {
    std::string attribute, test;
    std::optional<double> bound;  // nothing for LAST
  };

  std::vector<std::string> columns;
  std::vector<Threshold> thresholds = {};
  const char* region = nullptr;
  int group = all_atoms;
  int interval = 0;  // zero if it varies
  RowQuery::Order order = RowQuery::Order::host;
  int sort_column = 0;
  bool with_ids = false;  // for LAMMPS to sort by
};

// Gets a dump its rows from the device in a resident run. It looks up the dump's words once a run,
// and has Sampling evaluate the computes and variables among them for each frame.
class DeviceRows {
 public:
  DeviceRows(LAMMPS_NS::LAMMPS* lmp, std::shared_ptr<Context> context)
      : lmp_(lmp), context_(std::move(context)), rows_(context_->system) {}

  const Context& context() const { return *context_; }

  // Returns what fetch() needs, or nothing if only the host can make these rows.
  std::optional<Access> plan(const RowRequest& request);
  // Returns the number of this rank's rows. All ranks call it.
  int fetch();
  // With one more column if the request was for IDs.
  double* rows() const { return rows_.rows(); }
  // Without that column, which goes to `ids` unless that is null.
  void copy_to(double* rows, LAMMPS_NS::tagint* ids) const;

 private:
  // Each of these says whether the device has what the word names.
  bool look_up(const std::string& word, int interval, RowValue& value);
  bool look_up_attribute(const std::string& word, RowValue& value) const;

  LAMMPS_NS::LAMMPS* lmp_;
  std::shared_ptr<Context> context_;
  AtomRows rows_;
  RowQuery query_;
  std::string region_;
  std::size_t width_ = 0;  // of the dump
  std::size_t count_ = 0;
  // The computes, fixes and variables, each once, and the query's values that stand for them.
  std::vector<std::string> words_;
  AtomQuantities quantities_;
  std::vector<std::pair<RowValue*, std::size_t>> uses_;
};

}  // namespace tessera
