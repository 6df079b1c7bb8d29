#pragma once

#include "service/daemon/settings.hpp"
#include "service/net/certificate.hpp"

namespace samepulse::service {

/// Where the service listens, and under what name and certificate.
struct ServeAddress {
  std::string host = "localhost";
  net::Server::Options server;
  std::optional<net::OwnCertificate> own_certificate;

  /// Makes a certificate in `state` if one is needed and none was given. Throws `io::InputError` or
  /// `net::NetworkError`.
  ServeAddress(const ServeSettings& settings, const std::filesystem::path& state);

  /// For people. Empty unless it made the certificate.
  [[nodiscard]] std::string how_to_trust(const std::string& origin) const;
};

}  // namespace samepulse::service
