#include "core/guard/thresholds.hpp"

#include <array>
#include <string>

#include "core/refuse.hpp"

namespace samepulse::guard {
namespace {

/// Factors of the model's `lock` and `regain`, for each level of security.
constexpr std::array kLockFactors{1.4, 1.0, 0.75};
constexpr std::array kRegainFactors{0.7, 1.0, 2.0};

double read(const nn::Model& model, std::string_view name, double lowest, double highest) {
  const double value = model.scalar(name);
  if (value >= lowest && value <= highest) return value;
  refuse_tensor(name, "is out of range");
}

}  // namespace

Thresholds Thresholds::of(const nn::Model& model, match::Security security) {
  const auto level = static_cast<std::size_t>(security);
  return {read(model, kLockName, kLowest, kHighest) * kLockFactors[level],
          read(model, kRegainName, kLowest, kHighestRegain) * kRegainFactors[level],
          read(model, kAllowanceName, 0, kHighestAllowance)};
}

}  // namespace samepulse::guard
