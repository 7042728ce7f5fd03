#pragma once

#include <stdexcept>

namespace tessera {

// The exception of the device library. Users see its message, so it names the cause and the cure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// An Error that all ranks throw at once.
class SharedError : public Error {
 public:
  using Error::Error;
};

}  // namespace tessera
