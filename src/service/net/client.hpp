#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "service/net/loop.hpp"
#include "service/net/messages.hpp"
#include "service/net/url.hpp"

namespace samepulse::net {

/// Calls one service. Its sockets end with it. Every call may throw `NetworkError`.
class Client {
 public:
  /// With TLS, the certificate must come from `authority`, or else from one that the system trusts.
  /// Without it, the service must be on this machine.
  Client(Loop& loop, Url url, const std::optional<std::filesystem::path>& authority = {});
  ~Client();

  /// Waits for the answer, without the loop. Host is the URL's unless the request has its own.
  Response fetch(const Request& request);

  /// Waits for the connection, and leaves the rest to the loop. If the server won't upgrade,
  /// `refused` gets its status, or 0.
  void open_socket(const std::string& path, const std::string& credential, Upgrade upgrade,
                   std::function<void(unsigned status)> refused);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace samepulse::net
