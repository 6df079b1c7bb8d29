#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <memory>

namespace samepulse::net {

namespace asio = boost::asio;
namespace beast = boost::beast;
using boost::system::error_code;

/// A connection with or without TLS, as one type, so that Beast is compiled once for both.
class Wire {
 public:
  using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;
  using executor_type = Socket::executor_type;

  /// With no context, there is no TLS.
  Wire(Socket socket, asio::ssl::context* context)
      : socket_(std::make_unique<Socket>(std::move(socket))),
        tls_(context != nullptr ? std::make_unique<Tls>(*socket_, *context) : nullptr) {}

  executor_type get_executor() { return socket_->get_executor(); }
  Socket& next_layer() { return *socket_; }
  auto* tls() { return tls_.get(); }

  void close() {
    error_code ignored;
    std::ignore = socket_->close(ignored);
  }

  template <typename Buffers, typename Done>
  void async_read_some(const Buffers& buffers, Done&& done) {
    if (tls_) return tls_->async_read_some(buffers, std::forward<Done>(done));
    socket_->async_read_some(buffers, std::forward<Done>(done));
  }

  template <typename Buffers, typename Done>
  void async_write_some(const Buffers& buffers, Done&& done) {
    if (tls_) return tls_->async_write_some(buffers, std::forward<Done>(done));
    socket_->async_write_some(buffers, std::forward<Done>(done));
  }

 private:
  using Tls = asio::ssl::stream<Socket&>;

  std::unique_ptr<Socket> socket_;
  std::unique_ptr<Tls> tls_;
};

/// The close frame has already marked the end, so TLS needs no farewell of its own.
template <typename Done>
void async_teardown(beast::role_type role, Wire& wire, Done&& done) {
  beast::websocket::async_teardown(role, wire.next_layer(), std::forward<Done>(done));
}

}  // namespace samepulse::net
