#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

namespace samepulse::net {

/// A token bucket, which starts full.
class Allowance {
 public:
  Allowance(double burst, double per_s) : burst_(burst), per_s_(per_s) {}

  /// False, with nothing taken, if there isn't that much.
  bool take(double now_s, double amount = 1) {
    if (wait_s(now_s, amount) > 0) return false;
    full_at_s_ = std::max(full_at_s_, now_s) + amount / per_s_;
    return true;
  }

  [[nodiscard]] double wait_s(double now_s, double amount = 1) const {
    return std::max(0.0, std::max(full_at_s_ - now_s, 0.0) + (amount - burst_) / per_s_);
  }

  [[nodiscard]] bool is_full(double now_s) const { return full_at_s_ <= now_s; }

 private:
  double burst_;
  double per_s_;
  double full_at_s_ = -HUGE_VAL;
};

/// An allowance for each of any number of parties. Only those in use take memory.
class Allowances {
 public:
  explicit Allowances(Allowance each) : each_(each) {}

  bool take(const std::string& party, double now_s, double amount = 1) {
    std::erase_if(used_, [now_s](const auto& entry) { return entry.second.is_full(now_s); });
    return used_.try_emplace(party, each_).first->second.take(now_s, amount);
  }

  [[nodiscard]] bool is_spent(const std::string& party, double now_s) const {
    const auto found = used_.find(party);
    return found != used_.end() && found->second.wait_s(now_s) > 0;
  }

 private:
  Allowance each_;
  std::map<std::string, Allowance> used_;
};

}  // namespace samepulse::net
