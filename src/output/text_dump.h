#pragma once

#include "src/core/atoms/access.h"

namespace tessera {

// What a resident run can ask of Tessera's subclasses of the dump styles atom, custom and xyz.
class TextDump {
 public:
  // Once a run, given the dump's index and what its CPU class needs. Returns what it needs instead.
  virtual Access plan_rows(int index, const Access& of_cpu) = 0;
  // Whether it takes its rows from the device, for as long as that has the atoms.
  virtual bool has_device_rows() const = 0;
  // Lets the next write() return before its rows are in the file. The rest are FrameWriter's.
  virtual void defer_next_frame() = 0;
  virtual bool advance() = 0;
  virtual void finish() = 0;
  virtual void finish_alone() = 0;

 protected:
  ~TextDump() = default;
};

}  // namespace tessera
