#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <fstream>
#include <iterator>
#include <numeric>
#include <random>

#include "core/camera/face_extractor.hpp"
#include "core/camera/me_rppg.hpp"
#include "core/camera/tn_rppg.hpp"
#include "core/nn/vision/kernels.hpp"
#include "io/video/models.hpp"
#include "support/allocations.hpp"
#include "support/files.hpp"
#include "support/targets.hpp"

namespace samepulse::camera {
namespace {

namespace kernels = nn::kernels;
using nn::Activation;
using nn::Convolution;

std::vector<float> noise(std::size_t count, float size) {
  std::minstd_rand generator(count);
  std::uniform_real_distribution<float> uniform(-size, size);
  std::vector<float> values(count);
  for (float& value : values) value = uniform(generator);
  return values;
}

/// Noise in the shapes of both networks' tensors.
class RandomModel {
 public:
  RandomModel() {
    for (const std::string block : {"block0.", "block1.", "block2.", "block3."}) {
      add(block + "W", {block == "block0." ? 3U : 32U, 32});
      add_filter(block + "down", 2);
      add_unit(block + "unit0.");
      add_unit(block + "unit1.");
    }
    add("head.W", {32, 32});
    add_mamba("head.mamba0.", 32);
    add_mamba("head.mamba1.", 32);
    add("head.dense_w", {32, 1});
    add("head.dense_b", {1});

    add_section("/sequential/layers/conv2d", 3, 32);
    add_section("/sequential_1/layers/conv2d", 64, 16);
    add_layer("da/layers/dense", {512, 8});
    add_layer("db/layers/dense", {8, 1});
  }

  [[nodiscard]] nn::Model view() const { return {"", tensors_}; }

 private:
  void add(const std::string& name, const nn::Shape& shape) {
    const auto count = std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies{});
    const auto& [key, sizes, values] = kept_.emplace_back(name, shape, noise(count, 0.1F));
    tensors_.push_back({key, sizes, values});
  }

  void add_filter(const std::string& name, std::size_t side) {
    add(name + "_w", {32, 32, 1, side, side});
    add(name + "_b", {1, 1, 1, 1, 32});
  }

  void add_mamba(const std::string& name, std::size_t width) {
    const std::size_t heads = width / 16;
    add(name + "W_in", {width, 4 * width + 256 + heads});
    add(name + "W_out", {2 * width, width});
    add(name + "conv_w", {2 * width + 256, 1, 4});
    add(name + "conv_b", {1, 1, 2 * width + 256});
    add(name + "Alog", {heads});
    add(name + "delta_bias", {heads});
    add(name + "D", {heads, 1});
    add(name + "norm_w", {2 * width});
  }

  void add_unit(const std::string& name) {
    add_filter(name + "conv1", 3);
    add_filter(name + "conv2", 3);
    add(name + "dense_w", {32, 64});
    add(name + "dense_b", {64});
    add(name + "P", {64, 32});
    add_mamba(name + "mamba.", 64);
  }

  void add_layer(const std::string& path, const nn::Shape& shape) {
    add(path + "/vars/0", shape);
    add(path + "/vars/1", {shape.back()});
  }

  void add_section(const std::string& path, std::size_t inputs, std::size_t width) {
    add_layer("layers" + path, {2, 2, inputs, 2 * width});
    for (const std::string& stage : {"1" + path, "2" + path}) {
      add_layer("d" + stage, {3, 3, inputs, width});
      add_layer("d" + stage + "_1", {3, 3, width, width});
      add_layer("g" + stage, {3, 3, width, width / 2});
      add_layer("g" + stage + "_1", {3, 3, width / 2, width / 2});
      add_layer("attn" + stage, {1, 1, width / 2, 1});
      inputs = width;
      width *= 2;
    }
  }

