#pragma once

#include <functional>

#include "core/signal/butterworth.hpp"
#include "io/recording.hpp"
#include "sim/draws.hpp"

/// Made-up signals with no person behind them.
namespace samepulse::test {

inline io::Recording sampled(double rate_hz, double duration_s,
                             const std::function<double(double)>& value_at) {
  io::Recording recording{{"made up", rate_hz, {"ppg"}, Polarity::automatic, {}}, {}};
  for (int i = 0; i < duration_s * rate_hz; ++i)
    recording.frames.push_back({i / rate_hz, {value_at(i / rate_hz)}});
  return recording;
}

/// By `seed` in turn: white noise, a random walk, and noise in the band of heart rates.
inline io::Recording noise(std::uint64_t seed, double duration_s) {
  sim::Draws draws(seed, 0);
  signal::BandPass filter({0.7, 3.5}, 2, 64);
  double walk = 0;
  return sampled(64, duration_s, [&](double) {
    const double white = draws.normal();
    walk += white;
    return std::array{white, walk, filter.step(white)}[seed % 3];
  });
}

}  // namespace samepulse::test
