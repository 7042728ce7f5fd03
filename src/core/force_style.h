#pragma once

#include <memory>
#include <string>
#include <vector>

#include "lammps.h"
#include "lib/force/force_term.h"

namespace LAMMPS_NS {
class Pair;
}

namespace tessera {

class ForceSet;
struct Context;

// A LAMMPS object whose energy and virial come from a device term.
class TallyOwner {
 public:
  TallyOwner(const TallyOwner&) = delete;
  TallyOwner& operator=(const TallyOwner&) = delete;

  virtual ForceTerm& term() = 0;
  // Clears the object's own fields for LAMMPS's flags, and returns what those ask of it.
  virtual Request start_tallies(int eflag, int vflag) = 0;
  virtual void add_sums(Request request, const Sums<double>& sums) = 0;
  virtual void add_atom_sums(Request request, const std::vector<AtomSums>& sums) = 0;

 protected:
  TallyOwner() = default;
  ~TallyOwner() = default;
};

// What LAMMPS's flags ask for. A centroid stress takes the plain per-atom virials of most terms.
Request request_of(int eflag, int vflag);

// The device tallies the virial pair by pair, also where LAMMPS would sum f . r.
int without_fdotr(int vflag);

// Hands an owner its term's tallies, which the force set has reported.
void deliver_tallies(ForceSet& forces, TallyOwner& owner, Request request);

// The base that a /gpu force style has beside its CPU class. It ties the style to the device term
// that does its work, and keeps the context alive.
class ForceStyle : public TallyOwner {
 public:
  // How far its neighbour list must reach; 0 if it has none.
  virtual double list_cutoff() const { return 0; }
  // Where large particles set that cutoff, how far the ghosts of the others must reach; see Ranges.
  struct ShortReach {
    double cutoff;
    std::vector<double> large_cutoffs = {};
    bool adds_radius = false;
  };
  virtual ShortReach short_reach() const { return {list_cutoff()}; }
  // Whether a listed pair costs so much that frequent rebuilds pay.
  virtual bool has_dear_pairs() const { return false; }
  // False after `pair_modify compute no` and its like.
  virtual bool computes() const { return true; }
  // Hands changed settings to the term. Returns whether they call for a rebuild.
  virtual bool update_term() = 0;
  // Reads the groups of any atoms that are new in the store. A rebuild follows if there are some.
  virtual void update_topology() {}
  // Reads anew the groups that these atoms hold. Returns whether the term must be sized anew.
  virtual bool revise_topology(const std::vector<int>& /*atoms*/) { return false; }
  // Sends the settings that LAMMPS may change between two evaluations without notice.
  virtual void before_evaluation() {}

  // What in the script makes the CPU class do all of the work in this run, or nothing.
  const std::string& cpu_reason() const { return cpu_reason_; }

  // For `package gpu verify`, which has compute() run the CPU class and compares the results.
  virtual bool has_cpu_result() const { return true; }
  void start_verifying() { verifying_ = true; }
  void stop_verifying() { verifying_ = false; }

 protected:
  explicit ForceStyle(LAMMPS_NS::LAMMPS* lmp);
  ~ForceStyle();

  // Joins the instance's force styles. Call it from the style's init, before making the term.
  // With a reason it stays out of them, and is a CPU style until the next call.
  void attach(const std::string& cpu_reason = {});
  Context& context() const { return *context_; }
  // Whether compute() must call the CPU class this time. All ranks call it.
  bool needs_cpu_class() const;
  // The body of a style's compute() otherwise.
  void evaluate(int eflag, int vflag);

  LAMMPS_NS::LAMMPS* const lammps_;
  bool verifying_ = false;

 private:
  std::shared_ptr<Context> context_;
  std::string cpu_reason_;
};

// Null if the host computes the style.
template <class Style>
const ForceStyle* on_device(const Style* style) {
  const auto* ours = dynamic_cast<const ForceStyle*>(style);
  return ours != nullptr && ours->cpu_reason().empty() ? ours : nullptr;
}

inline Tensor<double> tensor_at(const double* w) { return {w[0], w[1], w[2], w[3], w[4], w[5]}; }
void add_virial(const Tensor<double>& virial, double* to);
void add_to_pair(Request request, const Sums<double>& sums, LAMMPS_NS::Pair& pair);
void add_to_atoms(Request request, const std::vector<AtomSums>& sums, double* energies,
                  double** virials);

}  // namespace tessera
