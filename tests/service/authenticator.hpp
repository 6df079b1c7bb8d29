#pragma once

#include <cstdint>
#include <memory>
#include <string>

struct evp_pkey_st;

namespace samepulse::service_test {

/// A passkey in software. A test changes its members to make it misbehave.
class Authenticator {
 public:
  /// COSE's -7, -8 or -257.
  explicit Authenticator(int algorithm = -7);

  /// The `passkey` objects of the protocol.
  [[nodiscard]] std::string create(const std::string& challenge) const;
  std::string get(const std::string& challenge);
  /// As base64url.
  [[nodiscard]] std::string id() const;

  std::string origin = "http://localhost:7412";
  std::string rp_id = "localhost";
  /// User present, and verified.
  std::uint8_t flags = 0x05;
  std::uint8_t count = 0;

 private:
  [[nodiscard]] std::string client_data(const char* type, const std::string& challenge) const;
  [[nodiscard]] std::string header(unsigned more_flags) const;
  [[nodiscard]] std::string public_key() const;

  int algorithm_;
  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace samepulse::service_test
