#pragma once

#include "service/daemon/settings.hpp"
#include "service/net/certificate.hpp"
#include "service/net/url.hpp"

namespace samepulse::service {

/// Where the service listens, and under what name and certificate.
struct ServeAddress {
  std::string host = "localhost";
  /// At the start. Empty without --lan.
  std::vector<std::string> lan_addresses;
  net::Server::Options server;
  std::optional<net::OwnCertificate> own_certificate;

  /// Makes a certificate in `state` if one is needed and none was given. Throws `io::InputError` or
  /// `net::NetworkError`.
  ServeAddress(const ServeSettings& settings, const std::filesystem::path& state);

  /// For people. Empty unless it made the certificate.
  [[nodiscard]] std::string how_to_trust(const net::Url& url) const;
};

/// For people: what to do if the name doesn't lead to this machine, or else nothing. It may block
/// for many seconds.
std::string check_name(const net::Url& url);

}  // namespace samepulse::service
