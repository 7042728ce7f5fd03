#include <optional>
#include <tuple>

#include "group.h"
#include "src/core/registry.h"
#include "src/lammps/chunks.h"
#include "src/lammps/device_chunks.h"
#include "src/styles/compute/compute_on_device.h"

namespace tessera {
namespace {

// Compute chunk/atom, which owns the device's buffers for all that sum over its chunks. Types,
// molecules and groups are always current on the host, so the CPU class still counts such chunks,
// but only after those have changed. Whoever reads the per-atom values gets the CPU class's.
class ChunkAtomGPU final : public ComputeOnDevice<LAMMPS_NS::ComputeChunkAtom>,
                           public DeviceChunks {
 public:
  using ComputeOnDevice::ComputeOnDevice;

  // The buffers belong to the context, which init() may replace.
  void init() override {
    if (Context::find(*lmp) != context_) sums_.reset();
    counted_at_.reset();
    listed_at_.reset();
    ComputeOnDevice::init();
  }

  bool has_device() const override { return context_ != nullptr; }

  int count_chunks() override {
    if (!is_due_to_count(*this)) return setup_chunks();
    const AtomStore& atoms = context_->system.atoms;
    const Population now{atoms.loads(), atoms.edits(), atoms.global_count()};
    if (source_of_chunks(*this) == ChunkSource::bins) {
      count_bins(*this);
    } else if (!context_->system.ranks.any(counted_at_ != now) && group->dynamic[igroup] == 0) {
      keep_count(*this);
    } else {
      count_keys(*this);
      counted_at_ = now;
    }
    return nchunk;
  }

  ChunkSums& assign_atoms(int other_group) override {
    if (!sums_) sums_.emplace(context_->system);
    const ChunkSource source = source_of_chunks(*this);
    if (source == ChunkSource::bins) {
      Bins bins = read_bins(*this);
      bins.other_group = other_group;
      sums_->assign(bins);
    } else {
      ChunkKeys keys = source == ChunkSource::keys ? send_keys() : send_ids(source);
      keys.other_group = other_group;
      sums_->assign(keys);
    }
    return *sums_;
  }

 private:
  // The first changes when any atom's type, molecule or groups may have, and the second when the
  // host's atoms may be in another order.
  using Population = std::tuple<int, int, double>;
  using Order = std::pair<int, int>;

  ChunkKeys send_keys() {
    check_molecules_once(*this);
    if (compress != 0) sums_->set_present_keys(chunkID, nchunk);
    return read_keys(*this);
  }

  ChunkKeys send_ids(ChunkSource source) {
    const Order now{context_->system.atoms.loads(), context_->system.migration.count()};
    if (source == ChunkSource::host_ids || listed_at_ != now)
      sums_->set_listed_keys(read_ids(*this));
    listed_at_ = now;
    return {ChunkKeys::Kind::listed, nchunk};
  }

  std::optional<ChunkSums> sums_;
  std::optional<Population> counted_at_;
  std::optional<Order> listed_at_;
};

}  // namespace

void add_chunk_atom(Registry& registry) { registry.compute<ChunkAtomGPU>("chunk/atom/gpu"); }

}  // namespace tessera
