// For running a function of LAMMPS's over no atoms, while the device has them.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "atom.h"
#include "compute.h"

namespace tessera {

// Puts a value back when it goes out of scope.
template <class T>
auto restore_later(T& value) {
  const auto restore = [old = value](T* changed) { *changed = old; };
  return std::unique_ptr<T, decltype(restore)>(&value, restore);
}

// A per-atom compute that only calls a function, which sees as many atoms as there are now.
class Callback final : public LAMMPS_NS::Compute {
 public:
  Callback(LAMMPS_NS::LAMMPS* lmp, std::function<void()> call)
      : Compute(lmp, 3, Words().pointers), call_(std::move(call)), atoms_(atom->nlocal) {}

  void init() override {}
  void compute_peratom() override {
    // What a variable reads may count the atoms.
    const auto no_atoms = restore_later(atom->nlocal);
    atom->nlocal = atoms_;
    call_();
  }

 private:
  struct Words {
    std::string id = "device_sums", group = "all", style = "callback";
    char* pointers[3] = {id.data(), group.data(), style.data()};
  };

  std::function<void()> call_;
  int atoms_;
};

}  // namespace tessera
