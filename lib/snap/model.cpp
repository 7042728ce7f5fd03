#include "lib/snap/model.h"

#include <algorithm>
#include <cmath>

namespace tessera::snap {
namespace {

// The adjoints are the energy's gradient only if equal descriptors have equal weights. Their mean
// gives the same energy. Differences in a file's last digits are kept, as on the CPU.
void equalize(const Basis& basis, double* weights, int stride = 1) {
  constexpr double rounding = 1e-9;
  double largest = 0;
  for (int k = 0; k < basis.descriptors(); ++k)
    largest = std::max(largest, std::fabs(weights[k * stride]));
  for (const std::vector<int>& set : basis.equal_descriptors) {
    double mean = 0;
    for (const int k : set) mean += weights[k * stride] / static_cast<double>(set.size());
    const auto differs = [&](int k) {
      return std::fabs(weights[k * stride] - mean) > rounding * largest;
    };
    if (std::none_of(set.begin(), set.end(), differs)) continue;
    for (const int k : set) weights[k * stride] = mean;
  }
}

void absorb_offsets(const Basis& basis, int element, double* row) {
  equalize(basis, row + 1);
  for (int k = 0; k < basis.descriptors(); ++k) row[0] -= row[1 + k] * basis.offset(k, element);
}

std::vector<double> quadratic_rows(const Basis& basis, int element,
                                   const std::vector<double>& coefficients) {
  const int count = basis.descriptors();
  const int width = count + 1;
  std::vector<double> rows(static_cast<std::size_t>(width) * width);
  std::copy_n(coefficients.begin(), width, rows.begin());
  auto next = coefficients.begin() + width;
  for (int i = 1; i <= count; ++i) {
    rows[i * width] = coefficients[i];
    for (int j = i; j <= count; ++j) rows[i * width + j] = rows[j * width + i] = *next++;
  }
  for (int column = 0; column < width; ++column) equalize(basis, &rows[width + column], width);
  for (int i = 1; i <= count; ++i) {
    absorb_offsets(basis, element, &rows[i * width]);
    rows[0] -= basis.offset(i - 1, element) * (rows[i] + rows[i * width]) / 2;
    rows[i] = rows[i * width];
  }
  return rows;
}

std::vector<double> network_rows(const Basis& basis, int element, const Model& model) {
  const Model::Element& given = model.elements[element];
  std::vector<double> rows = given.coefficients;
  for (int node = 0; node < model.layers.front().nodes; ++node) {
    double* row = &rows[node * (basis.descriptors() + 1)];
    for (int k = 0; k < basis.descriptors(); ++k) {
      row[1 + k] /= given.ranges[k];
      row[0] -= row[1 + k] * given.origins[k];
    }
    absorb_offsets(basis, element, row);
  }
  return rows;
}

}  // namespace

std::vector<double> weight_rows(const Model& model, const Basis& basis) {
  std::vector<double> all;
  for (int element = 0; element < static_cast<int>(model.elements.size()); ++element) {
    std::vector<double> rows = model.elements[element].coefficients;
    switch (model.form) {
      case ModelForm::linear:
        absorb_offsets(basis, element, rows.data());
        break;
      case ModelForm::quadratic:
        rows = quadratic_rows(basis, element, rows);
        break;
      case ModelForm::network:
        rows = network_rows(basis, element, model);
        break;
    }
    all.insert(all.end(), rows.begin(), rows.end());
  }
  return all;
}

}  // namespace tessera::snap
