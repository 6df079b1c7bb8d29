#include "core/match/verdict.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/match/result_source.hpp"

namespace samepulse::match {
namespace {

constexpr std::uint8_t kVersion = 1;
constexpr double kMsPerS = 1000;
constexpr double kStepsPerScore = 100;
constexpr double kLargestScore = 300;

/// Times count from the start.
struct Layout {
  double start_s;
  std::uint16_t from_ms;
  std::uint16_t until_ms;
  std::uint16_t after_ms;
  std::int16_t score;
  std::uint8_t reason;
  std::uint8_t version;
};
static_assert(std::endian::native == std::endian::little);
static_assert(offsetof(Layout, version) + 1 == sizeof(Verdict::Bytes));

std::uint16_t in_ms(double time_s) {
  return static_cast<std::uint16_t>(std::lround(std::clamp(time_s, 0.0, kAttemptS) * kMsPerS));
}

}  // namespace

Verdict::Bytes Verdict::bytes() const {
  const double score = std::clamp(result.score, -kLargestScore, kLargestScore);
  const Layout layout{start_s,
                      in_ms(matched.from_s - start_s),
                      in_ms(matched.until_s - start_s),
                      in_ms(result.after_s),
                      static_cast<std::int16_t>(std::lround(score * kStepsPerScore)),
                      static_cast<std::uint8_t>(result.reason),
                      kVersion};
  Bytes bytes;
  std::memcpy(bytes.data(), &layout, bytes.size());
  return bytes;
}

std::optional<Verdict> Verdict::of(std::span<const std::uint8_t> bytes) {
  if (bytes.size() != sizeof(Bytes)) return std::nullopt;
  Layout layout{};
  std::memcpy(&layout, bytes.data(), bytes.size());
  if (layout.version != kVersion || layout.reason > static_cast<std::uint8_t>(Reason::no_verdict) ||
      std::max({layout.from_ms, layout.until_ms, layout.after_ms}) > in_ms(kAttemptS))
    return std::nullopt;
  return Verdict{
      {static_cast<Reason>(layout.reason), layout.score / kStepsPerScore,
       layout.after_ms / kMsPerS},
      layout.start_s,
      {layout.start_s + layout.from_ms / kMsPerS, layout.start_s + layout.until_ms / kMsPerS}};
}

}  // namespace samepulse::match
