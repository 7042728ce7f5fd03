#include "src/styles/pair/reaxff_pair.h"

#include "REAXFF/fix_acks2_reaxff.h"
#include "REAXFF/reaxff_api.h"
#include "comm.h"
#include "compute.h"
#include "lib/qeq/charge_solver.h"
#include "memory.h"
#include "neighbor.h"
#include "src/core/context.h"
#include "src/core/device_fix.h"
#include "src/core/registry.h"
#include "src/lammps/reaxff_potential.h"
#include "src/styles/pair/cpu_reasons.h"

namespace tessera {
namespace {

using LAMMPS_NS::Fix;
using reaxff::Term;

// Where compute pair has each Term.
constexpr int places[] = {0, 1, 2, 4, 5, 6, 7, 8, 9, 13};
constexpr int place_of_vdw = 10;
constexpr int place_of_coulomb = 11;

LAMMPS_NS::FixACKS2ReaxFF* acks2_fix(const LAMMPS_NS::Modify& modify) {
  const std::vector<Fix*> fixes = modify.get_fix_by_style("^acks2/reax");
  return fixes.empty() ? nullptr : dynamic_cast<LAMMPS_NS::FixACKS2ReaxFF*>(fixes.front());
}

template <class Style>
std::string first_cpu_reader(const char* kind, const std::vector<Style*>& readers) {
  for (const Style* reader : readers) {
    if (dynamic_cast<const FetchesBonds*>(reader) == nullptr)
      return fmt::format("{} {} {} without the suffix", kind, reader->id, reader->style);
  }
  return {};
}

}  // namespace

// The CPU class frees the force field only with its lists.
ReaxffPair::~ReaxffPair() {
  if (setup_flag != 0) return;
  ReaxFF::reax_interaction& file = api->system->reax_param;
  memory->destroy(file.gp.l);
  memory->destroy(file.sbp);
  memory->destroy(file.tbp);
  memory->destroy(file.thbp);
  memory->destroy(file.hbp);
  memory->destroy(file.fbp);
}

ReaxffPair* ReaxffPair::on_device(LAMMPS_NS::PairReaxFF* pair) {
  return tessera::on_device(pair) != nullptr ? dynamic_cast<ReaxffPair*>(pair) : nullptr;
}

// The CPU's charge fixes borrow the pair style's list.
const Fix* ReaxffPair::reader_of_list() const {
  for (const Fix* fix : all_fixes(modify)) {
    if (std::strstr(fix->style, "/reax") != nullptr &&
        dynamic_cast<const DeviceFix*>(fix) == nullptr) {
      return fix;
    }
  }
  return nullptr;
}

std::string ReaxffPair::own_cpu_reason() const {
  if (allocated == 0) return {};
  // That list is a full one.
  if (const Fix* fix = reader_of_list(); fix != nullptr && Context::of(lmp)->options.host_lists)
    return fmt::format("fix {} {} with package gpu neigh no or hybrid", fix->id, fix->style);
  for (const std::string& reason :
       {first_cpu_reader("fix", modify->get_fix_by_style("^reaxff/")),
        first_cpu_reader("compute", modify->get_compute_by_style("^reaxff/")),
        find_unlisted_special_pairs(*lmp, map)}) {
    if (!reason.empty()) return reason;
  }
  return {};
}

void ReaxffPair::init_style() {
  PairOnDevice::init_style();
  computes_on_host_ = !cpu_reason().empty();
  if (computes_on_host_) return;
  if (!std::exchange(checked_taper_, true)) check_reaxff_taper(*this);
  if (reader_of_list() != nullptr && neighbor->find_request(this) == nullptr) {
    neighbor->add_request(this,
                          LAMMPS_NS::NeighConst::REQ_GHOST | LAMMPS_NS::NeighConst::REQ_NEWTON_OFF);
  }
  // A torsion's outer order depends on all bonds of its last atom.
  ghost_reach_ = comm->nprocs > 1 ? 3 * longest_reaxff_bond(*this) : 0;
}

// The CPU class also calls it in each evaluation.
void ReaxffPair::setup() {
  if (computes_on_host_) PairReaxFF::setup();
}

void ReaxffPair::compute(int eflag, int vflag) {
  computes_on_host_ = needs_cpu_class();
  // NOLINTNEXTLINE(bugprone-parent-virtual-call)
  computes_on_host_ ? PairReaxFF::compute(eflag, vflag) : compute_on_device(eflag, vflag);
}

std::unique_ptr<PairKernels> ReaxffPair::make_kernels(System& system) {
  if (!workspace_) {
    workspace_.emplace(system);
    potentials_.emplace(system.device, "ReaxFF atoms");
  }
  reaxff::PotentialSource source;
  if (api->system->acks2_flag != 0) source = [this] { return potentials(); };
  return reaxff::make_kernels(system, read_reaxff(*this), source, term().exclusions(), *workspace_);
}

// Null unless fix acks2/reaxff has the device's only solver.
ChargeSolver* ReaxffPair::acks2_solver() const {
  const auto* fix = dynamic_cast<const DeviceFix*>(acks2_fix(*modify));
  if (fix == nullptr || !fix->obstacle().empty()) return nullptr;
  std::vector<ChargeSolver*> solvers;
  for (ForceStyle* style : context().styles.all()) {
    if (auto* solver = dynamic_cast<ChargeSolver*>(&style->term())) solvers.push_back(solver);
  }
  return solvers.size() == 1 ? solvers[0] : nullptr;
}

reaxff::Potentials ReaxffPair::potentials() const {
  ChargeSolver* solver = acks2_solver();
  if (solver == nullptr) return {potentials_->data(), 1};
  return {solver->history().data() + ChargeSolver::history_depth, solver->history().width()};
}

// Only in an offloaded step is each evaluation sure to follow the fix's solve on the host.
const std::string& ReaxffPair::host_reader() const {
  const Fix* fix = acks2_fix(*modify);
  const bool on_host = fix != nullptr && cpu_reason().empty() && acks2_solver() == nullptr;
  return host_reader_ = on_host ? fmt::format("fix {} {}", fix->id, fix->style) : "";
}

// The fix's solution has the charges of all atoms and ghosts, and then their potentials.
void ReaxffPair::before_evaluation() {
  DevicePair::before_evaluation();
  if (host_reader().empty()) return;
  const double* solved = acks2_fix(*modify)->get_s() + atom->nlocal + atom->nghost;
  potentials_->upload(context().system.stream, solved, atom->nlocal);
}

void ReaxffPair::add_sums(Request request, const Sums<double>& sums) {
  DevicePair::add_sums(request, sums);
  if (!request.energy || modify->get_compute_by_style("^pair$").empty()) return;
  std::fill_n(pvector, nextra, 0.0);
  if (!workspace_ || atom->natoms == 0) return;
  pvector[place_of_vdw] = sums.energy / term().scale();
  pvector[place_of_coulomb] = sums.coulomb_energy / term().scale();
  for (const reaxff::TermEnergies& copy :
       workspace_->energies.download(context().system.stream, Accumulator::copies)) {
    for (int k = 0; k < static_cast<int>(Term::count); ++k) {
      pvector[places[k]] += copy.of[k];
      pvector[k == static_cast<int>(Term::polarization) ? place_of_coulomb : place_of_vdw] -=
          copy.of[k];
    }
  }
}

reaxff::BondReport ReaxffPair::bonds(double least_order) {
  if (!workspace_ || atom->natoms == 0) return {};
  context().system.device.activate();
  return workspace_->network.report(least_order);
}

void ReaxffPair::reserve_species_rows() {
  if (atom->nmax <= nmax) return;
  nmax = atom->nmax;
  memory->destroy(tmpid);
  memory->destroy(tmpbo);
  memory->create(tmpid, nmax, MAXSPECBOND, "pair:tmpid");
  memory->create(tmpbo, nmax, MAXSPECBOND, "pair:tmpbo");
  std::fill_n(tmpbo[0], std::int64_t{nmax} * MAXSPECBOND, 0.0);
}

void add_reaxff_pair(Registry& registry) { registry.pair<ReaxffPair>("reaxff/gpu"); }

}  // namespace tessera
