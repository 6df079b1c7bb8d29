#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace samepulse::net {

/// Where a service is.
struct Url {
  bool tls = false;
  /// In lower case. An IPv6 address keeps its brackets.
  std::string host;
  std::uint16_t port = 0;

  /// Takes http, https, ws or wss, and passes over any path. Throws `NetworkError`.
  static Url parse(std::string_view text);

  [[nodiscard]] bool is_loopback() const;
  /// As in a Host header: without the port, if that is the scheme's own.
  [[nodiscard]] std::string authority() const;
  /// As in an Origin header.
  [[nodiscard]] std::string origin() const;
};

}  // namespace samepulse::net
