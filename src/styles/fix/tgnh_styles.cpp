#include "fix_tgnpt_drude.h"
#include "fix_tgnvt_drude.h"
#include "lib/drude/grouped_thermostat.h"
#include "src/core/drude.h"
#include "src/core/temperature_reader.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/with_barostat.h"

namespace tessera {
namespace {

// Fix tgnvt/drude and tgnpt/drude. It copies the CPU class's state to the device and back.
template <class Cpu>
class GroupedGPU final : public WithBarostat<Cpu, GroupedThermostat> {
 public:
  using Base = WithBarostat<Cpu, GroupedThermostat>;
  using Base::Base;

  void init() override {
    Base::init();
    atoms_obstacle_ = first_obstacle(
        {group_obstacle(*this->lmp, *this->fix_drude, this->groupbit), molecule_obstacle()});
  }

  std::string obstacle() const override {
    if (max(this->mtchain, this->mpchain) > Chain::max_length)
      return fmt::format("a chain longer than {}", Chain::max_length);
    if (!among(this->temperature->style, "temp"))
      return fmt::format("compute {}", this->temperature->style);
    return first_obstacle({atoms_obstacle_, pairs_obstacle(*this->lmp),
                           this->pstat_flag != 0 ? barostat_obstacle() : ""});
  }

  StepAction& send_state() override {
    GroupedState state{this->time_step(), this->ramp(), this->boltz, this->force->mvv2e, {}};
    describe(state.mode[GroupedState::molecular], this->t_start, this->t_stop, this->t_freq,
             this->dof_mol);
    describe(state.mode[GroupedState::internal], this->t_start, this->t_stop, this->t_freq,
             this->dof_int);
    describe(state.mode[GroupedState::relative], this->tdrude_target, this->tdrude_target,
             this->tdrude_freq, this->dof_drude);
    exchange(state, {Toward::device});
    std::vector<double> inverse_masses(this->mass_mol, this->mass_mol + this->n_mol + 1);
    for (double& mass : inverse_masses) mass = mass > 0 ? 1 / mass : 0;
    this->action().upload(this->groupbit, state, inverse_masses,
                          drude_on_device(*this->lmp)->pairs());
    if (this->pstat_flag != 0) send_barostat();
    return this->action();
  }

  void fetch_state() override {
    GroupedState state = this->action().reported();
    exchange(state, {Toward::host});
    this->temp_computed_end_of_step = true;
    if (this->pstat_flag == 0) return;
    NoseHooverState of_box = this->action().reported_barostat();
    exchange(of_box, {Toward::host});
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (this->pstat_flag != 0) this->pressure->addstep(step + 1);
  }

 private:
  // The CPU takes the momentum of the atoms without a molecule for their velocity.
  std::string molecule_obstacle() const {
    const LAMMPS_NS::Atom& atoms = *this->atom;
    if (atoms.rmass != nullptr) return "per-atom masses";
    int has_loose_atoms = atoms.molecule == nullptr ? 1 : 0;
    for (int i = 0; i < atoms.nlocal && has_loose_atoms == 0; ++i) {
      if ((atoms.mask[i] & this->groupbit) != 0 && atoms.molecule[i] <= 0) has_loose_atoms = 1;
    }
    MPI_Allreduce(MPI_IN_PLACE, &has_loose_atoms, 1, MPI_INT, MPI_MAX, this->world);
    return has_loose_atoms != 0 ? "atoms without a molecule" : "";
  }

  std::string barostat_obstacle() const {
    if (this->t_start != this->t_stop) return "a ramp of the temperature";
    if (!this->rfix.empty()) return "rigid bodies";
    return pressure_obstacle(*this->pressure, *this->temperature);
  }

  void describe(ThermalMode& mode, double start, double stop, double frequency,
                double freedoms) const {
    mode.start = start;
    mode.stop = stop;
    mode.frequency = frequency;
    mode.freedoms = freedoms;
    mode.chain.length = this->mtchain;
    mode.chain.substeps = this->nc_tchain;
    mode.chain.drag_factor = 1;
  }

  void send_barostat() {
    NoseHooverState state{};
    state.step = this->time_step();
    state.ramp = this->ramp();
    state.atom_count = static_cast<double>(this->atom->natoms);
    state.boltzmann = this->boltz;
    state.thermostat.target = this->t_target;
    this->describe_barostat(state, 1);
    exchange(state, {Toward::device});
    this->action().add_barostat({this->groupbit,
                                 Rotation{},
                                 all_atoms,
                                 read_temperature(*this->lmp, *this->temperature),
                                 {}},
                                state);
  }

  void exchange(GroupedState& state, StateCopy copy) {
    auto& [molecular, internal, relative] = state.mode;
    copy.chain(molecular.chain, this->etamol, this->etamol_dot, this->etamol_dotdot,
               this->etamol_mass);
    copy.chain(internal.chain, this->etaint, this->etaint_dot, this->etaint_dotdot,
               this->etaint_mass);
    copy.chain(relative.chain, this->etadrude, this->etadrude_dot, this->etadrude_dotdot,
               this->etadrude_mass);
    copy(&this->t_target, &internal.target, 1);
    copy(&this->ke2mol_target, &molecular.kinetic_target, 1);
    copy(&this->ke2int_target, &internal.kinetic_target, 1);
    copy(&this->ke2drude_target, &relative.kinetic_target, 1);
    copy(&this->t_mol, &molecular.current, 1);
    copy(&this->t_int, &internal.current, 1);
    copy(&this->t_drude, &relative.current, 1);
  }

  void exchange(NoseHooverState& state, StateCopy copy) {
    copy(&this->tdof, &state.degrees_of_freedom, 1);
    copy(&this->t_current, &state.thermostat.current, 1);
    this->exchange_barostat(state.barostat, copy);
  }

  std::string atoms_obstacle_;
};

}  // namespace

void add_tgnh_styles(Registry& registry) {
  registry.fix<GroupedGPU<LAMMPS_NS::FixTGNPTDrude>>("tgnpt/drude/gpu");
  registry.fix<GroupedGPU<LAMMPS_NS::FixTGNVTDrude>>("tgnvt/drude/gpu");
}

}  // namespace tessera
