#pragma once

#include <map>
#include <memory>
#include <span>

#include "train/examples.hpp"
#include "train/trainer.hpp"

namespace samepulse::lab {

/// A binary classifier of XGBoost's. Its errors become `std::runtime_error`.
class Booster {
 public:
  using Parameters = std::map<std::string, std::string>;

  /// Trains for `settings.epochs` rounds, or else `rounds`.
  Booster(const Examples& examples, const Parameters& parameters, std::size_t rounds,
          const TrainSettings& settings);
  /// Loads XGBoost's JSON.
  explicit Booster(const std::string& json);

  /// The log odds of each row, as XGBoost computes them.
  [[nodiscard]] std::vector<float> margins(const Examples& examples) const;

  /// XGBoost's JSON, as a model of this kind that also carries these arrays.
  std::string to_json(const std::string& kind, const models::Arrays& arrays);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace samepulse::lab
