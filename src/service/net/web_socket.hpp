#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "service/net/messages.hpp"
#include "service/net/wire.hpp"

namespace samepulse::net {

inline constexpr std::string_view kSubprotocol = "samepulse";

/// It lives until its connection ends.
class WebSocket : public Peer {
 public:
  /// Cuts the connection, and destroys the conversation before it returns.
  virtual void abort() = 0;
};

using HttpRequest = beast::http::request<beast::http::string_body>;

std::weak_ptr<WebSocket> accept_socket(Wire wire, const HttpRequest& request, Upgrade upgrade);

struct SocketCall {
  std::string host;
  std::string path;
  std::string credential;
  /// In place of `Upgrade::begin`: the server's HTTP status, or 0 if it gave none.
  std::function<void(unsigned status)> refused;
};

std::weak_ptr<WebSocket> call_socket(Wire wire, const SocketCall& call, Upgrade upgrade);

}  // namespace samepulse::net
