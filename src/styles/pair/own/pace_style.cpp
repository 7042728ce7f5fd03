#include "src/core/registry.h"

#include <fstream>
#include <sstream>

#include "comm.h"
#include "error.h"
#include "group.h"
#include "lib/ace/ace.h"
#include "lib/runtime/error.h"
#include "library.h"
#include "memory.h"
#include "neighbor.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

namespace utils = LAMMPS_NS::utils;

// Pair style pace. Its CPU class needs a library from outside LAMMPS's tree, so this has no CPU
// parent, and reads the potential itself.
class PacePair final : public PairOnDevice<LAMMPS_NS::Pair> {
 public:
  explicit PacePair(LAMMPS_NS::LAMMPS* lmp) : PairOnDevice(lmp) {
    single_enable = 0;
    restartinfo = 0;
    one_coeff = 1;
    manybody_flag = 1;
  }
  ~PacePair() override {
    if (allocated == 0) return;
    memory->destroy(setflag);
    memory->destroy(cutsq);
    memory->destroy(scale_);
  }

  // The keywords choose among the CPU's and KOKKOS's ways to the same result.
  void settings(int count, char** arguments) override {
    if (std::string(update->unit_style) != "metal") reject("needs units metal");
    for (int k = 0; k < count; ++k) {
      const std::string keyword = arguments[k];
      if (keyword == "chunksize") {
        if (++k == count) reject("needs a number after chunksize");
        utils::inumeric(FLERR, arguments[k], false, lmp);
      } else if (keyword != "recursive" && keyword != "product") {
        reject("has no keyword " + keyword);
      }
    }
  }

  void coeff(int count, char** arguments) override {
    if (count < 3) reject("needs a file and an element for each atom type");
    allocate();
    model_.reset();
    on_device_ = {};
    map_element2type(count - 3, arguments + 3);
    std::fill_n(scale_[0], square(atom->ntypes + 1), 1.0);
    const std::string file = arguments[2];
    const std::string text = read_on_all_ranks(file);
    try {
      const std::string ending = utils::lowercase(file.substr(file.rfind('.') + 1));
      const bool is_yaml = ending == "yace" || ending == "yaml";
      model_ = std::make_unique<AceModel>(is_yaml ? parse_yace(text) : parse_ace(text),
                                          std::vector<std::string>(elements, elements + nelements));
    } catch (const Error& fault) {
      reject("cannot use the file " + file + ": " + fault.what());
    }
  }

  void init_style() override {
    init_device_style([this] { neighbor->add_request(this, LAMMPS_NS::NeighConst::REQ_FULL); });
  }

  double init_one(int i, int j) override {
    if (!model_ || setflag[i][j] == 0)
      reject(fmt::format("has no potential for types {} {}", i, j));
    scale_[j][i] = scale_[i][j];
    const double cutoff = max(model_->cutoff(map[i], map[j]), model_->cutoff(map[j], map[i]));
    note_type_pair(i, j, cutoff);
    return cutoff;
  }

  void* extract(const char* name, int& dimensions) override {
    dimensions = 2;
    return std::string(name) == "scale" ? scale_ : nullptr;
  }

 private:
  [[noreturn]] void reject(const std::string& cause) const {
    error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE, "Pair style pace " + cause);
  }

  void allocate() {
    if (std::exchange(allocated, 1) != 0) return;
    const int rows = atom->ntypes + 1;
    memory->create(setflag, rows, rows, "pair:setflag");
    memory->create(cutsq, rows, rows, "pair:cutsq");
    memory->create(scale_, rows, rows, "pair:scale");
    std::fill_n(setflag[0], rows * rows, 0);
    map = new int[rows];
  }

  // Every rank parses the same text, so all meet the same faults.
  std::string read_on_all_ranks(const std::string& file) const {
    std::ostringstream contents;
    if (comm->me == 0) {
      const std::ifstream stream(utils::get_potential_file_path(file), std::ios::binary);
      if (stream) contents << stream.rdbuf();
    }
    std::string text = contents.str();
    auto length = static_cast<int>(text.size());
    MPI_Bcast(&length, 1, MPI_INT, 0, world);
    if (length <= 0) reject("cannot use the file " + file + ": it is missing, unreadable or empty");
    text.resize(length);
    MPI_Bcast(text.data(), length, MPI_CHAR, 0, world);
    return text;
  }

  // On the CPU an atom has an energy only if it is in the list, which a hybrid or a group may
  // narrow.
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    if (!model_) reject("has no potential, since pair_coeff failed");
    AceTypes types{{}, {}, group->bitmask[neighbor->includegroup]};
    for (int i = 1; i <= atom->ntypes; ++i) {
      bool listed = false;
      for (int j = 1; j <= atom->ntypes; ++j) listed = listed || handles(i, j);
      types.elements.push_back(listed ? map[i] : -1);
      types.scales.push_back(scale_[i][i]);
    }
    std::shared_ptr<AceOnDevice>& on_device = on_device_[system.precision];
    if (!on_device) on_device = AceOnDevice::make(system, *model_);
    return on_device->make_kernels(types);
  }

  std::unique_ptr<AceModel> model_;
  PerPrecision<std::shared_ptr<AceOnDevice>> on_device_;
  double** scale_ = nullptr;
};

}  // namespace

// A hybrid knows its sub-styles by their plain names.
void add_pace_style(Registry& registry) {
  registry.pair<PacePair>("pace/gpu");
  if (lammps_config_has_package("ML-PACE") == 0) registry.pair<PacePair>("pace");
}

}  // namespace tessera
