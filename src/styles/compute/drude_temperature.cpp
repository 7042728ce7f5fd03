#include "compute_temp_drude.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/device_compute.h"
#include "src/core/drude.h"
#include "src/styles/compute/compute_on_device.h"

namespace tessera {
namespace {

// Compute temp/drude.
class TempDrudeGPU final : public ComputeOnDevice<LAMMPS_NS::ComputeTempDrude>,
                           public DeviceSample {
 public:
  using ComputeOnDevice::ComputeOnDevice;

  int modify_param(int count, char** arguments) override {
    const int used = ComputeOnDevice::modify_param(count, arguments);
    has_bias_ |= used > 0;
    return used;
  }

  std::optional<AtomQuantities> inputs() const override {
    if (has_bias_ || drude_on_device(*lmp) == nullptr) return std::nullopt;
    return AtomQuantities{};
  }

  void compute_vector() override {
    if (!context_ || !inputs()) return ComputeOnDevice::compute_vector();
    invoked_vector = update->ntimestep;
    DrudePairs::Kinetic sums =
        atoms_on_device() ? drude_on_device(*lmp)->pairs().measure(groupbit) : measure_on_host();
    context_->system.ranks.sum(&sums.of_centres, 2);
    // It counts the degrees of freedom, into the third and fourth values.
    if (dynamic != 0) setup();
    vector[4] = force->mvv2e * sums.of_centres / 2;
    vector[5] = force->mvv2e * sums.relative / 2;
    for (int k = 0; k < 2; ++k) vector[k] = 2 * vector[4 + k] / (vector[2 + k] * force->boltz);
  }

 private:
  struct Particle {
    int core_id;
    double mass;
    Vec3d velocity;
  };

  Particle particle(int index, int core_id) const {
    return {core_id, atom->rmass != nullptr ? atom->rmass[index] : atom->mass[atom->type[index]],
            as_vectors(atom->v)[index]};
  }

  std::vector<Particle> from_all_ranks(const std::vector<Particle>& mine) const {
    const std::vector<int> bytes =
        context_->system.ranks.gather(static_cast<int>(mine.size() * sizeof(Particle)));
    std::vector<int> starts{0};
    for (const int count : bytes) starts.push_back(starts.back() + count);
    std::vector<Particle> all(starts.back() / sizeof(Particle));
    MPI_Allgatherv(mine.data(), static_cast<int>(mine.size() * sizeof(Particle)), MPI_BYTE,
                   all.data(), bytes.data(), starts.data(), MPI_BYTE, world);
    return all;
  }

  // The CPU class reads the velocities of ghosts, which are half a step old, if they exist at all.
  DrudePairs::Kinetic measure_on_host() const {
    const DrudePairs::Reader partner_of =
        partner_reader(*atom, static_cast<const LAMMPS_NS::FixDrude&>(*drude_fix(*lmp)));
    const auto owned = [&](int id) {
      const int index = atom->map(id);
      return index < atom->nlocal ? index : -1;
    };
    DrudePairs::Kinetic sums{};
    const auto add = [&](int index, const Particle& drude) {
      if (index < 0 || (atom->mask[index] & groupbit) == 0) return;
      const Particle core = particle(index, 0);
      sums += DrudePairs::Kinetic::of({core.mass, drude.mass}, core.velocity, drude.velocity);
    };
    std::vector<Particle> away_from_core;
    for (int index = 0; index < atom->nlocal; ++index) {
      const int core_id = -partner_of(index);
      if (core_id == 0) add(index, {});
      if (core_id <= 0) continue;
      add(owned(core_id), particle(index, core_id));
      if (owned(core_id) < 0) away_from_core.push_back(particle(index, core_id));
    }
    for (const Particle& drude : from_all_ranks(away_from_core)) add(owned(drude.core_id), drude);
    return sums;
  }

  bool has_bias_ = false;
};

}  // namespace

void add_drude_temperature(Registry& registry) { registry.compute<TempDrudeGPU>("temp/drude/gpu"); }

}  // namespace tessera
