#pragma once

#include <vector>

#include "lib/snap/basis.h"

namespace tessera::snap {

enum class ModelForm { linear, quadratic, network };
enum class Activation { identity, sigmoid, tanh, relu };

struct Layer {
  int nodes;
  Activation activation;
};

// An atom's energy as a function of its descriptors, as potential files give it.
struct Model {
  struct Element {
    // A constant, a slope for each descriptor, and the upper triangle of the second derivatives.
    // In a network, each node's bias and weights.
    std::vector<double> coefficients;
    // A network's inputs are (descriptor - origin) / range.
    std::vector<double> origins, ranges;
  };

  ModelForm form;
  std::vector<Layer> layers;  // of a network; the last has one node
  std::vector<Element> elements;
};

// For each element in turn, rows of a bias and its weights. They take the descriptors as the kernel
// sums them, with no offset or range. A network has a row for each node. The other forms have one
// for the constant and the slopes, and the quadratic one then a row for the slope by each
// descriptor.
std::vector<double> weight_rows(const Model& model, const Basis& basis);

}  // namespace tessera::snap
