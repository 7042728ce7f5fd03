#include "compute/chunk_bins.h"

#include "arg_info.h"
#include "plugin/private_members.h"

namespace tessera {

using LAMMPS_NS::ArgInfo;
using Chunks = LAMMPS_NS::ComputeChunkAtom;

TESSERA_EXPOSE(ChunkKind, Chunks::which);
TESSERA_EXPOSE(ChunksAreBins, Chunks::binflag);
TESSERA_EXPOSE(ChunksHaveRegion, Chunks::regionflag);
TESSERA_EXPOSE(ChunkLimit, Chunks::limit);
TESSERA_EXPOSE(StoredChunks, Chunks::fixstore);
TESSERA_EXPOSE(BinDiscard, Chunks::discard);
TESSERA_EXPOSE(BinUnits, Chunks::scaleflag);
TESSERA_EXPOSE(BinsArePeriodic, Chunks::pbcflag);
TESSERA_EXPOSE(LayerDimensions, Chunks::ndim);
TESSERA_EXPOSE(LayerAxis, Chunks::dim);
TESSERA_EXPOSE(LayerCount, Chunks::nlayers);
TESSERA_EXPOSE(LayerStart, Chunks::offset);
TESSERA_EXPOSE(LayerInverseWidth, Chunks::invdelta);
TESSERA_EXPOSE(LowerBound, Chunks::minflag);
TESSERA_EXPOSE(UpperBound, Chunks::maxflag);
TESSERA_EXPOSE(SphereCentre, Chunks::sorigin);
TESSERA_EXPOSE(SphereCount, Chunks::nsbin);
TESSERA_EXPOSE(SphereStart, Chunks::sradmin);
TESSERA_EXPOSE(SphereInverseWidth, Chunks::sinvrad);
TESSERA_EXPOSE(CylinderCentre, Chunks::corigin);
TESSERA_EXPOSE(CylinderCount, Chunks::ncbin);
TESSERA_EXPOSE(CylinderStart, Chunks::cradmin);
TESSERA_EXPOSE(CylinderInverseWidth, Chunks::cinvrad);

namespace {

// The values of the CPU class's discard and scaleflag.
enum Discard { never, past_bounds, always };
constexpr int reduced_units = 2;
// Of its idsflag. With this one a store may exist, but is not used.
constexpr int ids_every_step = 2;

}  // namespace

bool has_device_bins(const Chunks& chunks) {
  const bool by_type =
      chunks.*member(ChunkKind{}) == ArgInfo::TYPE && chunks.*member(ChunkLimit{}) == 0;
  const bool stored = chunks.*member(StoredChunks{}) != nullptr && chunks.idsflag != ids_every_step;
  return (by_type || chunks.*member(ChunksAreBins{}) != 0) && chunks.compress == 0 &&
         chunks.*member(ChunksHaveRegion{}) == 0 && !stored;
}

Bins read_bins(const Chunks& chunks) {
  const auto of = [&](auto tag) -> const auto& { return chunks.*member(tag); };
  const int kind = of(ChunkKind{});
  Bins bins;
  bins.group = chunks.groupbit;
  if (kind == ArgInfo::TYPE) {
    bins.types = chunks.nchunk;
    return bins;
  }

  const bool discards = of(BinDiscard{}) == always;
  bins.fractional = of(BinUnits{}) == reduced_units;
  for (int k = 0; kind != ArgInfo::BINSPHERE && k < of(LayerDimensions{}); ++k) {
    const int axis = of(LayerAxis{})[k];
    const auto drops = [&](const int* bound) {
      return discards || (of(BinDiscard{}) == past_bounds && bound[axis] != 0);
    };
    bins.layers[k] = {axis,
                      {of(LayerCount{})[k], of(LayerStart{})[k], of(LayerInverseWidth{})[k],
                       drops(of(LowerBound{})), drops(of(UpperBound{}))}};
  }

  const auto set_shells = [&](auto centre, auto count, auto start, auto inverse_width, int axis) {
    bins.shells = {of(count), of(start), of(inverse_width), discards, discards};
    bins.nearest_image = of(BinsArePeriodic{}) != 0;
    for (int across = 0; across < 3; ++across) {
      if (across == axis) continue;
      bins.radial_axes.set(across, 1);
      bins.centre.set(across, of(centre)[across]);
    }
  };
  if (kind == ArgInfo::BINSPHERE) {
    set_shells(SphereCentre{}, SphereCount{}, SphereStart{}, SphereInverseWidth{}, -1);
  } else if (kind == ArgInfo::BINCYLINDER) {
    set_shells(CylinderCentre{}, CylinderCount{}, CylinderStart{}, CylinderInverseWidth{},
               bins.layers[0].axis);
  }
  return bins;
}

}  // namespace tessera
