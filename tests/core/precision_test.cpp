// Floats and whole numbers, against the wider arithmetic that they stand for.
#include <gtest/gtest.h>

#include <complex>
#include <numbers>

#include "core/guard/direction.hpp"
#include "core/guard/encoder.hpp"
#include "core/guard/methods.hpp"
#include "core/nn/fixed_products.hpp"
#include "core/nn/products.hpp"
#include "core/session/authenticator.hpp"
#include "core/signal/power_spectrum.hpp"
#include "io/models/model_file.hpp"
#include "io/models/shipped.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/targets.hpp"

namespace samepulse {
namespace {

template <typename Value>
std::vector<Value> drawn(sim::Draws& draws, std::size_t count, double low, double high) {
  std::vector<Value> values(count);
  for (Value& value : values) value = static_cast<Value>(draws.uniform(low, high));
  return values;
}

models::Arrays shipped_arrays() {
  return models::ModelFile(models::shipped("guard-default")).arrays();
}

models::Arrays in_floats(models::Arrays arrays) {
  for (auto& [name, array] : arrays) {
    if (array.bytes.empty()) continue;
    const bool is_convolution = array.shape.size() == 3;
    const auto& scales = arrays
                             .at(name.substr(0, name.rfind('.')) +
                                 (is_convolution ? ".output_scale" : ".input_scale"))
                             .values;
    const std::size_t outputs = array.shape.back();
    for (std::size_t i = 0; i < array.bytes.size(); ++i)
      array.values.push_back(static_cast<float>(array.bytes[i]) *
                             scales[is_convolution ? i % outputs : i / outputs]);
    array.bytes.clear();
  }
  return arrays;
}

TEST(FixedPoint, AConvolutionIsTheSameWithEveryInstructionSetAndNeverOverflows) {
  constexpr std::size_t kSteps = 8;
  constexpr std::size_t kHop = 6;
  sim::Draws draws(1, 0);
  for (const auto& [taps, outputs] :
       {std::pair{14UL, 16UL}, {240UL, 112UL}, {nn::kMostFixedTaps, 48UL}}) {
    auto weights = drawn<std::int8_t>(draws, taps * outputs, -128, 127);
    auto input = drawn<std::int16_t>(draws, taps + kSteps * kHop, -3000, 3000);
    for (std::size_t i = 0; i < input.size(); i += 1 + draws.below(3)) input[i] = 0;
    if (taps == nn::kMostFixedTaps) {
      std::ranges::fill(input, -INT16_MAX);
      for (std::size_t tap = 0; tap < taps; ++tap) weights[tap * outputs] = INT8_MIN;
    }
    const auto scales = drawn<float>(draws, outputs, 1e-4, 1e-2);
    const auto bias = drawn<float>(draws, outputs, -2, 2);
    const nn::FixedLayer layer{weights, scales, bias, kHop};
    std::vector<std::int16_t> plain(kSteps * outputs);
    nn::convolve_plainly(layer, input.data(), kSteps, plain.data());
    for (std::size_t i = 0; i < plain.size(); ++i) {
      double sum = 0;
      for (std::size_t tap = 0; tap < taps; ++tap)
        sum += input[i / outputs * kHop + tap] * weights[tap * outputs + i % outputs];
      const double exact = sum * scales[i % outputs] + bias[i % outputs] * nn::kFixedUnit;
      ASSERT_NEAR(plain[i], std::clamp<double>(exact, 0, nn::kFixedMost), 0.51) << taps << " " << i;
    }
    test::on_every_target([&] {
      std::vector<std::int16_t> output(plain.size());
      nn::convolve(layer, input.data(), kSteps, output.data());
      EXPECT_EQ(output, plain);
    });
  }
}

TEST(FixedPoint, ADenseLayerOfBytesEqualsThePlainLoopExactly) {
  sim::Draws draws(2, 0);
  for (const auto& [inputs, outputs] : {std::pair{3UL, 1UL}, {97UL, 33UL}, {300UL, 267UL}}) {
    const auto input = drawn<float>(draws, inputs, -1, 1);
    const auto weights = drawn<std::int8_t>(draws, inputs * outputs, -128, 127);
    const auto scales = drawn<float>(draws, inputs, 0, 0.1);
    const auto bias = drawn<float>(draws, outputs, -1, 1);
    std::vector<float> expected = bias;
    for (std::size_t i = 0; i < weights.size(); ++i)
      expected[i % outputs] +=
          input[i / outputs] * scales[i / outputs] * static_cast<float>(weights[i]);
    test::on_every_target([&] {
      std::vector<float> sums(bias.size());
      nn::add_products(input, weights, scales, bias, 1, sums);
      EXPECT_EQ(sums, expected);
    });
  }
}

TEST(FixedPoint, TheEncoderGivesTheWindowsThatItsWeightsDoAsFloats) {
  const models::ModelFile floats("guard-default", in_floats(shipped_arrays()));
  guard::Encoder fixed(models::shipped("guard-default"));
  guard::Encoder exact(floats.view());
  sim::SensorSpec sensor = sim::ring();
  sensor.rate_hz = guard::Encoder::kRateHz;
  int windows = 0;
  for (const std::uint64_t person : {1, 2}) {
    for (const Frame& frame : sim::record(sim::Person(person), sensor, 30.3).frames) {
      const auto window = fixed.push(-frame.pulse[0]);
      const auto expected = exact.push(-frame.pulse[0]);
      ASSERT_EQ(window.has_value(), expected.has_value()) << frame.time_s;
      if (!window) continue;
      ++windows;
      EXPECT_GT(signal::dot(window->embedding, expected->embedding), 0.9999);
      EXPECT_NEAR(window->quality, expected->quality, 0.005);
    }
    fixed.reset();
    exact.reset();
  }
  EXPECT_EQ(windows, 24);
}

TEST(FixedPoint, AModelThatItCannotRunIsRefused) {
  const std::string layer = "encoder.convolution.3";
  const auto with_kernel = [&](std::size_t kernel) {
    return [=](models::Arrays& arrays) {
      arrays[layer + ".weight"] = {
          {kernel, 64, 64}, {}, std::vector<std::int8_t>(kernel * 64 * 64)};
    };
  };
  using Damage = std::function<void(models::Arrays&)>;
  for (const Damage& damage : std::vector<Damage>{
           with_kernel(1), with_kernel(8), with_kernel(9),
           [&](auto& arrays) { arrays.erase(layer + ".output_scale"); },
           [](auto& arrays) { arrays["encoder.hidden.input_scale"] = models::Array::list({1}); },
           [&](auto& arrays) { arrays[layer + ".weight"] = in_floats(arrays)[layer + ".weight"]; },
           [&](auto& arrays) {
             arrays[layer + ".bias"] = {{64}, {}, std::vector<std::int8_t>(64)};
           }}) {
    models::Arrays arrays = shipped_arrays();
    damage(arrays);
    const models::ModelFile file("guard-default", arrays);
    EXPECT_THROW(guard::make_recogniser(file.view()), std::invalid_argument);
  }
}

TEST(FixedPoint, DirectionsKeepTheirCosinesAtAnyLength) {
  sim::Draws draws(3, 0);
  for (const float length : {1e-3F, 1.0F, 1e4F}) {
    guard::Embedding first{};
    guard::Embedding second{};
    for (std::size_t i = 0; i < first.size(); ++i) {
      first[i] = length * static_cast<float>(draws.normal());
      second[i] = first[i] + length * static_cast<float>(0.4 * draws.normal());
    }
    guard::Direction<std::int16_t> probe;
    guard::Direction<std::int8_t> block;
    probe.point_along(first);
    const float scale = block.point_along(second);
    EXPECT_NEAR(probe.cosine(block),
                signal::dot(first, second) / std::sqrt(signal::dot(first, first)) /
                    std::sqrt(signal::dot(second, second)),
                0.002);
    guard::Embedding back{};
    block.add_to(back, scale);
    for (std::size_t i = 0; i < back.size(); ++i) EXPECT_NEAR(back[i], second[i], 0.02 * length);
  }
}

TEST(Floats, ThePowerSpectrumIsTheDefinitions) {
  sim::Draws draws(4, 0);
  for (const std::size_t size : {8, 256, 2048}) {
    const auto values = drawn<float>(draws, size, -1, 1);
    std::vector<float> work = values;
    const auto powers = signal::PowerSpectrum(size).of(work);
    ASSERT_EQ(powers.size(), size / 2 + 1);
    for (std::size_t bin = 0; bin < powers.size(); bin += 1 + size / 512) {
      std::complex<double> sum;
      for (std::size_t i = 0; i < size; ++i) {
        const double turns = static_cast<double>(bin * i) / static_cast<double>(size);
        sum += std::polar(1.0, -2 * std::numbers::pi * turns) * double{values[i]};
      }
      EXPECT_NEAR(std::sqrt(powers[bin]), std::abs(sum), 1e-4) << size << " " << bin;
    }
  }
}

TEST(Floats, AHistoryStaysInOrderAsItsRingIsTurned) {
  signal::History<int> history(8);
  for (int value = 0; value < 100; ++value) {
    history.push(value);
    const auto latest = history.at_most(1 + static_cast<std::size_t>(value * 5 % 8));
    for (int expected = value + 1 - static_cast<int>(latest.size()); const int found : latest)
      EXPECT_EQ(found, expected++);
    for (int at = std::max(0, value - 7); at <= value; ++at) EXPECT_EQ(history[at], at);
  }
}

TEST(Floats, NoLevelOrGainChangesAGuardsStory) {
  const io::Recording worn = sim::record(sim::Person(1), sim::ring(), 200, {{sim::Person(2), 90}});
  const auto story = [&](double gain, double level) {
    std::vector<std::pair<double, session::Reason>> events;
    session::Authenticator core(
        {.make_recogniser = [] { return guard::make_recogniser(models::shipped("guard-default")); },
         .on_event =
             [&](const session::Event& event) { events.emplace_back(event.time_s, event.reason); }},
        worn.info.sensor());
    core.log_in(0);
    for (Frame frame : worn.frames) {
      frame.pulse[0] = gain * frame.pulse[0] + level;
      core.push(frame);
    }
    return events;
  };
  const auto usual = story(1, 0);
  EXPECT_EQ(usual.back().second, session::Reason::stranger);
  for (const auto& [gain, level] : {std::pair{1e-12, 0.0}, {1e9, 0.0}, {1.0, 0x1p32}, {1.0, -1e12}})
    EXPECT_EQ(story(gain, level), usual) << gain << " " << level;
}

}  // namespace
}  // namespace samepulse
