#include <gtest/gtest.h>

#include <array>

#include "lib/runtime/random.h"

namespace tessera::test {
namespace {

using Block = std::array<std::uint32_t, 4>;

Block block_of(RandomWords words) { return {words.a, words.b, words.c, words.d}; }

// The known-answer vectors of Random123, the authors' implementation.
TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_EQ(block_of(philox({0, 0, 0, 0}, 0, 0)),
            (Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(block_of(philox({~0U, ~0U, ~0U, ~0U}, ~0U, ~0U)),
            (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(
      block_of(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0xa4093822, 0x299f31d0)),
      (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(CentredUniform, IsSymmetricAndSpansTheOpenInterval) {
  for (const std::uint32_t word : {0U, 1U, 12345U, 0x7fffffffU}) {
    EXPECT_EQ(centred_uniform(word), -centred_uniform(~word));
  }
  EXPECT_EQ(centred_uniform(0), -0.5 + 0x1p-33);
}

}  // namespace
}  // namespace tessera::test
