#pragma once

#include "lib/manybody/eam.h"

namespace tessera {

// A /gpu pair style of the EAM family.
class EamStyle {
 public:
  virtual EamParameters eam_parameters() const = 0;

 protected:
  ~EamStyle() = default;
};

}  // namespace tessera
