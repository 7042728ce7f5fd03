// The computes that look at each atom's neighbours. They run on the device in every kind of run.
#include "comm.h"
#include "compute_centro_atom.h"
#include "compute_cluster_atom.h"
#include "compute_cna_atom.h"
#include "compute_coord_atom.h"
#include "compute_orientorder_atom.h"
#include "compute_rdf.h"
#include "domain.h"
#include "force.h"
#include "lib/analysis/analyses.h"
#include "pair.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/neighbor_settings.h"
#include "src/core/registry.h"
#include "src/lammps/computes.h"
#include "src/styles/compute/atom_values_gpu.h"

namespace tessera {
namespace {

template <class Cpu>
class StructureGPU : public AtomValuesGPU<Cpu> {
 public:
  using AtomValuesGPU<Cpu>::AtomValuesGPU;

 protected:
  virtual double cutoff_sq() const = 0;
  virtual void analyze(const AtomAnalysis& analysis) = 0;

 private:
  void evaluate(double* values) final {
    Context& context = *this->context_;
    const NeighborView near =
        context.find_neighbors(query_of_usual_list(*this->lmp, std::sqrt(cutoff_sq())));
    context.system.timer.time(context.system.stream, "analysis", [&] {
      analyze({context.neighborhood, near, this->groupbit, cutoff_sq(), values});
    });
  }
};

struct CoordinationGPU final : StructureGPU<LAMMPS_NS::ComputeCoordAtom> {
  using StructureGPU::StructureGPU;

  bool has_device_form() const override { return cstyle == CUTOFF; }
  double cutoff_sq() const override { return cutsq; }
  void analyze(const AtomAnalysis& analysis) override {
    std::vector<TypeRange> types(ncol);
    for (int column = 0; column < ncol; ++column)
      types[column] = {typelo[column] - 1, typehi[column] - 1};
    count_neighbors(analysis, jgroupbit, types);
  }
};

struct CommonNeighborsGPU final : StructureGPU<LAMMPS_NS::ComputeCNAAtom> {
  using StructureGPU::StructureGPU;

  double cutoff_sq() const override { return cutsq; }
  void analyze(const AtomAnalysis& analysis) override {
    const Crowding own = classify_lattices(analysis);
    Communicator& ranks = context_->system.ranks;
    const double neighbors = ranks.sum(1.0 * own.of_neighbors);
    const double common = ranks.sum(1.0 * own.of_common_neighbors);
    if (comm->me != 0) return;
    if (neighbors > 0)
      error->warning(FLERR, "Too many neighbors in CNA for {:.0f} atoms", neighbors);
    if (common > 0) error->warning(FLERR, "Too many common neighbors in CNA: {:.0f}x", common);
  }
};

struct CentrosymmetryGPU final : StructureGPU<LAMMPS_NS::ComputeCentroAtom> {
  using StructureGPU::StructureGPU;

  bool has_device_form() const override { return axes_flag == 0 && nnn <= most_nearest_neighbors; }
  double cutoff_sq() const override { return square(force->pair->cutforce); }
  void analyze(const AtomAnalysis& analysis) override { measure_centrosymmetry(analysis, nnn); }
};

struct BondOrderGPU final : StructureGPU<LAMMPS_NS::ComputeOrientOrderAtom> {
  using StructureGPU::StructureGPU;

  bool has_device_form() const override {
    return nnn <= most_nearest_neighbors && qmax <= BondOrderSettings::highest_degree;
  }
  double cutoff_sq() const override { return cutsq; }
  void analyze(const AtomAnalysis& analysis) override {
    const int weights = wlflag + wlhatflag != 0 ? widx_max : 0;
    measure_bond_order(analysis, {{qlist, qlist + nqlist},
                                  nnn,
                                  wlflag != 0,
                                  wlhatflag != 0,
                                  qlcompflag != 0 ? iqlcomp : -1,
                                  {w3jlist, w3jlist + weights},
                                  ncol});
  }
};

struct ClustersGPU final : StructureGPU<LAMMPS_NS::ComputeClusterAtom> {
  using StructureGPU::StructureGPU;

  double cutoff_sq() const override { return cutoff_sq_of(*this); }
  void analyze(const AtomAnalysis& analysis) override { label_clusters(analysis); }
};

class RdfGPU final : public ComputeOnDevice<LAMMPS_NS::ComputeRDF>, public DeviceSample {
 public:
  using ComputeOnDevice::ComputeOnDevice;

  void compute_array() override {
    if (!context_) return ComputeOnDevice::compute_array();
    invoked_array = update->ntimestep;
    if (std::exchange(natoms_old, atom->natoms) != atom->natoms) dynamic = 1;
    if (dynamic != 0) init_norm();
    const std::vector<double> counts = with_lammps_errors(lmp, [&] { return count(); });
    for (int k = 0; k < npairs; ++k) normalize(k, &counts[std::size_t{1} * k * nbin]);
  }

 private:
  std::vector<double> count() {
    NeighborQuery query = query_of_usual_list(*lmp, nbin * delr);
    if (cutflag != 0) std::fill(query.listed_sq.begin(), query.listed_sq.end(), HUGE_VAL);
    // Lists keep these pairs for the sake of a kspace style.
    for (int bonds = 1; bonds <= 3; ++bonds) {
      if (force->special_lj[bonds] == 0 && force->special_coul[bonds] == 0)
        query.skipped_kinds |= 1U << bonds;
    }
    std::vector<TypeRange> types;
    for (int k = 0; k < npairs; ++k)
      types.insert(types.end(), {{ilo[k] - 1, ihi[k] - 1}, {jlo[k] - 1, jhi[k] - 1}});
    const NeighborView near = context_->find_neighbors(query);
    System& system = context_->system;
    std::vector<double> counts;
    system.timer.time(system.stream, "analysis", [&] {
      counts = count_pairs(context_->neighborhood, near, groupbit, types, nbin, delrinv);
    });
    system.ranks.sum(counts.data(), static_cast<int>(counts.size()));
    return counts;
  }

  void normalize(int k, const double* counts) {
    const Box box = read_box(*lmp);
    const double pairs = 1.0 * icount[k] * jcount[k] - duplicates[k];
    const double centres = has_swapped_types(*this, k) ? jcount[k] : icount[k];
    double inside = 0;
    for (int shell = 0; shell < nbin; ++shell) {
      const double volume = box.ball_volume((shell + 1) * delr) - box.ball_volume(shell * delr);
      inside += counts[shell];
      array[shell][2 * k + 1] = pairs > 0 ? counts[shell] * box.volume() / (volume * pairs) : 0;
      array[shell][2 * k + 2] = pairs > 0 ? inside / centres : 0;
    }
  }
};

}  // namespace

void add_structure_computes(Registry& registry) {
  registry.compute<CentrosymmetryGPU>("centro/atom/gpu");
  registry.compute<ClustersGPU>("cluster/atom/gpu");
  registry.compute<CommonNeighborsGPU>("cna/atom/gpu");
  registry.compute<CoordinationGPU>("coord/atom/gpu");
  registry.compute<BondOrderGPU>("orientorder/atom/gpu");
  registry.compute<RdfGPU>("rdf/gpu");
}

}  // namespace tessera
