#pragma once

#include "lib/actions/step_action.h"
#include "lib/atoms/carried_values.h"

namespace tessera {

enum class DrudeRole : std::int16_t { none, core, drude };

// An atom's part in a dipole.
struct alignas(16) DrudeLink {
  int partner;  // a store index, which may be a remote atom's; without a role, the atom's own
  DrudeRole role;
  Vec3<std::int16_t> shift;  // the box lengths that bring the Drude particle to its core

  TESSERA_HOST_DEVICE int core(int atom) const { return role == DrudeRole::drude ? partner : atom; }
  TESSERA_HOST_DEVICE int drude(int atom) const { return role == DrudeRole::core ? partner : atom; }
};

struct alignas(16) DipoleMasses {
  double core, drude;

  TESSERA_HOST_DEVICE double total() const { return core + drude; }
  TESSERA_HOST_DEVICE double reduced() const { return core * drude / total(); }
  TESSERA_HOST_DEVICE double drude_share() const { return drude / total(); }
};

// Fix drude: joins each core to its Drude particle. It keeps the partners by ID, and looks them up
// at each rebuild, so it queues nothing on other steps. The two ranks of a split dipole have each
// other's member on the constraint route.
class DrudePairs final : public StepAction {
 public:
  // Gives the ID of a host atom's partner: negated for a Drude particle, and 0 for none.
  using Reader = std::function<int(int host)>;

  // Sums of m v^2.
  struct Kinetic {
    double of_centres;  // with the atoms that are in no dipole
    double relative;

    static TESSERA_HOST_DEVICE Kinetic of(DipoleMasses masses, Vec3d of_core, Vec3d of_drude) {
      const Vec3d apart = of_drude - of_core;
      return {masses.total() * norm_sq(of_core + apart * masses.drude_share()),
              masses.reduced() * norm_sq(apart)};
    }
    void operator+=(const Kinetic& b) {
      *this = {of_centres + b.of_centres, relative + b.relative};
    }
  };

  explicit DrudePairs(System& system);

  // Reads the atoms that are new in the store. A rebuild must follow if there are any.
  void follow(const Reader& read);
  // The same before a step, whose first half may need the links ahead of any rebuild.
  void follow_before_step(const Reader& read);

  // These two have an entry for each owned atom, in store order.
  const DrudeLink* links() const { return links_.data(); }
  // Where the direct transform leaves the masses for the inverse.
  DipoleMasses* real_masses() const { return real_masses_.data(); }

  void share_velocities(Stream& stream) const;
  // This rank's part, for the dipoles whose core is in the group. Collective; blocks.
  Kinetic measure(int group);

  bool acts_only_after_forces() const override { return true; }
  void reserve() override;
  void rebuild(Stream& stream) override;

 private:
  CarriedValues partners_;
  Buffer<DrudeLink> links_;
  Buffer<DipoleMasses> real_masses_;
  Buffer<Accumulator> kinetic_;
};

}  // namespace tessera
