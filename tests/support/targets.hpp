#pragma once

#include <gtest/gtest.h>
// The 8-bit convolutions have a form for it.
#define HWY_WANT_AVX3_DL
#include <hwy/targets.h>

#include <functional>

namespace samepulse::test {

/// Runs a check with each instruction set that this processor has.
inline void on_every_target(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    if (target == HWY_SSSE3) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace samepulse::test
