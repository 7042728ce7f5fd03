// Compute temp/chunk as output, over chunks that the device sums only between steps.
#pragma once

#include "compute_temp_chunk.h"
#include "src/lammps/device_chunks.h"

namespace tessera {

// Null if the compute needs the host, or if a thermometer on the device can follow its chunks.
DeviceChunks* sampled_chunks(const LAMMPS_NS::ComputeTempChunk& compute);

// Its compute_scalar(), compute_vector() and compute_array(), for such chunks.
double sample_temperature(LAMMPS_NS::ComputeTempChunk& compute);
void sample_kinetic_tensor(LAMMPS_NS::ComputeTempChunk& compute);
void sample_each_chunk(LAMMPS_NS::ComputeTempChunk& compute);

}  // namespace tessera
