#include "ppgtransid/network_input.hpp"

namespace samepulse::ppgtransid {
namespace {

constexpr std::size_t kSpectrumSegment = 240;
constexpr std::size_t kSpectrumSize = 1024;
constexpr double kHighestHz = 4;

}  // namespace

NetworkInput::NetworkInput(std::size_t samples)
    : samples_(samples),
      welch_(kSpectrumSegment, kSpectrumSize, signal::kSegmentRateHz),
      spectrum_(welch_.bins()) {}

void NetworkInput::append(const match::Window& window, std::vector<float>& values) {
  welch_.power_shares(window, spectrum_);
  std::array<std::vector<double>, kChannels> channels;
  auto& [wave, difference, power] = channels;
  for (std::size_t i = 0; i < samples_; ++i) {
    const double place = static_cast<double>(i) / static_cast<double>(samples_);
    wave.push_back(signal::interpolate(window, place * match::kWindowSamples));
    difference.push_back(i == 0 ? 0 : wave[i] - wave[i - 1]);
    power.push_back(signal::interpolate(spectrum_, place * kHighestHz / welch_.bin_hz()));
  }
  for (auto& channel : channels) {
    signal::standardise(channel);
    for (const double value : channel) values.push_back(static_cast<float>(value));
  }
}

}  // namespace samepulse::ppgtransid