  std::deque<std::tuple<std::string, nn::Shape, std::vector<float>>> kept_;
  std::vector<nn::Tensor> tensors_;
};

std::vector<Crop> random_crops(std::size_t count) {
  const std::vector<float> values = noise(Crop().size() + 7 * count, 0.5F);
  std::vector<Crop> crops(count);
  for (std::size_t i = 0; i < count; ++i) std::copy_n(&values[7 * i], Crop().size(), &crops[i][0]);
  return crops;
}

std::vector<float> extract(Extractor& extractor, std::span<const Crop> crops) {
  std::vector<float> pulse;
  for (const Crop& crop : crops) std::ranges::copy(extractor.push(crop), back_inserter(pulse));
  std::ranges::copy(extractor.finish(), back_inserter(pulse));
  return pulse;
}

/// One output of a 3×3 convolution, by its definition.
double convolved(std::span<const float> image, std::span<const float> kernel, int side,
                 int channels, int pixel, int output) {
  double sum = 0;
  for (int tap = 0; tap < 9; ++tap) {
    const int y = pixel / side + tap / 3 - 1;
    const int x = pixel % side + tap % 3 - 1;
    if (y < 0 || x < 0 || y >= side || x >= side) continue;
    for (int input = 0; input < channels; ++input) {
      sum += image[(y * side + x) * channels + input] *
             kernel[(tap * channels + input) * channels + output];
    }
  }
  return sum;
}

TEST(Kernels, ConvolveAsDefinedAtEverySize) {
  for (const auto& [side, channels] : {std::pair(5, 32), {9, 48}, {18, 16}}) {
    const auto width = static_cast<std::size_t>(channels);
    const std::vector<float> kernel = noise(9 * width * width, 0.1F);
    const std::vector<float> bias = noise(width, 1);
    const std::vector<float> image = noise(width * side * side, 1);
    std::vector<double> expected(image.size());
    for (int i = 0; i < std::ssize(expected); ++i) {
      expected[i] = std::tanh(bias[i % channels] +
                              convolved(image, kernel, side, channels, i / channels, i % channels));
    }
    const Convolution layer(kernel, bias);
    test::on_every_target([&, image_side = side] {
      std::vector<float> output(image.size());
      std::vector<float> scratch(Convolution::kScratchSize);
      kernels::convolve(layer, image, image_side, output, Activation::tanh, scratch);
      for (std::size_t i = 0; i < output.size(); ++i) ASSERT_NEAR(output[i], expected[i], 5e-5);
    });
  }
}

TEST(Kernels, MultiplyAnyNumberOfRows) {
  constexpr std::size_t kInputs = 3;
  constexpr std::size_t kOutputs = 70;
  const std::vector<float> kernel = noise(kInputs * kOutputs, 1);
  const nn::Linear layer(kernel, {}, kInputs, Activation::relu);
  test::on_every_target([&] {
    for (std::size_t rows = 1; rows <= 12; ++rows) {
      const std::vector<float> input = noise(rows * kInputs, 1);
      std::vector<float> output(rows * layer.stride(), NAN);
      kernels::multiply(layer, input, output);
      for (std::size_t i = 0; i < rows * kOutputs; ++i) {
        float sum = 0;
        for (std::size_t k = 0; k < kInputs; ++k) {
          sum += input[i / kOutputs * kInputs + k] * kernel[k * kOutputs + i % kOutputs];
        }
        ASSERT_NEAR(output[i / kOutputs * layer.stride() + i % kOutputs], std::max(sum, 0.0F),
                    1e-6);
      }
    }
  });
}

TEST(Kernels, WorkOnEachValueAsDefined) {
  const std::vector<float> input = noise(48, 12);
  const std::vector<float> other = noise(96, 1);
  const auto first = std::span(other).first(48);
  const auto second = std::span(other).last(48);
  test::on_every_target([&] {
    std::vector<float> gated = input;
    kernels::silu(gated);
    std::vector<float> rows = other;
    kernels::add_to_each_row(input, rows);
    std::vector<float> sum = input;
    kernels::add_up_rows(other, 0.5F, sum);
    std::vector<float> state = input;
    const float product = kernels::update_state(state, 0.9F, 2, first, second);
    std::vector<float> means(first.begin(), first.end());
    std::vector<float> variances(input.size(), 4);
    std::vector<float> scores(input.size());
    kernels::standardise_running(input, 0.75F, means, variances, scores);

    for (std::size_t i = 0; i < input.size(); ++i) {
      EXPECT_NEAR(gated[i], input[i] / (1 + std::exp(-input[i])), 1e-5);
      EXPECT_NEAR(rows[48 + i], input[i] + second[i], 1e-5);
      EXPECT_NEAR(sum[i], input[i] + (first[i] + second[i]) / 2, 1e-5);
      EXPECT_NEAR(state[i], 0.9 * input[i] + 2 * first[i], 1e-5);
      const double surprise = input[i] - first[i];
      EXPECT_NEAR(means[i], first[i] + surprise / 4, 1e-5);
      EXPECT_NEAR(scores[i], 3 * std::tanh(surprise / 4 / std::sqrt(3 + surprise * surprise / 4)),
                  1e-5);
    }
    EXPECT_NEAR(product, std::inner_product(state.begin(), state.end(), second.begin(), 0.0), 1e-4);
  });
}

// From kernels that give the golden vector, for processors on which the weights can't be read.
TEST(TnRppg, GivesTheSameOnEveryProcessor) {
  TnRppg network(RandomModel().view());
  test::on_every_target([&] {
    const std::vector<float> pulse = extract(network, random_crops(70));
    EXPECT_NEAR(pulse.at(3), -0.147068, 1e-4);
    EXPECT_NEAR(pulse.at(20), -0.312001, 1e-4);
    EXPECT_NEAR(pulse.at(45), -0.173436, 1e-4);
    EXPECT_NEAR(pulse.at(69), -0.068041, 1e-4);
  });
}

#ifndef SAMEPULSE_CORE_ONLY
void expect_golden(const std::string& file, const std::string& name, double tolerance) {
  const std::string bytes = test::read_file(test::shared("models/golden/clip.u8"));
  std::vector<Crop> clip(160);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    clip.at(i / Crop().size())[i % Crop().size()] =
        static_cast<float>(static_cast<unsigned char>(bytes[i])) / 255;
  }
  std::ifstream text(test::shared("models/golden/" + name + ".txt"));
  const std::vector<float> expected(std::istream_iterator<float>(text), {});
  ASSERT_EQ(expected.size(), clip.size());

