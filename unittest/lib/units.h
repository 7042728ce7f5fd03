#pragma once

namespace tessera::test {

// The sizes of a typical length, energy and charge.
struct Units {
  const char* name;
  double length, energy, charge;

  double force() const { return energy / length; }
  double coulomb_constant() const { return energy * length / (charge * charge); }
};

// In SI the powers of a length soon leave the range of a float.
inline constexpr Units unit_systems[] = {{"reduced", 1, 1, 1}, {"SI", 1e-10, 1e-21, 1.6e-19}};

}  // namespace tessera::test
