#pragma once

#include "lib/granular/grain_term.h"
#include "pair.h"
#include "src/core/body_masses.h"
#include "src/styles/pair/granular/history_fix.h"
#include "src/styles/pair/read_on_host.h"

namespace tessera {

// The part of a granular /gpu pair style that does not depend on its CPU class. It owns the device
// term, keeps its models, exclusions and history current, and decides whether that class must run.
class GrainPair : public ForceStyle, public ReadOnHost {
 public:
  GrainPair(LAMMPS_NS::LAMMPS* lmp, LAMMPS_NS::Pair& pair) : ForceStyle(lmp), pair_(pair) {}

  ForceTerm& term() override { return *term_; }
  double list_cutoff() const override { return cutoff_; }
  ShortReach short_reach() const override;
  bool computes() const override { return pair_.compute_flag != 0; }
  bool update_term() override;
  void update_topology() override;
  void before_evaluation() override;
  void add_sums(Request request, const Sums<double>& sums) override;
  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override;
  const std::string& host_reader() const override;

 protected:
  ~GrainPair() = default;

  // What the CPU class has found in its init_style().
  struct Findings {
    LAMMPS_NS::FixNeighHistory* history;  // null if the contacts have none
    HistoryLayout layout;
    int frozen_group;
    std::string obstacle;
  };
  void init_device_style(const Findings& findings);
  // Call it from init_one(), which a hybrid skips for the type pairs of other sub-styles.
  void note_type_pair(int i, int j, double cutoff);
  // Does the work of compute(), unless it returns false; the CPU class must then.
  bool compute_on_device(int eflag, int vflag);
  void prepare_single();
  void summarize_run();

  // Of types that count from 1.
  virtual ContactModel<double> model_of(int i, int j) const = 0;

 private:
  std::string find_obstacle() const;
  void send_models();

  LAMMPS_NS::Pair& pair_;
  std::unique_ptr<GrainTerm> term_;
  HistoryFix* history_ = nullptr;
  BodyMasses body_masses_;
  bool has_bodies_ = false;
  int frozen_group_ = 0;
  int types_ = 0;
  std::vector<bool> handled_;
  double cutoff_ = 0;
  double outsized_radius_ = 0;
  double widest_gap_ = 0;  // across which a grain of that radius may stick
  bool models_changed_ = true;
  bool offloaded_ = false;  // the evaluation under way
};

}  // namespace tessera
