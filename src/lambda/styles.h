#pragma once

#include "plugin/registry.h"

namespace tessera {

// These have no CPU form, so their plain names are Tessera's too.
template <class Style>
void add_under_both_names(Registry& registry) {
  const std::string name = Style::name;
  registry.pair<Style>(name);
  registry.pair<Style>(name + "/gpu");
}

void add_lambda_styles(Registry& registry);
void add_solvent_styles(Registry& registry);

}  // namespace tessera
