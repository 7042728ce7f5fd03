#include "src/core/registry.h"

#include <algorithm>
#include <string_view>

#include "ML-IAP/mliap_descriptor.h"
#include "error.h"
#include "group.h"
#include "neighbor.h"
#include "src/lammps/snap_potential.h"
#include "src/styles/pair/pair_gpu.h"
#include "src/styles/pair/snap_files.h"

namespace tessera {
namespace {

// What pair styles snap and mliap share. It keeps the basis, which takes a while to make, since fix
// adapt asks for new kernels on every step.
template <class Cpu>
class BispectrumPair : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

 protected:
  void forget_basis() { basis_.reset(); }

 private:
  std::string own_cpu_reason() const override { return snap_obstacle(*this); }

  bool has_pairs(int type) const {
    for (int other = 1; other <= this->atom->ntypes; ++other) {
      if (this->handles(type, other)) return true;
    }
    return false;
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    if (!basis_) basis_ = std::make_shared<snap::Basis>(snap_basis_settings(*this));
    snap::Parameters parameters = read_snap(*this);
    parameters.basis = basis_;
    // An atom has an energy even with no neighbours, unless it is left out of the CPU's list.
    parameters.group = this->group->bitmask[this->neighbor->includegroup];
    for (int type = 1; type <= this->atom->ntypes; ++type) {
      if (!has_pairs(type)) parameters.element_of_type[type - 1] = -1;
    }
    return snap::make_kernels(system, parameters);
  }

  std::shared_ptr<const snap::Basis> basis_;
};

class SnapPair final : public BispectrumPair<LAMMPS_NS::PairSNAP> {
 public:
  using BispectrumPair::BispectrumPair;

  void coeff(int count, char** arguments) override {
    SnapFiles files(lmp, count, arguments);
    if (count == 4 + atom->ntypes) files.check_snap(2);
    forget_basis();
    PairSNAP::coeff(count, files.arguments());
  }
};

class MliapPair final : public BispectrumPair<LAMMPS_NS::PairMLIAP> {
 public:
  using BispectrumPair::BispectrumPair;

  void settings(int count, char** arguments) override {
    SnapFiles files(lmp, count, arguments);
    // The place of the file that follows these two words, or zero.
    const auto file_after = [&](std::string_view keyword, std::string_view choice) {
      for (int k = 2; k < count; ++k) {
        if (arguments[k - 2] == keyword && arguments[k - 1] == choice) return k;
      }
      return 0;
    };
    const int basis = file_after("descriptor", "sna");
    descriptor_file_ = basis > 0 ? arguments[basis] : "";
    for (const char* form : {"linear", "quadratic", "nn"}) {
      const int weights = file_after("model", form);
      if (basis > 0 && weights > 0) files.check_mliap(form, weights, basis);
    }
    forget_basis();
    PairMLIAP::settings(count, files.arguments());
  }

  void coeff(int count, char** arguments) override {
    for (int k = 2; k < min(count, 2 + atom->ntypes) && !descriptor_file_.empty(); ++k) {
      const std::string_view element = arguments[k];
      char** const end = descriptor->elements + descriptor->nelements;
      if (element != "NULL" && std::find(descriptor->elements, end, element) == end)
        error->all(FLERR, "Potential file {} has no element {}", descriptor_file_, element);
    }
    PairMLIAP::coeff(count, arguments);
  }

 private:
  std::string descriptor_file_;  // empty unless it is one of SNAP
};

}  // namespace

void add_snap_style(Registry& registry) { registry.pair<SnapPair>("snap/gpu"); }
void add_mliap_style(Registry& registry) { registry.pair<MliapPair>("mliap/gpu"); }

}  // namespace tessera
