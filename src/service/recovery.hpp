#pragma once

#include "service/hub.hpp"
#include "service/net/allowance.hpp"

// The rules:
//  - Only the passkey of a phone that is paired will do, with its user verified. A PIN never does:
//    anyone could guess at it.
//  - A challenge serves one answer, right or wrong, from the address that asked for it.
//  - The phone's old credential ends. Its failures stay, and hold it back as before.
//  - A wrong answer counts against the address and not the phone, or anyone could disable that.
namespace samepulse::service {

/// Gives a new credential to a phone whose browser has lost its own. Each call returns an answer's
/// body, or throws `Refusal`.
class Recovery {
 public:
  explicit Recovery(Hub& hub) : hub_(hub) {}

  std::string options(const std::string& address);
  std::string recover(const Fields& request, const std::string& address);

 private:
  struct Challenge {
    std::string text;
    double until_s;
  };

  /// The phones whose passkeys work under the service's name, the newest first.
  [[nodiscard]] std::vector<const Pairing*> phones() const;

  Hub& hub_;
  /// By address.
  std::map<std::string, Challenge> challenges_;
  /// By address: 10, then one in 6 s.
  net::Allowances asked_{{10, 1.0 / 6}};
};

}  // namespace samepulse::service
