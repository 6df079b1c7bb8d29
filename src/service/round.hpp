#pragma once

#include "service/hub.hpp"

// The rules:
//  - Only wearables that ask, and whose limits allow it, take part.
//  - A failure is on disk for each before the token reaches the first checkpoint, and only an
//  accept
//    clears it. Nobody is told a result before its count is on disk.
//  - The simulated and the real never meet.
namespace samepulse::service {

/// One attempt for each of the wearables that ask, all against one token.
class Round {
 public:
  static constexpr std::size_t kMostWearables = 128;
  /// The two clocks' together. The match was measured with up to this much error.
  static constexpr double kMostUncertaintyS = 0.1;

  struct Token {
    /// The phone, or the wearable that vouches.
    Id id = 0;
    bool vouches = false;
    bool simulated = false;
    Sensor sensor{1, Polarity::up};
    double uncertainty_s = 0;
    /// The one wearable that it is for, if not for all.
    std::optional<Id> only{};
  };

  /// Throws a `Refusal` that says why, unless some wearable may take part.
  static std::vector<Id> entrants(Hub& hub, const Token& token);

  /// Throws as `entrants` does.
  Round(Hub& hub, const Token& token, double start_s);
  Round(const Round&) = delete;
  Round& operator=(const Round&) = delete;

  /// On the service's clock.
  void push(const Frame& token_frame);
  /// What is wrong with the token's signal. It is given as the reason for a retry.
  void blame(std::optional<std::string> trouble) { trouble_ = std::move(trouble); }
  /// Tells the results that have come in.
  void tick() { collect(std::nullopt); }
  /// The undecided get a retry. A round must be over, or cancelled, before it is destroyed.
  void cancel(const std::string& reason) { collect(reason); }

  [[nodiscard]] bool is_over() const { return entries_.empty(); }

 private:
  struct Verdict {
    match::Decision decision = match::Decision::retry;
    std::string reason;
    std::optional<double> score{};
  };

  struct Entry {
    Id id;
    std::weak_ptr<Wearable> wearable;
    bool counted = false;
    std::optional<Verdict> verdict{};
  };

  void count_failures();
  void turn_away(Entry& entry, const std::string& reason);
  std::optional<Verdict> verdict_on(const Entry& entry);
  Verdict admit(Id id, Wearable& wearable, Verdict accept);
  void collect(const std::optional<std::string>& cancelled);

  Hub& hub_;
  Token token_;
  double start_s_;
  std::vector<Entry> entries_;
  bool counted_ = false;
  std::optional<std::string> trouble_;
};

}  // namespace samepulse::service