  const video::Network network = video::load_network(test::shared("models/" + file));
  EXPECT_EQ(network.model->name, name);
  test::on_every_target([&] {
    const std::vector<float> pulse = extract(*network.extractor, clip);
    ASSERT_EQ(pulse.size(), expected.size());
    for (std::size_t i = 0; i < pulse.size(); ++i) ASSERT_NEAR(pulse[i], expected[i], tolerance);
  });
}

TEST(MeRppg, GivesItsGoldenVector) {
  REQUIRE_SHARED("models/me-rppg.onnx");
  expect_golden("me-rppg.onnx", "me-rppg", 1e-3);
}

TEST(TnRppg, GivesItsGoldenVector) {
  REQUIRE_SHARED("models/tn-rppg.h5");
  expect_golden("tn-rppg.h5", "tn-rppg", 2e-4);
}
#endif

TEST(MeRppg, ForgetsAFinishedStretch) {
  MeRppg network(RandomModel().view());
  const std::vector<Crop> crops = random_crops(6);
  const std::vector<float> first = extract(network, crops);
  EXPECT_NE(first.front(), first.back());
  EXPECT_EQ(extract(network, crops), first);
}

TEST(TnRppg, CrossFadesChunksAndGivesEveryValue) {
  const std::vector<Crop> crops = random_crops(290);
  TnRppg stream(RandomModel().view());
  const std::vector<float> pulse = extract(stream, crops);
  ASSERT_EQ(pulse.size(), crops.size());

  TnNetwork network(RandomModel().view());
  const auto chunk_from = [&](std::size_t first) {
    std::vector<float> values(crops.size());
    network.run(std::span(crops).subspan(first, 160), std::span(values).subspan(first));
    return values;
  };
  const std::vector<float> first = chunk_from(0);
  const std::vector<float> second = chunk_from(120);
  EXPECT_EQ(pulse[119], first[119]);
  EXPECT_FLOAT_EQ(pulse[129], std::lerp(first[129], second[129], 9.5F / 40));
  EXPECT_EQ(pulse[160], second[160]);
  EXPECT_EQ(pulse[285], chunk_from(130)[285]);

  EXPECT_EQ(extract(stream, std::span(crops).first(70)).size(), 70);
  EXPECT_TRUE(extract(stream, std::span(crops).first(30)).empty());
}

TEST(FaceExtractor, GivesThePulsePastEachEvenSecondPromptly) {
  const RandomModel weights;
  const nn::Model model = weights.view();
  const auto extractor = make_face_extractor({.tn_rppg = &model});
  std::size_t values = 0;
  std::size_t crops = 0;
  for (const Crop& crop : random_crops(140)) {
    values += extractor->push(crop).size();
    ++crops;
    EXPECT_EQ(values, crops < 72 ? 0 : crops < 132 ? 62 : 122) << crops;
  }
  EXPECT_EQ(extractor->finish().size(), 18);
}

TEST(Networks, AllocateNothingAfterSetUp) {
  MeRppg me_rppg(RandomModel().view());
  TnRppg tn_rppg(RandomModel().view());
  const std::vector<Crop> crops = random_crops(165);
  const std::size_t before = test::allocation_count();
  for (Extractor* network : std::array<Extractor*, 2>{&me_rppg, &tn_rppg}) {
    for (const Crop& crop : crops) network->push(crop);
    network->finish();
  }
  EXPECT_EQ(test::allocation_count(), before);
}

}  // namespace
}  // namespace samepulse::camera
