#pragma once

#include <stdexcept>

namespace tessera {

// Its message is shown to the user, so it names the cause and the cure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown by all ranks at once.
class SharedError : public Error {
 public:
  using Error::Error;
};

}  // namespace tessera
