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
  Server(Loop& loop, const Options& options);
  ~Server();

  [[nodiscard]] std::uint16_t port() const;

  /// The handler must last until `stop`.
  void start(Handler& handler);
  /// Sends every socket its close frame.
  void say_goodbye();
  /// Cuts every connection, and destroys its conversation.
  void stop();

 private:
  class Listener;
  std::shared_ptr<Listener> listener_;
};

}  // namespace samepulse::net
