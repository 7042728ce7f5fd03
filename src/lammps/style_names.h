// Comparing, listing and changing the names of LAMMPS's styles.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

// `words` are separated by spaces.
inline bool among(std::string_view word, std::string_view words) {
  for (auto at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const auto end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
      return true;
  }
  return false;
}

inline void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

// Cuts /gpu off a fix's or a compute's style. Other styles look for some by their exact name, and a
// restart file must name the state of a fix as a CPU run would.
inline void use_plain_name(char* style) {
  if (char* suffix = std::strstr(style, "/gpu")) *suffix = '\0';
}

// For a CPU constructor that looks at the name in its arguments.
inline char** under_plain_name(char** arguments) {
  use_plain_name(arguments[2]);
  return arguments;
}

}  // namespace tessera
