#include "atom.h"
#include "fix_external.h"
#include "lib/external/callers_forces.h"
#include "src/core/fix_access_table.h"
#include "src/core/registry.h"
#include "src/lammps/enums.h"
#include "src/lammps/lists.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

namespace {

// Fix external. LAMMPS's array of forces stays current on the host, and the device has a copy that
// is renewed whenever the caller may have written to it.
class ExternalGPU final : public PerAtomFix<LAMMPS_NS::FixExternal, AddCarried, CallersForces> {
 public:
  ExternalGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
      : PerAtomFix(lmp, count, arguments) {
    nevery = napply;
  }

  std::string obstacle() const override {
    if (mode == lammps_enum::by_callback && ncall == 1) return "a callback on every step";
    for (Fix* fix : all_fixes(modify)) {
      if (fix != this && may_write_forces(fix))
        return fmt::format("fix {}, which may set its forces", fix->id);
    }
    return {};
  }

  // The callback gets the positions as they are.
  bool sees_wrapping() const override { return mode == lammps_enum::by_callback; }

  StepAction& send_state() override {
    action().upload_virial(tensor_at(user_virial));
    may_be_written_ = false;
    return PerAtomFix::send_state();
  }
  // Whatever takes whole atoms may run the caller's code, as a python variable does.
  void fetch_atom_state() override { may_be_written_ = true; }

  void begin_step(LAMMPS_NS::bigint /*step*/) override {
    called_ = false;
    if (may_be_written_ && !context().atoms.device_is_lost()) send_forces();
  }

  Access access_at(Hook hook, LAMMPS_NS::bigint step) const override {
    return hook == Hook::post_force && calls_back(step) ? Access::everything() : Access{};
  }
  void run_at(Hook /*hook*/) override {
    callback(ptr_caller, update->ntimestep, atom->nlocal, atom->tag, atom->x, fexternal);
    called_ = true;
    send_forces();
  }
  // Only the host has the per-atom energies and virials that a callback sets.
  Access access_on(LAMMPS_NS::bigint step) const override {
    const bool tallied = update->eflag_atom == step || update->vflag_atom == step;
    return calls_back(step) && tallied ? Access::of_owned_atoms() : Access{};
  }

  Request start_tallies(int eflag, int vflag) override {
    if (!called_) ev_init(eflag, vflag);
    std::fill_n(virial, 6, 0.0);
    return action().answerable(request_of(0, vflag));
  }

  // The CPU class clears the forces as it grows, which a resident run makes it do on other steps.
  void grow_arrays(int capacity) override {
    const bool in_steps = update->whichflag != 0 && update->setupflag == 0;
    std::vector<double> kept;
    if (in_steps && atom->nlocal > 0) kept.assign(fexternal[0], fexternal[atom->nlocal - 1] + 3);
    PerAtomFix::grow_arrays(capacity);
    if (!kept.empty()) std::copy(kept.begin(), kept.end(), fexternal[0]);
  }

 private:
  AddCarried operation() override { return {}; }
  CarriedValues::Reader carried() const override {
    return [this](int host, double* values) { std::copy_n(fexternal[host], 3, values); };
  }

  bool calls_back(LAMMPS_NS::bigint step) const {
    return mode == lammps_enum::by_callback && step % ncall == 0;
  }

  // Whether it may run the caller's code inside a step, before the forces are applied.
  bool may_write_forces(Fix* fix) const {
    using namespace LAMMPS_NS::FixConst;
    if (const auto* other = dynamic_cast<const ExternalGPU*>(fix))
      return other->mode == lammps_enum::by_callback;
    constexpr int hooks = INITIAL_INTEGRATE | POST_INTEGRATE | PRE_FORCE | PRE_REVERSE | POST_FORCE;
    return (modify->get_fix_mask(fix) & hooks) != 0 && dynamic_cast<DeviceFix*>(fix) == nullptr &&
           dynamic_cast<PackageFix*>(fix) == nullptr && !declared_fix_access(fix->style);
  }

  void send_forces() {
    action().upload_virial(tensor_at(user_virial));
    action().carried().load(carried());
    may_be_written_ = false;
  }

  bool may_be_written_ = false;
  bool called_ = false;  // in the step under way
};

}  // namespace

void add_external(Registry& registry) { registry.fix<ExternalGPU>("external/gpu"); }

}  // namespace tessera
