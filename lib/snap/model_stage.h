#pragma once

#include "lib/snap/scratch.h"

namespace tessera::snap {

// A Model on the device, always in double. It turns the descriptors of a block's atoms into the
// energy's slopes by them. A lane has an atom, and the block's warps share the rows of weights.
struct ModelStage {
  ModelForm form;
  int descriptors;
  int layer_count;
  int weights_per_element;
  const Layer* layers;
  const double* weights;

  // Returns this thread's part of its atom's energy. A linear model needs no descriptors, and
  // leaves out what depends on them.
  template <int warps, class Real>
  TESSERA_DEVICE double evaluate(Thread thread, int element, const Scratch<Real>& scratch) const {
    const double* rows = weights + element * weights_per_element;
    if (form == ModelForm::network) return run_network<warps>(thread, rows, scratch);
    const Column<double> inputs = scratch.nodes.of(thread);
    double energy = thread.warp() == 0 ? load(rows) : 0;
#pragma unroll 1
    for (int k = thread.warp(); k < descriptors; k += warps) {
      double slope = load(rows + 1 + k);
      if (form == ModelForm::quadratic) {
        const double at_zero = slope;
        slope = affine(rows + (1 + k) * (1 + descriptors), inputs, descriptors);
        energy += inputs[k] * (at_zero + slope) / 2;
      }
      scratch.slopes.of(thread)[k] = static_cast<Real>(slope);
    }
    return energy;
  }

 private:
  struct Node {
    double value, slope;
  };

  static TESSERA_DEVICE double affine(const double* row, Column<double> inputs, int count) {
    double sum = load(row);
#pragma unroll 4
    for (int k = 0; k < count; ++k) sum += load(row + 1 + k) * inputs[k];
    return sum;
  }

  static TESSERA_DEVICE Node activate(Activation activation, double x) {
    if (activation == Activation::identity) return {x, 1};
    if (activation == Activation::relu) return x > 0 ? Node{x, 1} : Node{0, 0};
    // tanh is a sigmoid stretched to twice the height and half the width.
    const double stretch = activation == Activation::tanh ? 2 : 1;
    const double sigmoid = 1 / (1 + std::exp(-stretch * x));
    return {stretch * sigmoid + (1 - stretch), stretch * stretch * sigmoid * (1 - sigmoid)};
  }

  template <int warps, class Real>
  TESSERA_DEVICE double run_network(Thread thread, const double* rows,
                                    const Scratch<Real>& scratch) const {
    const Column<double> nodes = scratch.nodes.of(thread);
    const Column<double> slopes = scratch.node_slopes.of(thread);
    // The nodes that feed the present layer.
    int first = 0;
    int count = descriptors;
#pragma unroll 1
    for (int index = 0; index < layer_count; ++index) {
      const Layer layer = load(layers + index);
#pragma unroll 1
      for (int k = thread.warp(); k < layer.nodes; k += warps) {
        const Node node =
            activate(layer.activation, affine(rows + k * (1 + count), nodes.from(first), count));
        nodes[first + count + k] = node.value;
        slopes[first + count + k] = node.slope;
      }
      thread.sync_block();
      rows += layer.nodes * (1 + count);
      first += count;
      count = layer.nodes;
    }
    const double energy = thread.warp() == 0 ? nodes[first] : 0;

#pragma unroll 1
    for (int index = layer_count - 1; index >= 0; --index) {
      const Column<double> later = slopes.from(first);
      const int later_count = count;
      count = index > 0 ? load(&layers[index - 1].nodes) : descriptors;
      first -= count;
      rows -= later_count * (1 + count);
#pragma unroll 1
      for (int k = thread.warp(); k < count; k += warps) {
        double sum = 0;
#pragma unroll 4
        for (int n = 0; n < later_count; ++n)
          sum += load(rows + n * (1 + count) + 1 + k) * later[n];
        if (index > 0) {
          slopes[first + k] *= sum;
        } else {
          scratch.slopes.of(thread)[k] = static_cast<Real>(sum);
        }
      }
      if (index > 0) thread.sync_block();
    }
    return energy;
  }
};

}  // namespace tessera::snap
