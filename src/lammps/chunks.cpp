#include "src/lammps/chunks.h"

#include "arg_info.h"
#include "src/lammps/enums.h"

namespace tessera {

using namespace lammps_enum;
using LAMMPS_NS::ArgInfo;
using Chunks = LAMMPS_NS::ComputeChunkAtom;

bool has_device_bins(const Chunks& chunks) {
  const bool by_type = chunks.which == ArgInfo::TYPE && chunks.limit == 0;
  // With ids_every_step a store may exist, but is not used.
  const bool stored = chunks.fixstore != nullptr && chunks.idsflag != ids_every_step;
  return (by_type || chunks.binflag != 0) && chunks.compress == 0 && chunks.regionflag == 0 &&
         !stored;
}

Bins read_bins(const Chunks& chunks) {
  const int kind = chunks.which;
  Bins bins;
  bins.group = chunks.groupbit;
  if (kind == ArgInfo::TYPE) {
    bins.types = chunks.nchunk;
    return bins;
  }

  const bool discards = chunks.discard == discard_always;
  bins.fractional = chunks.scaleflag == fractional_units;
  for (int k = 0; kind != ArgInfo::BINSPHERE && k < chunks.ndim; ++k) {
    const int axis = chunks.dim[k];
    const auto drops = [&](const int* bound) {
      return discards || (chunks.discard == discard_past_bounds && bound[axis] != 0);
    };
    bins.layers[k] = {axis,
                      {chunks.nlayers[k], chunks.offset[k], chunks.invdelta[k],
                       drops(chunks.minflag), drops(chunks.maxflag)}};
  }

  const auto set_shells = [&](const double* centre, int count, double start, double inverse_width,
                              int axis) {
    bins.shells = {count, start, inverse_width, discards, discards};
    bins.nearest_image = chunks.pbcflag != 0;
    for (int across = 0; across < 3; ++across) {
      if (across == axis) continue;
      bins.radial_axes.set(across, 1);
      bins.centre.set(across, centre[across]);
    }
  };
  if (kind == ArgInfo::BINSPHERE) {
    set_shells(chunks.sorigin, chunks.nsbin, chunks.sradmin, chunks.sinvrad, -1);
  } else if (kind == ArgInfo::BINCYLINDER) {
    set_shells(chunks.corigin, chunks.ncbin, chunks.cradmin, chunks.cinvrad, bins.layers[0].axis);
  }
  return bins;
}

}  // namespace tessera
