#include <utility>

#include "domain.h"
#include "fix/rule_fix.h"
#include "fix/styles.h"
#include "fix_indent.h"
#include "integrate/walls.h"
#include "plugin/private_members.h"

namespace tessera {

using LAMMPS_NS::FixIndent;

TESSERA_EXPOSE(IndentGeometry, FixIndent::istyle);
TESSERA_EXPOSE(IndentAxis, FixIndent::cdim);
TESSERA_EXPOSE(IndentOutside, FixIndent::side);
TESSERA_EXPOSE(IndentPlaneSide, FixIndent::planeside);
TESSERA_EXPOSE(IndentStiffness, FixIndent::k);
TESSERA_EXPOSE(IndentSums, FixIndent::indenter);
TESSERA_EXPOSE(IndentTotalled, FixIndent::indenter_flag);
TESSERA_EXPOSE(IndentX, FixIndent::xvalue);
TESSERA_EXPOSE(IndentY, FixIndent::yvalue);
TESSERA_EXPOSE(IndentZ, FixIndent::zvalue);
TESSERA_EXPOSE(IndentRadius, FixIndent::rvalue);
TESSERA_EXPOSE(IndentPlane, FixIndent::pvalue);
TESSERA_EXPOSE(IndentXName, FixIndent::xstr);
TESSERA_EXPOSE(IndentYName, FixIndent::ystr);
TESSERA_EXPOSE(IndentZName, FixIndent::zstr);
TESSERA_EXPOSE(IndentRadiusName, FixIndent::rstr);
TESSERA_EXPOSE(IndentPlaneName, FixIndent::pstr);

namespace {

class IndentGPU final : public RuleFix<FixIndent, Indenter> {
 public:
  using RuleFix::RuleFix;

  std::string obstacle() const override {
    const int geometry = this->*member(IndentGeometry{});
    if (geometry == cone) return "cone";
    // The CPU's distance from the axis then depends on the image of the axis that it picks.
    if (geometry == cylinder && domain->triclinic != 0) return "a cylinder in a triclinic box";
    return RuleFix::obstacle();
  }

  bool sees_wrapping() const override { return this->*member(IndentGeometry{}) == plane; }

  // The CPU class places the indenter for dump image as it acts, so it acts on no atom.
  void fetch_atom_state() override {
    const int group_bit = std::exchange(groupbit, 0);
    FixIndent::post_force(0);
    groupbit = group_bit;
    fetch_state();
  }

 private:
  // The values of the CPU class's istyle.
  enum Geometry { sphere = 1, cylinder, plane, cone };

  template <class Tag>
  auto& get() {
    return this->*member(Tag{});
  }

  std::vector<Argument> arguments() override {
    return {{get<IndentXName>(), &get<IndentX>()},
            {get<IndentYName>(), &get<IndentY>()},
            {get<IndentZName>(), &get<IndentZ>()},
            {get<IndentRadiusName>(), &get<IndentRadius>(), 1, false},
            {get<IndentPlaneName>(), &get<IndentPlane>()}};
  }

  Indenter rule() override {
    const double stiffness = get<IndentStiffness>();
    Vec3d axis{};
    if (get<IndentGeometry>() != sphere) axis.set(get<IndentAxis>(), 1);
    if (get<IndentGeometry>() == plane) {
      return {{}, {}, axis, get<IndentPlane>(), -1.0 * get<IndentPlaneSide>(), stiffness};
    }
    Vec3d centre{get<IndentX>(), get<IndentY>(), get<IndentZ>()};
    // The device's box is not periodic along z in two dimensions.
    if (domain->dimension == 2) centre.z = std::remainder(centre.z, domain->zprd);
    const double sense = get<IndentOutside>() != 0 ? 1 : -1;
    return {centre, Vec3d{1, 1, 1} - axis, {}, get<IndentRadius>(), sense, stiffness};
  }

  RankTally tally() override { return {get<IndentSums>(), &get<IndentTotalled>()}; }
};

}  // namespace

void add_indenter(Registry& registry) { registry.fix<IndentGPU>("indent/gpu"); }

}  // namespace tessera
