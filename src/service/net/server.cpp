#include "service/net/server.hpp"

#include <fmt/core.h>

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <list>

#include "platform/host_clock.hpp"
#include "service/net/allowance.hpp"
#include "service/net/web_socket.hpp"

namespace samepulse::net {
namespace {

namespace http = beast::http;
using asio::ip::tcp;
using Acceptor = asio::basic_socket_acceptor<tcp, asio::io_context::executor_type>;

constexpr std::uint32_t kHeaderBytes = 8'000;
constexpr std::uint64_t kBodyBytes = 16'000;
constexpr std::chrono::seconds kExchangeWithin(10);
/// A large file, such as a network's weights, gets the time that it takes at this rate.
constexpr std::size_t kSlowestBytesPerS = 20'000;
constexpr std::size_t kExchangesPerAddress = 128;
constexpr std::size_t kExchanges = 512;
/// Out of descriptors, accepting again at once would spin.
constexpr double kAcceptAgainS = 0.1;

std::string bearer_credential(const HttpRequest& request) {
  const beast::string_view header = request[http::field::authorization];
  constexpr beast::string_view kScheme = "Bearer ";
  if (beast::iequals(header.substr(0, kScheme.size()), kScheme))
    return header.substr(kScheme.size());
  constexpr beast::string_view kPrefix = "bearer.";
  for (const auto& protocol : http::token_list(request[http::field::sec_websocket_protocol])) {
    if (protocol.starts_with(kPrefix)) return protocol.substr(kPrefix.size());
  }
  return {};
}

Response refusal(unsigned status, std::string_view plain_text) {
  return {status, fmt::format(R"({{"error":"{}"}})", plain_text)};
}

/// One request and its answer, or its upgrade.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  using Upgraded = std::function<void(std::weak_ptr<WebSocket>)>;

  Exchange(Wire wire, std::string address, Handler& handler, Upgraded upgraded)
      : wire_(std::move(wire)),
        deadline_(wire_->get_executor()),
        address_(std::move(address)),
        handler_(handler),
        upgraded_(std::move(upgraded)) {
    parser_.header_limit(kHeaderBytes);
    parser_.body_limit(kBodyBytes);
  }

  [[nodiscard]] const std::string& address() const { return address_; }

  void start() {
    cut_after(kExchangeWithin);
    if (wire_->tls() == nullptr) return read();
    wire_->tls()->async_handshake(asio::ssl::stream_base::server,
                                  [self = shared_from_this()](error_code error) {
                                    if (!error) self->read();
                                  });
  }

  void cut() {
    if (wire_) wire_->close();
  }

 private:
  void cut_after(std::chrono::seconds delay) {
    deadline_.expires_after(delay);
    deadline_.async_wait([weak = weak_from_this()](error_code postponed) {
      if (const auto self = weak.lock(); self && !postponed) self->cut();
    });
  }

  void read() {
    http::async_read(*wire_, buffer_, parser_,
                     [self = shared_from_this()](error_code error, std::size_t) {
                       if (self->wire_->next_layer().is_open()) self->handle(error);
                     });
  }

  void handle(error_code error) {
    if (error == http::error::body_limit || error == http::error::header_limit)
      return write(refusal(413, "a request has at most 8 kB of header and 16 kB of body"));
    if (error) return write(refusal(400, "not an HTTP request"));
    try {
      route(parser_.get());
    } catch (const std::exception&) {
      if (wire_) write(refusal(500, "the service failed"));
    }
  }

