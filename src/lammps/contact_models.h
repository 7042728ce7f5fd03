// Reads the contact models of pair_style granular and of the granular walls.
#pragma once

#include <string>
#include <vector>

#include "lib/granular/contact_model.h"

namespace LAMMPS_NS {
namespace Granular_NS {
class GranularModel;
}
}  // namespace LAMMPS_NS

namespace tessera {

using CpuContactModel = LAMMPS_NS::Granular_NS::GranularModel;

// Names a part of the model that has no device form; empty if there is none.
std::string model_obstacle(const CpuContactModel& model);
// Of a model without an obstacle.
ContactModel<double> read_model(const CpuContactModel& model);
// Of the `size` values that these models share, once their style's init has placed their parts.
HistoryLayout read_layout(const std::vector<const CpuContactModel*>& models, int size);

}  // namespace tessera
