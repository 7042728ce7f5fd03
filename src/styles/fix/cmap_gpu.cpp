#include "src/styles/fix/cmap_gpu.h"

#include "atom.h"
#include "modify.h"
#include "src/core/errors.h"
#include "src/core/fix_forces.h"

namespace tessera {

namespace {

constexpr int map_count = 6;  // the CPU's, however many the file has

bool has_bonds(const LAMMPS_NS::Atom& atom) { return atom.molecular != LAMMPS_NS::Atom::ATOMIC; }

}  // namespace

// Presents the cross terms to the force pipeline, and adds their tallies to the fix's.
class CmapGPU::CrossTerms final : public FixForces {
 public:
  explicit CrossTerms(CmapGPU& fix) : FixForces(fix.lmp), fix_(fix) {
    attach();
    term_ = std::make_unique<TorsionMapTerm>(context().system, fix.read_maps());
  }

  TorsionMapTerm& term() override { return *term_; }

  bool computes() const override { return fix_.host_reason.empty(); }

  bool update_term() override {
    term_->set_contributions({fix_.thermo_energy != 0, fix_.thermo_virial != 0});
    return false;
  }

  // The CPU stops at a missing atom whatever `thermo_modify lost/bond` says.
  void update_topology() override {
    if (!has_bonds(*lammps_->atom)) return;
    term_->topology().update(MissingPartners::stop,
                             [&](int first_atom) { return fix_.read_groups(first_atom); });
  }

  Request start_tallies(int eflag, int vflag) override {
    if (!computes()) return {};
    fix_.eflag_caller = eflag;
    fix_.ev_init(eflag, vflag);
    return term_->answerable(request_of(eflag, vflag));
  }

  void add_sums(Request request, const Sums<double>& sums) override {
    if (request.virial) add_virial(sums.virial, fix_.virial);
  }

  void add_atom_sums(Request request, const std::vector<AtomSums>& sums) override {
    add_to_atoms(request, sums, fix_.eatom, fix_.vatom);
  }

 private:
  CmapGPU& fix_;
  std::unique_ptr<TorsionMapTerm> term_;
};

CmapGPU::CmapGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
    : FixOnDevice(lmp, count, arguments) {}

CmapGPU::~CmapGPU() = default;

void CmapGPU::init() {
  FixOnDevice::init();
  if (cross_terms_) return;
  with_lammps_errors(lmp, [&] { cross_terms_ = std::make_unique<CrossTerms>(*this); });
}

std::string CmapGPU::obstacle() const {
  // Remote atoms come only as far as bonds may reach.
  if (!has_bonds(*atom)) return "an atom style without bonds";
  // On the CPU an earlier fix sees the forces without the cross terms. Langevin reads no force.
  for (int index = 0; modify->fix[index] != this; ++index) {
    const Fix& earlier = *modify->fix[index];
    const std::string kind = earlier.style;
    const bool on_forces = (modify->fmask[index] & LAMMPS_NS::FixConst::POST_FORCE) != 0;
    if (on_forces && kind != "GPU" && kind != "cmap" && kind != "langevin") {
      return fmt::format("fix {} defined before it", earlier.id);
    }
  }
  return {};
}

StepAction& CmapGPU::send_state() {
  action().configure(cross_terms_->term().report());
  return action();
}

void CmapGPU::fetch_state() { ecmap = cross_terms_->term().reported_energy(); }

// The CPU's derivatives are by degrees, and their grids start at 0 rather than at -180.
std::vector<TorsionMapTerm::Map> CmapGPU::read_maps() const {
  constexpr int cells = TorsionMapTerm::cells;
  constexpr double degrees = 360.0 / cells;
  std::vector<TorsionMapTerm::Map> maps(map_count);
  for (int map = 0; map < map_count; ++map) {
    for (int row = 0; row < cells; ++row) {
      for (int column = 0; column < cells; ++column) {
        const auto slope = [&](double*** grids) {
          return grids[map][(row + cells / 2) % cells][(column + cells / 2) % cells] * degrees;
        };
        maps[map][row][column] = {cmapgrid[map][row][column], slope(d1cmapgrid), slope(d2cmapgrid),
                                  slope(d12cmapgrid) * degrees};
      }
    }
  }
  return maps;
}

// Every member has a copy of a group, and the middle one holds it. The CPU class reports a type
// that has no map.
HostTopology CmapGPU::read_groups(int first_atom) const {
  HostTopology groups;
  for (int i = first_atom; i < atom->nlocal; ++i) {
    for (int k = 0; k < num_crossterm[i]; ++k) {
      const int type = crossterm_type[i][k];
      if (crossterm_atom3[i][k] != atom->tag[i] || type < 1 || type > map_count) continue;
      groups.add_five({{crossterm_atom1[i][k], crossterm_atom2[i][k], crossterm_atom3[i][k],
                        crossterm_atom4[i][k]}},
                      crossterm_atom5[i][k], {i, type - 1});
    }
  }
  return groups;
}

}  // namespace tessera
