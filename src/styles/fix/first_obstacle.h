#pragma once

#include <initializer_list>
#include <string>

namespace tessera {

inline std::string first_obstacle(std::initializer_list<std::string> obstacles) {
  for (const std::string& obstacle : obstacles) {
    if (!obstacle.empty()) return obstacle;
  }
  return {};
}

}  // namespace tessera
