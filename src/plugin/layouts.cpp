// LAMMPS does not say how large its classes are, but its binary shows it: a deleting destructor
// hands the size to operator delete, and a table of virtual functions is a symbol with a length.
#include "src/plugin/layouts.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <vector>

#include "lammps_classes.h"

namespace tessera {
namespace {

using namespace LAMMPS_NS;
using namespace LAMMPS_NS::Granular_NS;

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
// tells how long that class's table is. It gives 0 for a class that allows no such addition.
template <class Class>
std::size_t table_length() {
  if constexpr (std::is_polymorphic_v<Class> && !std::is_final_v<Class>) {
    struct Longer : Class {
      virtual void added() = 0;
    };
    const auto added = &Longer::added;
    std::size_t offset = 0;
    std::memcpy(&offset, &added, sizeof(offset));
    constexpr std::size_t head = 2 * sizeof(void*);
    return head + offset / sizeof(void*) * sizeof(void*);
  }
  return 0;
}

// A class with a virtual base or several bases has several tables under one symbol. Each of them
// points to the class's type.
bool is_one_table(std::string_view table, const void* type) {
  const std::string_view pointer(reinterpret_cast<const char*>(&type), sizeof(type));
  return table.rfind(pointer) == sizeof(type);
}

std::string class_with_other_functions() {
#define TESSERA_TABLE_OF(Class) {#Class, table_length<Class>()},
  const std::vector<std::pair<std::string, std::size_t>> lengths{
      TESSERA_LAMMPS_CLASSES(TESSERA_TABLE_OF)};
  for (const auto& [name, length] : lengths) {
    const std::string_view table = symbol("_ZTV", name, "E");
    if (length == 0 || !is_one_table(table, symbol("_ZTI", name, "E").data())) continue;
    if (table.size() != length) return name;
  }
  return {};
}

}  // namespace

std::string class_with_other_layout() {
  const std::string name = class_with_other_functions();
  return name.empty() ? class_of_other_size() : name;
}

}  // namespace tessera
