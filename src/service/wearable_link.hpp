#pragma once

#include "service/link.hpp"
#include "service/wearable.hpp"

namespace samepulse::service {

/// A wearable's socket. It is told its own state and decisions, when to be prompt, and nothing
/// else.
class WearableLink final : public Link {
 public:
  using Link::Link;

 private:
  void greet(const Hello& hello) override;
  bool hear(const std::string& type, const Fields& message) override;
  void pass_time(double now_s) override;
  void part() override;
  DeviceClock* clock() override { return &wearable_->clock(); }

  std::shared_ptr<Wearable> wearable_;
  bool asks_ = false;
  bool prompt_ = false;
};

}  // namespace samepulse::service
