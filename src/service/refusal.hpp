#pragma once

#include <stdexcept>
#include <string>

namespace samepulse::service {

/// A request is turned down. The message is for its sender.
class Refusal : public std::runtime_error {
 public:
  /// HTTP's numbers.
  enum Status : unsigned {
    malformed = 400,
    no_credential = 401,
    forbidden = 403,
    not_found = 404,
    conflict = 409,
    outdated = 426,
    too_many = 429,
  };

  Refusal(Status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

}  // namespace samepulse::service