  void route(const HttpRequest& message) {
    const beast::string_view target = message.target();
    is_head_ = message.method() == http::verb::head;
    const Request request{is_head_ ? "GET" : message.method_string(),
                          target.substr(0, target.find('?')),
                          message[http::field::host],
                          message[http::field::origin],
                          bearer_credential(message),
                          message.body(),
                          address_};
    if (!beast::websocket::is_upgrade(message)) {
      return handler_.answer(request, [self = shared_from_this()](Response answer) {
        self->write(std::move(answer));
      });
    }
    auto answer = handler_.upgrade(request);
    if (auto* refused = std::get_if<Response>(&answer)) return write(std::move(*refused));
    upgraded_(accept_socket(*std::exchange(wire_, std::nullopt), message,
                            std::get<Upgrade>(std::move(answer))));
  }

  void write(Response answer) {
    response_.result(answer.status);
    response_.keep_alive(false);
    response_.set(http::field::content_type, answer.content_type);
    response_.set(http::field::cache_control,
                  answer.immutable ? "private, max-age=31536000, immutable" : "no-store");
    response_.set("Content-Security-Policy",
                  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; "
                  "base-uri 'none'; form-action 'self'; frame-ancestors 'none'");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Referrer-Policy", "same-origin");
    if (answer.status == 401) response_.set(http::field::www_authenticate, "Bearer");
    body_ = std::move(answer.body);
    const std::string_view bytes = answer.file.empty() ? body_ : answer.file;
    response_.content_length(bytes.size());
    if (!is_head_) response_.body() = {bytes.data(), bytes.size()};
    if (!answer.file.empty())
      cut_after(kExchangeWithin + std::chrono::seconds(bytes.size() / kSlowestBytesPerS));
    http::async_write(*wire_, response_, [self = shared_from_this()](error_code, std::size_t) {
      error_code ignored;
      std::ignore = self->wire_->next_layer().shutdown(tcp::socket::shutdown_send, ignored);
      self->linger();
    });
  }

  /// Closing on unread input resets the connection, which could take the answer with it.
  void linger() {
    if (parser_.is_done()) return;
    buffer_.clear();
    wire_->next_layer().async_read_some(buffer_.prepare(kBodyBytes),
                                        [self = shared_from_this()](error_code error, std::size_t) {
                                          if (!error && ++self->reads_after_answer_ < 100)
                                            self->linger();
                                        });
  }

