#include "lib/pair/water_pairs.h"

#include "lib/runtime/kernel.h"

namespace tessera {

namespace {

// One thread copies one slot's coordinates, and moves an oxygen's to its charge site.
template <class Real>
struct PlaceCharges {
  AtomStore::View atoms;
  PairAtoms::View<Real> slots;
  WaterSites::View water;
  double steps_per_length;
  PairAtom<Real>* charges;
  Vec4<Real>* forces;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot < atoms.count + atoms.remotes) forces[slot] = {};
    if (slot >= atoms.count + slots.state->ghosts) return;
    PairAtom<Real> charge = load(slots.atoms + slot);
    const Vec3d offset = water.offset(atoms, load(&slots.info[slot].source));
    if constexpr (std::is_same_v<Real, double>) {
      charge.position += offset;
    } else {
      const Vec3d steps = offset * steps_per_length;
      const Vec3<std::int64_t> fixed{round_to_int64(steps.x), round_to_int64(steps.y),
                                     round_to_int64(steps.z)};
      charge.position += fixed.as<std::uint32_t>();
    }
    charges[slot] = charge;
  }
};

const StandInKernels& with_stand_ins(const PairKernels& kernels) {
  return dynamic_cast<const StandInKernels&>(kernels);
}

}  // namespace

// The Coulomb pass goes first, so that only its per-atom tallies are shared with the hydrogens.
class WaterPairs::Kernels final : public PairKernels, public TileKernels {
 public:
  Kernels(const WaterPairs& pairs, std::unique_ptr<PairKernels> vdw,
          std::unique_ptr<PairKernels> coulomb)
      : pairs_(pairs), vdw_(std::move(vdw)), coulomb_(std::move(coulomb)) {}

  const TileKernels* on_tiles() const override {
    if (vdw_ && vdw_->on_tiles() == nullptr) return nullptr;
    return coulomb_->on_tiles() != nullptr ? this : nullptr;
  }

  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    const int pieces = list.work_capacity();
    with_stand_ins(*coulomb_).compute(stream, list.view(), pieces, pairs_.place_charges(stream),
                                      weights, outputs);
    pairs_.share(stream, outputs);
    if (!vdw_) return;
    with_stand_ins(*vdw_).compute(stream, pairs_.without_hydrogens_.view(list), pieces, {}, weights,
                                  outputs);
  }

  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    with_stand_ins(*coulomb_).compute(stream, list, pairs_.place_charges(stream), weights, outputs);
    pairs_.share(stream, outputs);
    if (vdw_) vdw_->compute(stream, list, weights, outputs);
  }

 private:
  const WaterPairs& pairs_;
  std::unique_ptr<PairKernels> vdw_, coulomb_;
};

WaterPairs::WaterPairs(System& system, const WaterModel& model)
    : system_(system),
      water_(system, model),
      charges_(system.device, "TIP4P sites", system.precision),
      without_hydrogens_(system) {}

std::unique_ptr<PairKernels> WaterPairs::compose(std::unique_ptr<PairKernels> vdw,
                                                 std::unique_ptr<PairKernels> coulomb) {
  has_vdw_ = vdw != nullptr;
  return std::make_unique<Kernels>(*this, std::move(vdw), std::move(coulomb));
}

void WaterPairs::reserve(const TileList* tiles) {
  water_.reserve();
  charges_.reserve(system_.slots.capacity());
  if (tiles != nullptr && has_vdw_) without_hydrogens_.reserve(*tiles);
}

void WaterPairs::rebuild(Stream& stream, const TileList* tiles, double cutoff) {
  water_.rebuild(stream, cutoff + system_.slots.ranges().skin);
  if (tiles != nullptr && has_vdw_) without_hydrogens_.rebuild(stream, *tiles, model().hydrogen);
}

StandIns WaterPairs::place_charges(Stream& stream) const {
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    const PairAtoms::View<Real> slots = system_.pair_atoms.view<Real>(system_.slots);
    // There is room for more ghosts than there are remote atoms.
    for_each(stream, system_.slots.capacity(),
             PlaceCharges<Real>{system_.atoms.view(), slots, water_.view(), 1.0 / slots.resolution,
                                charges_.data<Real>(), water_.forces().data<Real>()});
  });
  return {&charges_, &water_.forces()};
}

void WaterPairs::share(Stream& stream, const Outputs& outputs) const {
  if (!outputs.request.discards_forces) water_.share_forces(stream);
  if (outputs.request.per_atom()) water_.share_tallies(stream, outputs.atom_sums);
}

}  // namespace tessera
