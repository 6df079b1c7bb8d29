#pragma once

#include <optional>

#include "core/match/paper_features.hpp"
#include "core/nn/boosted_trees.hpp"

namespace samepulse::match {

inline constexpr std::string_view kPaperKind = "match-paper";

/// Why two segments can't be scored, if they can't. Noise passes for a faint pulse now and then, so
/// one of the two must be unmistakable, and heartlike if they are all but identical.
std::optional<Reason> obstacle(const PaperSegment& token, const PaperSegment& wearable);

/// The stretch that the paper's method judges among the 12 s before `cells`, if they have no
/// hole.
std::optional<Stretch> paper_stretch(const signal::Trace& token, const signal::Trace& wearable,
                                     std::size_t cells);

/// PPGTransID as published. The first 12 s segment that passes its motion screening on both sides
/// decides, by the mean score of its two 6 s windows. The model must outlive it.
class PaperMatcher final : public Matcher {
 public:
  explicit PaperMatcher(const nn::Model& model);

  [[nodiscard]] double rate_hz() const override { return signal::kSegmentRateHz; }
  [[nodiscard]] std::span<const double> checkpoints_s() const override;
  Checkpoint test(const signal::Trace& token, const signal::Trace& wearable,
                  std::size_t cells) override;
  void wipe() override;

  double score(const Window& token, const Window& wearable);
  [[nodiscard]] double threshold() const { return threshold_; }

 private:
  nn::BoostedTrees trees_;
  double threshold_;
  PaperPreprocessor preprocessor_;
  PaperFeatureExtractor extractor_;
};

}  // namespace samepulse::match
