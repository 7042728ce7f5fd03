#pragma once

#include <optional>
#include <string>

#include "lib/atoms/system.h"

namespace tessera {

// The log's lines on which rank uses which GPU, and how they talk. All ranks call it together.
std::string describe_placement(System& system, std::optional<Precision> named);

}  // namespace tessera
