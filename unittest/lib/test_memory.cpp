// The ledger of device memory.
#include <map>
#include <string>

#include "unittest/lib/needs_device.h"
#include "unittest/lib/runtime.h"

namespace tessera::test {
namespace {

using Ledger = std::map<std::string, std::size_t>;
using Memory = NeedsDevice;

TEST_F(Memory, TheLedgerSumsBuffersByName) {
  Device device(0);
  Buffer<double> first(device, "shared", 10);
  {
    const Buffer<int> second(device, "shared", 5);
    const Buffer<char> third(device, "own", 7);
    const Buffer<int> empty(device, "empty");
    EXPECT_EQ(device.bytes_by_buffer(), (Ledger{{"own", 7}, {"shared", 100}}));
    EXPECT_EQ(device.bytes_in_use(), 107U);
  }
  first.reserve(1000);
  EXPECT_GE(first.capacity(), 1000U);
  EXPECT_EQ(device.bytes_by_buffer(), (Ledger{{"shared", 8 * first.capacity()}}));
  first.release();
  EXPECT_EQ(device.bytes_by_buffer(), Ledger{});
}

TEST_F(Memory, TheGenerationChangesOnlyWhenABufferMoves) {
  Device device(0);
  Buffer<int> buffer(device, "buffer", 10);
  const std::uint64_t before = device.generation();
  buffer.reserve(10);
  EXPECT_EQ(device.generation(), before);
  buffer.reserve(11);
  EXPECT_NE(device.generation(), before);
}

TEST_F(Memory, RunningOutNamesTheBufferAndItsBytes) {
  Runtime runtime;
  Buffer<double> buffer(runtime.device, "too large");
  std::string message;
  try {
    buffer.reserve(1'000'000'000'000'000);
  } catch (const Error& error) {
    message = error.what();
  }
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "buffer 'too large' needs 8000000000000000 bytes",
                      message);
  EXPECT_EQ(runtime.device.bytes_by_buffer().count("too large"), 0U);

  buffer.upload(runtime.stream, {1, 2});
  EXPECT_EQ(buffer.download(runtime.stream, 2), (std::vector<double>{1, 2}));
}

}  // namespace
}  // namespace tessera::test
