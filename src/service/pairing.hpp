#pragma once

#include "service/hub.hpp"
#include "service/net/allowance.hpp"

namespace samepulse::service {

/// Makes a one-time login code for the service at `origin`, and returns its link.
std::string new_login_link(Store& store, const std::string& origin, double unix_s);

/// Trades one-time codes for credentials. Each call returns an answer's body, or throws `Refusal`.
class Admission {
 public:
  /// Gets a function that returns the body, or throws.
  using Later = std::function<void(const std::function<std::string()>&)>;

  explicit Admission(Hub& hub);

  std::string log_in(const Fields& request);
  std::string invite(const Fields& request);
  std::string options(const Fields& request, const std::string& address);
  /// Hashing a PIN takes time, so the answer may come later.
  void pair(const Fields& request, const std::string& address, const Later& later);

 private:
  Invitation invitation_for(const std::string& code_digest, const std::string& address);
  void count_guess(const std::string& address);
  void require_room_for(const Invitation& invitation);
  [[nodiscard]] Ceremony ceremony_for(const std::string& code_digest) const;
  std::string admit(Pairing pairing, const std::string& code_digest, const std::string& address,
                    const std::string& replaced_credential);

  Hub& hub_;
  std::string challenge_key_;
  /// By address: 10, then one in 6 s.
  net::Allowances guesses_{{10, 1.0 / 6}};
};

}  // namespace samepulse::service
