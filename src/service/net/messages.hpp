#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

/// What passes over HTTP and WebSockets, with none of Beast's headers.
namespace samepulse::net {

struct Request {
  std::string method;
  /// Without its query.
  std::string path;
  std::string host{};
  std::string origin{};
  /// The bearer credential, from the Authorization header or a socket's subprotocols.
  std::string credential{};
  std::string body{};
  /// The client's IP address.
  std::string address{};
};

struct Response {
  unsigned status = 200;
  std::string body = "{}";
  std::string content_type = "application/json";
  /// In place of `body`, bytes that outlive the server. They are sent without a copy.
  std::string_view file{};
  /// No other bytes will ever be at this path, so a browser may keep these.
  bool immutable = false;
};

enum class Close : std::uint16_t {
  normal = 1000,
  going_away = 1001,
  /// With no close frame.
  lost = 1006,
  broken_rule = 1008,
  bad_credential = 4000,
  replaced = 4001,
};

/// The far end of a socket, which carries text alone. Its calls return at once, and never call
/// back.
class Peer {
 public:
  virtual ~Peer() = default;

  virtual void send(std::string message) = 0;
  /// Nothing more is received. The conversation is destroyed soon after.
  virtual void close(Close code, std::string_view why) = 0;
};

/// The near end of a socket, which lasts as long as the connection.
class Conversation {
 public:
  virtual ~Conversation() = default;

  /// An exception drops the peer, and its text is the reason given.
  virtual void receive(std::string_view message) = 0;
  /// Just before it is destroyed, with the peer's reason if there was one.
  virtual void closed(Close /*code*/, std::string_view /*why*/) {}
};

/// A peer that passes one of these is dropped.
struct SocketLimits {
  static constexpr double kMessagesPerS = 100;
  /// A link that has stalled, or sends in batches, may catch up this much at once.
  static constexpr double kInHandS = 12;

  std::size_t message_bytes = 32'000;
  double bytes_per_s = 256'000;
  std::size_t unread_bytes = 64'000;
  double messages_per_s = kMessagesPerS;
};

struct Upgrade {
  SocketLimits limits;
  std::function<std::unique_ptr<Conversation>(Peer&)> begin;
};

class Handler {
 public:
  using Reply = std::function<void(Response)>;

  virtual ~Handler() = default;

  /// It may reply later, on the loop's thread.
  virtual void answer(const Request& request, const Reply& reply) = 0;
  virtual std::variant<Response, Upgrade> upgrade(const Request& request) = 0;
};

/// The network, or the other end, has failed. The message says how.
class NetworkError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace samepulse::net
