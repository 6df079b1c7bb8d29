#pragma once

#include <array>
#include <span>

#include "core/camera/extractor.hpp"
#include "core/nn/linear.hpp"
#include "core/nn/vision/convolution.hpp"

namespace samepulse::camera {

/// The TN-rPPG network (arXiv 2411.15283), which reads a chunk of crops at once.
class TnNetwork {
 public:
  static constexpr std::size_t kMaxCrops = 160;

  /// Copies the tensors, which are named by their paths in the published file.
  explicit TnNetwork(const nn::Model& model, std::size_t most_crops = kMaxCrops);

  /// Gives a value for each of 2 to `most_crops` crops.
  void run(std::span<const Crop> crops, std::span<float> pulse);

 private:
  /// Two filters over space and time, and then a weight for each pixel.
  struct Stage {
    Stage(const nn::Model& model, const std::string& path, std::size_t inputs, std::size_t outputs);

    std::size_t channels;
    std::array<nn::Convolution, 2> filters;
    std::array<nn::Convolution, 2> gate;
    nn::Linear attention;
  };

  /// Two stages that halve the side between them, with a shortcut.
  struct Section {
    Section(const nn::Model& model, const std::string& name, std::size_t inputs, std::size_t width);

    std::array<Stage, 2> stages;
    nn::Linear shortcut;
  };

  std::span<float> frame(std::size_t index);
  void run(const Section& section, std::size_t side);
  void add_shortcut(const Section& section, std::span<const float> input, std::size_t side,
                    std::span<float> sum);
  void run(const Stage& stage, std::size_t side);
  void standardise(std::size_t values);
  void shift_in_time(std::size_t pixels, std::size_t channels);
  void halve(std::size_t side, std::size_t channels);

  std::array<Section, 2> sections_;
  nn::Linear hidden_;
  nn::Linear read_out_;

  /// Each frame's image, replaced layer by layer.
  nn::Floats frames_;
  std::size_t frame_count_ = 0;
  /// The second section's shortcuts. The first's are made from the crops when they are needed.
  nn::Floats shortcuts_;
  std::array<nn::Floats, 2> images_;
  nn::Floats scratch_;
};

/// TN-rPPG on a stream, in chunks that overlap and are cross-faded.
class TnRppg final : public Extractor {
 public:
  /// In crops. The network first runs after `first`, and then after each `hop`, on the newest
  /// `longest`. The last `overlap` values wait for the next run, to be faded into its own.
  struct Chunks {
    std::size_t longest;
    std::size_t first;
    std::size_t hop;
    std::size_t overlap;
  };
  /// The length that it was trained on.
  static constexpr Chunks kWholeChunks{TnNetwork::kMaxCrops, TnNetwork::kMaxCrops, 120, 40};

  explicit TnRppg(const nn::Model& model, Chunks chunks = kWholeChunks);

  std::span<const float> push(const Crop& crop) override;
  std::span<const float> finish() override;

 private:
  /// Less holds too few beats for the network's normalisation over time.
  static constexpr std::size_t kShortestChunk = 60;

  std::span<const float> run_chunk();

  Chunks chunks_;
  TnNetwork network_;
  /// A ring of the newest crops. The oldest is at `oldest_`.
  WipedVector<Crop> crops_;
  std::size_t oldest_ = 0;
  /// Crops whose values are not yet given.
  std::size_t owed_ = 0;
  std::array<float, TnNetwork::kMaxCrops> values_{};
  /// The end of the last chunk's values, to fade from. Empty before the first chunk.
  WipedVector<float> tail_;
};

}  // namespace samepulse::camera
