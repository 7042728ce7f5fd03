#pragma once

#include "src/core/registry.h"

namespace tessera {

// These have no CPU form, so their plain names are Tessera's too.
template <class Style>
void add_under_both_names(Registry& registry) {
  const std::string name = Style::name;
  registry.pair<Style>(name);
  registry.pair<Style>(name + "/gpu");
}

}  // namespace tessera
