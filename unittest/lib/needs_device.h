#pragma once

#include <gtest/gtest.h>

#include "lib/runtime/device.h"
#include "lib/runtime/error.h"

namespace tessera::test {

// Skips its tests when the cuda back end finds no GPU.
class NeedsDevice : public testing::Test {
 protected:
  void SetUp() override {
    try {
      if (Device::visible().empty()) GTEST_SKIP() << "no GPU";
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

}  // namespace tessera::test
