#include "src/lammps/snap_potential.h"

#include "ML-IAP/mliap_descriptor_snap.h"
#include "ML-IAP/mliap_model_linear.h"
#include "ML-IAP/mliap_model_nn.h"
#include "ML-IAP/mliap_model_quadratic.h"
#include "atom.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// PairSNAP and MLIAPDescriptorSNAP have the same names for their keywords.
template <class Keywords>
std::string obstacle_in(const Keywords& keywords) {
  if (keywords.twojmax <= snap::max_band_limit) return {};
  return fmt::format("a twojmax above {}", snap::max_band_limit);
}

template <class Keywords>
snap::BasisSettings settings_in(const Keywords& keywords) {
  return {keywords.twojmax, keywords.chemflag != 0 ? keywords.nelements : 1,
          keywords.wselfallflag != 0, keywords.bnormflag != 0, keywords.bzeroflag != 0};
}

template <class Keywords>
snap::Kind<double> kind_in(const Keywords& keywords, int i, int j) {
  const double cutoff = (keywords.radelem[i] + keywords.radelem[j]) * keywords.rcutfac;
  const double half_turn = pi / (cutoff - keywords.rmin0);
  const auto inner = [&](const double* of_element) {
    return keywords.switchinnerflag == 1 ? (of_element[i] + of_element[j]) / 2 : 0;
  };
  return {square(cutoff),
          keywords.wjelem[j],
          keywords.rfac0 * half_turn,
          keywords.switchflag != 0 ? half_turn / 2 : 0,
          inner(keywords.sinnerelem),
          inner(keywords.dinnerelem)};
}

template <class Style, class Keywords>
snap::Parameters parameters_in(const Style& pair, const Keywords& keywords,
                               double* const* coefficients, int count) {
  snap::Parameters parameters{};
  parameters.pole_distance = keywords.rmin0;
  for (int i = 0; i < keywords.nelements; ++i) {
    parameters.model.elements.push_back({{coefficients[i], coefficients[i] + count}, {}, {}});
    for (int j = 0; j < keywords.nelements; ++j)
      parameters.kinds.push_back(kind_in(keywords, i, j));
  }
  parameters.element_of_type.assign(pair.map + 1, pair.map + 1 + pair.atom->ntypes);
  parameters.scale_of_type.assign(pair.atom->ntypes, 1);
  return parameters;
}

template <class Form>
const Form* model_as(const PairMLIAP& pair) {
  return dynamic_cast<const Form*>(pair.model);
}

const MLIAPDescriptorSNAP* descriptor_of(const PairMLIAP& pair) {
  return dynamic_cast<const MLIAPDescriptorSNAP*>(pair.descriptor);
}

void read_network(const MLIAPModelNN& network, snap::Model& model) {
  using snap::Activation;
  // The last is what the CPU makes of an unknown name.
  constexpr Activation activations[] = {Activation::identity, Activation::sigmoid, Activation::tanh,
                                        Activation::relu, Activation::identity};
  model.form = snap::ModelForm::network;
  for (int k = 0; k < network.nlayers; ++k)
    model.layers.push_back({network.nnodes[k], activations[network.activation[k]]});
  for (int element = 0; element < network.nelements; ++element) {
    double* const* scale = network.scale[element];
    model.elements[element].origins.assign(scale[0], scale[0] + network.ndescriptors);
    model.elements[element].ranges.assign(scale[1], scale[1] + network.ndescriptors);
  }
}

}  // namespace

std::string snap_obstacle(const PairSNAP& pair) { return obstacle_in(pair); }

std::string snap_obstacle(const PairMLIAP& pair) {
  const MLIAPDescriptorSNAP* descriptor = descriptor_of(pair);
  if (descriptor == nullptr) return "an mliap descriptor other than sna";
  if (const auto* network = model_as<MLIAPModelNN>(pair)) {
    if (network->nnodes[network->nlayers - 1] != 1) return "a network with several outputs";
  } else if (model_as<MLIAPModelLinear>(pair) == nullptr &&
             model_as<MLIAPModelQuadratic>(pair) == nullptr) {
    return "an mliap model other than linear, quadratic and nn";
  }
  return obstacle_in(*descriptor);
}

snap::BasisSettings snap_basis_settings(const PairSNAP& pair) { return settings_in(pair); }

snap::BasisSettings snap_basis_settings(const PairMLIAP& pair) {
  return settings_in(*descriptor_of(pair));
}

snap::Parameters read_snap(const PairSNAP& pair) {
  snap::Parameters parameters = parameters_in(pair, pair, pair.coeffelem, pair.ncoeffall);
  parameters.least_distance = 1e-10;
  if (pair.quadraticflag != 0) parameters.model.form = snap::ModelForm::quadratic;
  for (int type = 1; type <= pair.atom->ntypes; ++type)
    parameters.scale_of_type[type - 1] = pair.scale[type][type];
  return parameters;
}

snap::Parameters read_snap(const PairMLIAP& pair) {
  snap::Parameters parameters =
      parameters_in(pair, *descriptor_of(pair), pair.model->coeffelem, pair.model->nparams);
  if (model_as<MLIAPModelQuadratic>(pair) != nullptr)
    parameters.model.form = snap::ModelForm::quadratic;
  if (const auto* network = model_as<MLIAPModelNN>(pair)) read_network(*network, parameters.model);
  return parameters;
}

}  // namespace tessera
