#include <gmock/gmock.h>

#include "lib/neighbor/size_classes.h"

namespace tessera::test {
namespace {

using testing::ElementsAre;

TEST(SizeClasses, SetOneColloidApart) {
  const SizeClasses classes = choose_size_classes({2.5, 12, 12, 22}, {250000, 1}, 0.3, 3);
  EXPECT_THAT(classes.is_large, ElementsAre(0, 1));
  EXPECT_EQ(classes.short_cutoff, 2.5);
  EXPECT_THAT(classes.longest_cutoffs, ElementsAre(0, 22));
}

TEST(SizeClasses, TakeTheRarerTypeOfALongPair) {
  EXPECT_THAT(choose_size_classes({1, 9, 9, 1}, {10, 5000}, 0.3, 3).is_large, ElementsAre(1, 0));
}

TEST(SizeClasses, LeaveAMixtureOfLikeSizesWhole) {
  EXPECT_TRUE(choose_size_classes({2.5, 2.0, 2.0, 2.2}, {800, 200}, 0.3, 3).empty());
  EXPECT_TRUE(choose_size_classes({2.5, 2.5, 2.5, 2.5}, {800, 1}, 0.3, 3).empty());
}

TEST(SizeClasses, NeedAtoms) {
  EXPECT_TRUE(choose_size_classes({2.5, 12, 12, 22}, {0, 0}, 0.3, 3).empty());
}

}  // namespace
}  // namespace tessera::test
