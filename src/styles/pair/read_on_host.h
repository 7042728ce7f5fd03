#pragma once

#include <string>

namespace tessera {

// A /gpu pair style with per-atom state that a compute or a fix may read from the CPU style.
class ReadOnHost {
 public:
  // Names such a reader, or is empty. With one, a run cannot be resident.
  virtual const std::string& host_reader() const = 0;

 protected:
  ~ReadOnHost() = default;
};

}  // namespace tessera
