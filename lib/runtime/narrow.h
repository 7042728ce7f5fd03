#pragma once

#include <array>
#include <cstring>
#include <type_traits>
#include <vector>

namespace tessera {

// Converts a struct of doubles to the same struct of Real. A type with members of any other kind
// must have a converting constructor.
template <class To, class From>
To narrow(const From& from) {
  if constexpr (std::is_constructible_v<To, const From&>) {
    return To(from);
  } else if constexpr (std::is_empty_v<To>) {
    return {};
  } else {
    static_assert(sizeof(From) == 2 * sizeof(To), "every member must be a Real");
    std::array<double, sizeof(From) / sizeof(double)> wide{};
    std::array<float, wide.size()> rounded{};
    std::memcpy(wide.data(), &from, sizeof(From));
    for (std::size_t k = 0; k < wide.size(); ++k) rounded[k] = static_cast<float>(wide[k]);
    To to;
    std::memcpy(&to, rounded.data(), sizeof(To));
    return to;
  }
}

template <class To, class From>
std::vector<To> narrow_each(const std::vector<From>& from) {
  std::vector<To> to;
  to.reserve(from.size());
  for (const From& element : from) to.push_back(narrow<To>(element));
  return to;
}

}  // namespace tessera
