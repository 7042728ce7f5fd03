// The plugin that LAMMPS loads. It uses only LAMMPS's C API, so it loads into any version, and it
// opens the real library only if that was built for this LAMMPS. Otherwise CPU runs go on as
// before, and `package gpu` says what is wrong.
#include <dlfcn.h>
#include <mpi.h>

#include <filesystem>
#include <string>

#include "lammpsplugin.h"
#include "library.h"
#include "src/plugin/layouts.h"

namespace {

#ifdef OPEN_MPI
constexpr bool built_with_open_mpi = true;
#else
constexpr bool built_with_open_mpi = false;
#endif

// What this LAMMPS would have to be, or nothing if it fits.
std::string mismatch(void* lammps) {
  if (lammps_version(lammps) != TESSERA_LAMMPS_DATE) {
    return "LAMMPS version " + std::to_string(TESSERA_LAMMPS_DATE) + ", not " +
           std::to_string(lammps_version(lammps));
  }
  if (lammps_extract_setting(lammps, "tagint") != 4 ||
      lammps_extract_setting(lammps, "bigint") != 8) {
    return "a LAMMPS with LAMMPS_SIZES=smallbig";
  }
  // Open MPI's handles are pointers and the others' are ints, which changes LAMMPS's class layouts.
  const bool has_open_mpi = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") != nullptr;
  if (lammps_config_has_mpi_support() == 0 || has_open_mpi != built_with_open_mpi)
    return "a LAMMPS with another MPI library";
  for (const char* package : {"KSPACE", "MOLECULE", "RIGID"}) {
    if (lammps_config_has_package(package) == 0)
      return std::string("a LAMMPS with the ") + package + " package";
  }
  static const std::string other = tessera::class_with_other_layout();
  return other.empty() ? "" : "a LAMMPS of this date with another layout of class " + other;
}

// Returns why it failed, or nothing.
std::string load_tessera(void* lammps) {
  const std::string wanted = mismatch(lammps);
  if (!wanted.empty())
    return "The Tessera plugin was built for " + wanted +
           ". Rebuild it for this LAMMPS, with -DLAMMPS_BUILD_DIR naming its build folder";
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&load_tessera), &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename("libtessera.so");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "tessera_register_styles") : nullptr;
  if (entry == nullptr) {
    return std::string("The Tessera plugin cannot load its library (") + dlerror() +
           "). Check that the CUDA libraries are on the library path";
  }
  reinterpret_cast<void (*)(void*)>(entry)(lammps);
  return {};
}

void* refuse_package_gpu(void* lammps, int /*count*/, char** /*arguments*/) {
  lammps_error(lammps, LMP_ERROR_ALL, load_tessera(lammps).c_str());
  return nullptr;
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void lammpsplugin_init(void* lammps, void* handle,
                                                                         void* add_style) {
  if (load_tessera(lammps).empty()) return;
  lammpsplugin_t refusal{nullptr, "fix", "GPU", "Tessera (not usable)", "Tessera", {}, handle};
  refusal.creator.v2 = refuse_package_gpu;
  reinterpret_cast<lammpsplugin_regfunc>(add_style)(&refusal, lammps);
}
