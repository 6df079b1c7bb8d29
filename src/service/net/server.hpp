#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "service/net/loop.hpp"
#include "service/net/messages.hpp"

namespace samepulse::net {

/// PEM files.
struct TlsFiles {
  std::filesystem::path certificate;
  std::filesystem::path key;
};

/// HTTP, one request to a connection, and WebSockets.
class Server {
 public:
  struct Options {
    /// With 0, the system picks one.
    std::uint16_t port = 0;
    /// Else loopback alone.
    bool every_address = false;
    std::optional<TlsFiles> tls{};
  };

  /// Binds the port. Throws `NetworkError`.
  static std::shared_ptr<Server> bind(Loop& loop, const Options& options);
  virtual ~Server() = default;

  [[nodiscard]] virtual std::uint16_t port() const = 0;

  /// The handler must last until `stop`.
  virtual void start(Handler& handler) = 0;
  /// Sends every socket its close frame.
  virtual void say_goodbye() = 0;
  /// Cuts every connection, and destroys its conversation.
  virtual void stop() = 0;
};

}  // namespace samepulse::net
