#pragma once

#include <string>

namespace tessera {

// `words` are separated by spaces.
inline bool among(const std::string& word, const char* words) {
  return (std::string(" ") + words + " ").find(" " + word + " ") != std::string::npos;
}

}  // namespace tessera
