// LAMMPS does not say how large its classes are, but its binary shows it: a deleting destructor
// hands the size to operator delete, and a table of virtual functions is a symbol with a length.
#include "src/plugin/layouts.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "lammps_classes.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;

// The bytes of a symbol of the running LAMMPS, or none.
std::string_view symbol(const char* before, const std::string& class_name, const char* after) {
  const std::string name =
      before + ("N9LAMMPS_NS" + std::to_string(class_name.size())) + class_name + after;
  const void* address = dlsym(RTLD_DEFAULT, name.c_str());
  Dl_info info{};
  void* entry = nullptr;
  if (address == nullptr || dladdr1(address, &info, &entry, RTLD_DL_SYMENT) == 0) return {};
  return {static_cast<const char*>(address), static_cast<const ElfW(Sym)*>(entry)->st_size};
}

// Whether x86-64 code loads this second argument: `mov esi, size`.
bool passes_size(std::string_view code, std::uint32_t size) {
  char instruction[5] = {'\xbe'};
  std::memcpy(instruction + 1, &size, sizeof(size));
  return code.find({instruction, sizeof(instruction)}) != std::string_view::npos;
}

std::string class_of_other_size() {
#define TESSERA_SIZE_OF(Class) {#Class, sizeof(Class)},
  const std::vector<std::pair<std::string, std::uint32_t>> sizes{
      TESSERA_LAMMPS_CLASSES(TESSERA_SIZE_OF)};
  std::string first_other;
  int alike = 0;
  for (const auto& [name, size] : sizes) {
    const std::string_view destructor = symbol("_Z", name, "D0Ev");
    // That of an abstract class is never called, and only traps.
    constexpr std::size_t shortest = 10;
    if (destructor.size() < shortest) continue;
    if (passes_size(destructor, size)) {
      ++alike;
    } else if (first_other.empty()) {
      first_other = name;
    }
  }
  // Another processor, or a compiler that passes no sizes, leaves nothing to compare.
  return alike > 0 ? first_other : "";
}

// A pointer to a virtual function holds its offset in the table, so one that is added to a class
// tells how long that class's table is.
template <class Class>
std::size_t table_length() {
  struct Longer : Class {
    virtual void added() = 0;
  };
  const auto added = &Longer::added;
  std::size_t offset = 0;
  std::memcpy(&offset, &added, sizeof(offset));
  constexpr std::size_t head = 2 * sizeof(void*);
  return head + offset / sizeof(void*) * sizeof(void*);
}

std::string class_with_other_functions() {
#define TESSERA_TABLE_OF(Class) \
  { #Class, table_length < Class>() }
  const std::vector<std::pair<std::string, std::size_t>> lengths{
      TESSERA_TABLE_OF(Angle),    TESSERA_TABLE_OF(Atom),     TESSERA_TABLE_OF(AtomVec),
      TESSERA_TABLE_OF(Bond),     TESSERA_TABLE_OF(Comm),     TESSERA_TABLE_OF(Compute),
      TESSERA_TABLE_OF(Dihedral), TESSERA_TABLE_OF(Domain),   TESSERA_TABLE_OF(Dump),
      TESSERA_TABLE_OF(Fix),      TESSERA_TABLE_OF(Improper), TESSERA_TABLE_OF(KSpace),
      TESSERA_TABLE_OF(Min),      TESSERA_TABLE_OF(Modify),   TESSERA_TABLE_OF(Neighbor),
      TESSERA_TABLE_OF(Pair),     TESSERA_TABLE_OF(Region),   TESSERA_TABLE_OF(Verlet)};
  for (const auto& [name, length] : lengths) {
    const std::string_view table = symbol("_ZTV", name, "E");
    if (!table.empty() && table.size() != length) return name;
  }
  return {};
}

}  // namespace

std::string class_with_other_layout() {
  const std::string name = class_with_other_functions();
  return name.empty() ? class_of_other_size() : name;
}

}  // namespace tessera
