#pragma once

#include <string>

namespace tessera::test {

// The styles that these commands name are the CPU's, but for those followed by ${gpu}.
inline std::string without_suffix(const std::string& commands) {
  const std::string on_device = "\nif $(is_active(package,gpu)) then ";
  return "\nvariable gpu string ''" + on_device + "'variable gpu string /gpu'\nsuffix off\n" +
         commands + on_device + "'suffix on'\n";
}

}  // namespace tessera::test
