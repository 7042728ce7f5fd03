#include <gtest/gtest.h>

#include "lib/bonded/topology.h"
#include "unittest/lib/dice.h"

namespace tessera::test {
namespace {

constexpr int largest_type = (1 << 28) - 1;

TEST(Placement, KeepsItsTypeAndEveryShift) {
  Dice dice(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const int type = trial == 0 ? largest_type : dice.below(largest_type);
    Placement placement = Placement::of_type(type);
    Vec3i shifts[max_members];
    for (int member = 1; member < max_members; ++member) {
      shifts[member] = {dice.below(16) - 8, dice.below(16) - 8, dice.below(16) - 8};
      placement.set_shift(member, shifts[member]);
    }
    ASSERT_EQ(placement.type(), type);
    for (int member = 1; member < max_members; ++member) {
      ASSERT_EQ(placement.shift(member), shifts[member]);
    }
  }
}

TEST(Placement, CrossesTheBoundaryOnlyWithAShift) {
  EXPECT_FALSE(Placement::of_type(largest_type).crosses_boundary());
  for (int member = 1; member < max_members; ++member) {
    for (const Vec3i shift : {Vec3i{1, 0, 0}, Vec3i{0, -1, 0}, Vec3i{0, 0, -8}}) {
      Placement placement = Placement::of_type(0);
      placement.set_shift(member, shift);
      EXPECT_TRUE(placement.crosses_boundary());
    }
  }
}

}  // namespace
}  // namespace tessera::test
