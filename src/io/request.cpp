#include "io/request.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/input_error.hpp"

namespace samepulse::io {

void Request::refuse(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", name, cause));
}

void Request::refuse(std::size_t line, std::string_view cause) const {
  refuse(fmt::format("line {}: {}", line, cause));
}

std::string Request::setting(std::string_view which) const {
  std::string full = options.setting_prefix + std::string(which);
  if (full.starts_with('-')) return full;
  std::ranges::replace(full, '-', '_');
  return fmt::format("the manifest's '{}' column", full);
}

double Request::rate_hz(std::optional<double> in_file) const {
  const std::optional<double> rate = options.rate_hz ? options.rate_hz : in_file;
  if (!rate) {
    refuse(fmt::format("has no times and no sample rate: give the rate in Hz with {}",
                       setting("rate")));
  }
  // The margin lets a rate that was measured from rounded times stand at the limit.
  constexpr double kMargin = 1.001;
  if (*rate > 0 && *rate * kMargin < kMinRateHz) {
    refuse(
        fmt::format("has {:.3g} samples a second, as a heart rate or another summary would; a "
                    "pulse waveform (PPG) of at least {} Hz is needed",
                    *rate, kMinRateHz));
  }
  if (std::isnan(*rate) || *rate <= 0 || *rate > kMaxRateHz * kMargin) {
    refuse(fmt::format(
        "a sample rate of {:.6g} Hz is outside the limits of {} to {} Hz: correct it with {} or {}",
        *rate, kMinRateHz, kMaxRateHz, setting("rate"), setting("time-unit")));
  }
  return *rate;
}

}  // namespace samepulse::io
