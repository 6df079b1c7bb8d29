#pragma once

#include "service/hub.hpp"

namespace samepulse::service {

/// Feeds one token to the authenticators of all the wearables that ask, and tells their results.
/// The simulated and the real never meet.
class Round {
 public:
  static constexpr std::size_t kMostWearables = 128;

  struct Token {
    /// The phone, or the wearable that vouches.
    Id id = 0;
    session::Authenticator* voucher = nullptr;
    bool simulated = false;
    Sensor sensor = kFaceSensor;
    double uncertainty_s = 0;
    /// The one wearable that it is for, if not for all.
    std::optional<Id> only{};
    /// The phone whose tap allowed a vouch.
    std::optional<Id> allowed_by{};

    [[nodiscard]] bool suits(const Device& wearable) const;
  };

  /// Whether it is a wearable that asks, is free, and isn't disabled. It may have to wait.
  static bool wants_one(Hub& hub, const Device& device);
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
  [[nodiscard]] std::vector<Id> undecided() const;

 private:
  struct Entry {
    Id id;
    std::weak_ptr<Wearable> wearable;
  };

  [[nodiscard]] std::optional<Verdict> verdict_on(const Entry& entry) const;
  void collect(const std::optional<std::string>& cancelled);

  Hub& hub_;
  bool vouches_;
  std::optional<Id> phone_;
  std::vector<Entry> entries_;
  std::optional<std::string> trouble_;
};

}  // namespace samepulse::service
