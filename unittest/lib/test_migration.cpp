#include "lib/atoms/migration.h"

#include <gtest/gtest.h>

#include <numeric>

#include "unittest/lib/dice.h"

namespace tessera::test {
namespace {

TEST(FillHoles, MovesWhatRemovingOneAtATimeWould) {
  Dice dice(1);
  for (int round = 0; round < 200; ++round) {
    const int count = dice.below(30);
    const int rarity = 1 + dice.below(4);
    std::vector<int> expected(count);
    std::iota(expected.begin(), expected.end(), 0);
    std::vector<int> moved = expected;
    std::vector<int> holes;
    for (int hole = count - 1; hole >= 0; --hole) {
      if (!dice.one_in(rarity)) continue;
      holes.insert(holes.begin(), hole);
      expected[hole] = expected.back();
      expected.pop_back();
    }
    for (const Move& move : fill_holes(holes, count)) moved[move.to] = move.from;
    moved.resize(expected.size());
    EXPECT_EQ(moved, expected);
  }
}

}  // namespace
}  // namespace tessera::test
