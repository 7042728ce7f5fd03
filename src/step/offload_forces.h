#pragma once

#include <vector>

#include "lammps.h"
#include "lmptype.h"
#include "step/force_style.h"
#include "step/offload.h"

namespace tessera {

// Evaluates force styles on the device for atoms that live in LAMMPS's arrays.
class OffloadForces {
 public:
  OffloadForces(LAMMPS_NS::LAMMPS* lmp, System& system, ForceSet& forces)
      : lmp_(lmp), system_(system), forces_(forces), offload_(system, forces) {}

  void add(ForceStyle& style);
  void remove(ForceStyle& style);
  bool has_pair_style() const;

  // The next evaluation reads all of the atoms' data again.
  void atoms_rearranged() { reload_ = true; }

  // The results are in LAMMPS's arrays on return, unless a Batch is open.
  void evaluate(ForceStyle& style, Request request);

  // While one is open, evaluations share one upload and run beside the host, until collect().
  class Batch {
   public:
    explicit Batch(OffloadForces& owner) : owner_(owner) { owner.batching_ = true; }
    ~Batch() {
      owner_.batching_ = false;
      owner_.jobs_.clear();
    }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

    void collect() { owner_.collect(); }

   private:
    OffloadForces& owner_;
  };

 private:
  struct Job {
    ForceStyle* style;
    Request request;
  };

  void upload();
  void collect();
  Ranges ranges() const;

  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  ForceSet& forces_;
  Offload offload_;
  std::vector<ForceStyle*> styles_;
  std::vector<Job> jobs_;
  std::vector<AtomProperties> properties_;
  LAMMPS_NS::bigint host_builds_ = -1;
  bool reload_ = true;
  bool batching_ = false;
};

}  // namespace tessera