  std::optional<Wire> wire_;
  asio::steady_timer deadline_;
  std::string address_;
  Handler& handler_;
  Upgraded upgraded_;
  beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  std::string body_;
  http::response<http::span_body<const char>> response_;
  bool is_head_ = false;
  int reads_after_answer_ = 0;
};

asio::ssl::context load_tls(const TlsFiles& files) try {
  asio::ssl::context context(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  context.use_certificate_chain_file(files.certificate);
  context.use_private_key_file(files.key, asio::ssl::context::pem);
  return context;
} catch (const boost::system::system_error& error) {
  throw NetworkError(fmt::format("{} and {} aren't a PEM certificate and its key: {}",
                                 files.certificate.string(), files.key.string(),
                                 error.code().message()));
}

template <typename Item>
void for_each_alive(const std::list<std::weak_ptr<Item>>& items, void (*action)(Item&)) {
  for (const auto& weak : items) {
    if (const auto item = weak.lock()) action(*item);
  }
}

class Listener final : public Server, public std::enable_shared_from_this<Listener> {
 public:
  Listener(Loop& loop, const Options& options) : loop_(loop), port_(options.port) {
    if (options.tls) tls_ = load_tls(*options.tls);
    using asio::ip::address_v4;
    using asio::ip::address_v6;
    listen(options.every_address ? address_v4::any() : address_v4::loopback());
    // Browsers try localhost on IPv6 first, so nobody else may be left to answer there.
    listen(options.every_address ? address_v6::any() : address_v6::loopback());
  }

  [[nodiscard]] std::uint16_t port() const override { return port_; }

  void start(Handler& handler) override {
    handler_ = &handler;
    for (Acceptor& acceptor : acceptors_) accept(acceptor);
  }

  void say_goodbye() override {
    stop_answering();
    for_each_alive<WebSocket>(sockets_, [](WebSocket& socket) {
      socket.close(Close::going_away, "the service stopped");
    });
  }

  void stop() override {
    stop_answering();
    for_each_alive<WebSocket>(sockets_, [](WebSocket& socket) { socket.abort(); });
  }

 private:
  void listen(const asio::ip::address& address) try {
    const tcp::endpoint endpoint(address, port_);
    Acceptor acceptor(loop_.context().get_executor(), endpoint.protocol());
    acceptor.set_option(tcp::acceptor::reuse_address(true));
    if (address.is_v6()) acceptor.set_option(asio::ip::v6_only(true));
    acceptor.bind(endpoint);
    acceptor.listen();
    port_ = acceptor.local_endpoint().port();
    acceptors_.push_back(std::move(acceptor));
  } catch (const boost::system::system_error& error) {
    const bool lacks_ipv6 = address.is_v6() && error.code() != asio::error::address_in_use;
    if (lacks_ipv6) return;
    throw NetworkError(fmt::format("can't listen on port {}: {}; pick another with --port", port_,
                                   error.code().message()));
  }

  void stop_answering() {
    handler_ = nullptr;
    acceptors_.clear();
    for_each_alive<Exchange>(exchanges_, [](Exchange& exchange) { exchange.cut(); });
  }

  void accept(Acceptor& acceptor) {
    if (handler_ == nullptr) return;
    acceptor.async_accept(
        [self = shared_from_this(), &acceptor](error_code error, Wire::Socket socket) {
          if (self->handler_ == nullptr) return;
          if (error)
            return self->loop_.after(kAcceptAgainS, [self, &acceptor] { self->accept(acceptor); });
          self->admit(std::move(socket));
          self->accept(acceptor);
        });
  }

  void admit(Wire::Socket socket) {
    error_code gone;
    const asio::ip::address remote = socket.remote_endpoint(gone).address();
    const std::string address = remote.to_string();
    if (gone || socket.set_option(tcp::no_delay(true), gone)) return;
    // All local programs share one address, so there a limit would let one shut out the rest.
    if (!remote.is_loopback() && !connections_.take(address, platform::boot_time_s())) return;
    make_room_for(address);
    const auto exchange = std::make_shared<Exchange>(
        Wire(std::move(socket), tls_ ? &*tls_ : nullptr), address, *handler_,
        [self = shared_from_this()](std::weak_ptr<WebSocket> upgraded) {
          self->sockets_.remove_if([](const auto& other) { return other.expired(); });
          self->sockets_.push_back(std::move(upgraded));
        });
    exchanges_.push_back(exchange);
    exchange->start();
  }

  /// The oldest gives way, or idle connections could keep everyone else out.
  void make_room_for(const std::string& address) {
    exchanges_.remove_if([](const auto& exchange) { return exchange.expired(); });
    const auto is_from_there = [&](const auto& other) {
      return other.lock()->address() == address;
    };
    auto oldest = exchanges_.begin();
    if (std::cmp_greater_equal(std::ranges::count_if(exchanges_, is_from_there),
                               kExchangesPerAddress)) {
      oldest = std::ranges::find_if(exchanges_, is_from_there);
    } else if (exchanges_.size() < kExchanges) {
      return;
    }
    oldest->lock()->cut();
    exchanges_.erase(oldest);
  }

  Loop& loop_;
  std::uint16_t port_;
  std::optional<asio::ssl::context> tls_;
  Handler* handler_ = nullptr;
  /// By address: 500, then 50 a second.
  Allowances connections_{{500, 50}};
  std::list<Acceptor> acceptors_;
  std::list<std::weak_ptr<Exchange>> exchanges_;
  std::list<std::weak_ptr<WebSocket>> sockets_;
};

}  // namespace

std::shared_ptr<Server> Server::bind(Loop& loop, const Options& options) {
  return std::make_shared<Listener>(loop, options);
}

}  // namespace samepulse::net
