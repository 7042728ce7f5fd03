// All that differs between the versions of LAMMPS. Those of each year define these functions in a
// source file of their own, and share style_lists.cpp.
#pragma once

#include <array>
#include <string>
#include <type_traits>
#include <vector>

#include "compute.h"
#include "lib/runtime/vec.h"
#include "modify.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"

namespace LAMMPS_NS {
class ComputeTempDeform;
class Dump;
class FixDeform;
class FixGroup;
class FixLangevin;
class FixNH;
class FixNVTSllod;
class FixShake;
class FixStoreState;
class FixWall;
class FixWallReflect;
class Integrate;
class Pair;
class RegPlane;
class Variable;
}  // namespace LAMMPS_NS

namespace tessera {

// The styles of one kind that a LAMMPS instance knows. `Base` is the kind's class: Pair, Fix, Dump
// and so on.
template <class Base>
struct Styles {
  static constexpr bool made_from_words =
      std::is_same_v<Base, LAMMPS_NS::Compute> || std::is_same_v<Base, LAMMPS_NS::Dump> ||
      std::is_same_v<Base, LAMMPS_NS::Fix> || std::is_same_v<Base, LAMMPS_NS::Integrate>;
  using Maker = std::conditional_t<made_from_words, Base* (*)(LAMMPS_NS::LAMMPS*, int, char**),
                                   Base* (*)(LAMMPS_NS::LAMMPS*)>;

  static std::vector<std::string> names(const LAMMPS_NS::LAMMPS& lmp);
  // Null if there is no such style.
  static Maker find(const LAMMPS_NS::LAMMPS& lmp, const std::string& name);
  // Adds a style, or replaces the one of that name.
  static void set(LAMMPS_NS::LAMMPS& lmp, const std::string& name, Maker make);
  static void remove(LAMMPS_NS::LAMMPS& lmp, const std::string& name);

  template <class Style>
  static void set_class(LAMMPS_NS::LAMMPS& lmp, const std::string& name) {
    set(lmp, name, [](auto... arguments) -> Base* { return new Style(arguments...); });
  }
};

// Options that only some versions have.
bool has_superellipsoids(const LAMMPS_NS::Atom& atom);
bool is_isochoric(const LAMMPS_NS::FixNH& fix);
bool stores_forces(const LAMMPS_NS::FixShake& fix);
bool stores_selectively(const LAMMPS_NS::FixStoreState& fix);  // history or thresh
bool uses_gjf(const LAMMPS_NS::FixLangevin& fix);

// 0 for any two atoms, 1 for those of different molecules, and 2 for those of one.
int molecule_rule(const LAMMPS_NS::Fix& bond_create);

// The bit of a dynamic group's `exclude`, or 0.
int excluded_group(const LAMMPS_NS::FixGroup& fix);
// The keyword by which it adds atoms to those that it selects, or null.
const char* widening_keyword(const LAMMPS_NS::FixGroup& fix);
// Null for a number.
std::array<const char*, 3> normal_variables(const LAMMPS_NS::RegPlane& plane);

// Whether a region tests the image of a point that is in the periodic box, and not the point
// itself.
bool regions_wrap_points(LAMMPS_NS::LAMMPS& lmp);

struct SllodOptions {
  bool legacy, proper, peculiar;
};
SllodOptions sllod_options(const LAMMPS_NS::FixNVTSllod& fix);

// The temperature that it takes of the velocities within the flow, or null if it sums them itself.
LAMMPS_NS::Compute* inner_temperature(const LAMMPS_NS::ComputeTempDeform& compute);

bool deforms_before_forces(const LAMMPS_NS::FixDeform& fix);
// What keeps the device from following its flips, or nothing.
std::string flip_obstacle(const LAMMPS_NS::FixDeform& fix);
// Prepares its apply_strain() for the present step.
void set_strain_clock(LAMMPS_NS::FixDeform& fix, const LAMMPS_NS::Update& update);
// The running sums of erate/rescale, for yz, xz and xy.
Vec3d tilt_shifts(const LAMMPS_NS::FixDeform& fix);
void set_tilt_shifts(LAMMPS_NS::FixDeform& fix, Vec3d shifts);

// For dump image.
void place_wall_images(LAMMPS_NS::FixWall& fix, LAMMPS_NS::Domain* domain);
void place_wall_images(LAMMPS_NS::FixWallReflect& fix, LAMMPS_NS::Domain* domain);

void close_file(LAMMPS_NS::Dump& dump);

// Whether the evaluation under way is for a trial energy, and is not the step's own.
bool is_trial(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Pair& pair);

// Null if there is no such variable.
const char* variable_style(const LAMMPS_NS::Variable& variables, int index);
// The first word after its style.
std::string variable_definition(const LAMMPS_NS::Variable& variables, int index);

// The values that LAMMPS allows for an atom's exchange, besides those that styles declare.
extern const int exchange_allowance;

#if TESSERA_LAMMPS_DATE >= 20250722
#define TESSERA_LAMMPS_HAS_COMPUTE_POST_CONSTRUCTOR
#define TESSERA_LAMMPS_HAS_FIX_GJF
#endif
#if TESSERA_LAMMPS_DATE >= 20260704
#define TESSERA_LAMMPS_HAS_OUTSIDE_WALL
#endif
inline constexpr bool eam_base_is_virtual = TESSERA_LAMMPS_DATE < 20260704;
inline constexpr bool cosine_delta_is_wrong = TESSERA_LAMMPS_DATE < 20260704;
inline constexpr bool msd_refuses_lost_atoms = TESSERA_LAMMPS_DATE >= 20250722;
inline constexpr bool shake_restrains_all_images = TESSERA_LAMMPS_DATE >= 20250722;

// Whether compute rdf has put the two types of a histogram in another order than the user's, and
// still counts coordination around the user's first.
bool has_swapped_types(const LAMMPS_NS::Compute& rdf, int histogram);

// Wraps a CPU compute, so that its style has no /gpu in it when other styles look for it by name.
template <class Cpu>
class PlainlyNamedCompute : public Cpu {
 public:
  using Cpu::Cpu;

#ifdef TESSERA_LAMMPS_HAS_COMPUTE_POST_CONSTRUCTOR
  void post_constructor() override {
    use_plain_name(this->style);
    Cpu::post_constructor();
  }
#else
  // LAMMPS names a compute after its constructor, and calls nothing until init(). There another may
  // look first, so the first of ours, which is thermo_temp, renames them all.
  void init() override {
    for (auto* compute : all_computes(this->modify)) use_plain_name(compute->style);
    Cpu::init();
  }
#endif
};

}  // namespace tessera
