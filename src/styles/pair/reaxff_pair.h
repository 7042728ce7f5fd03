#pragma once

#include "REAXFF/pair_reaxff.h"
#include "lib/reaxff/reaxff.h"
#include "src/styles/pair/pair_gpu.h"
#include "src/styles/pair/read_on_host.h"

namespace tessera {

class ChargeSolver;

// Marks a fix or a compute that fetches the bonds from the device. The CPU's own look for them in
// the CPU class.
class FetchesBonds {};

// Pair style reaxff. The CPU class allocates its lists only if it has to compute.
class ReaxffPair final : public PairOnDevice<LAMMPS_NS::PairReaxFF>, public ReadOnHost {
 public:
  using PairOnDevice::PairOnDevice;
  ~ReaxffPair() override;

  // Null unless the bonds are on the device.
  static ReaxffPair* on_device(LAMMPS_NS::PairReaxFF* pair);

  void init_style() override;
  void setup() override;
  void compute(int eflag, int vflag) override;

  double list_cutoff() const override { return max(ghost_reach_, DevicePair::list_cutoff()); }
  void before_evaluation() override;
  void add_sums(Request request, const Sums<double>& sums) override;
  const std::string& host_reader() const override;

  // This rank's bonds of the last evaluation that have at least this order.
  reaxff::BondReport bonds(double least_order);
  // Compute SPEC/ATOM reads an array of orders, which then has room for all atoms.
  void reserve_species_rows();
  bool takes_part(int type) const { return map[type] >= 0; }

 private:
  std::string own_cpu_reason() const override;
  std::unique_ptr<PairKernels> make_kernels(System& system) override;
  const LAMMPS_NS::Fix* reader_of_list() const;
  ChargeSolver* acks2_solver() const;
  reaxff::Potentials potentials() const;

  std::optional<reaxff::Workspace> workspace_;
  // For fix acks2/reaxff on the host.
  std::optional<Buffer<double>> potentials_;
  mutable std::string host_reader_;
  double ghost_reach_ = 0;
  bool computes_on_host_ = false;
  bool checked_taper_ = false;
};

}  // namespace tessera
