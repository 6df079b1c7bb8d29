#include "service/net/client.hpp"

#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ssl/host_name_verification.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>

#include "service/net/web_socket.hpp"

namespace samepulse::net {
namespace {

namespace http = beast::http;
using asio::ip::tcp;

constexpr std::chrono::seconds kStepWithin(20);

}  // namespace

struct Client::Parts {
  Loop& loop;
  Url url;
  /// Runs each step that is waited for, so that it can time out.
  asio::io_context waiting{};
  std::optional<asio::ssl::context> tls{};
  std::vector<std::weak_ptr<WebSocket>> sockets{};

  [[noreturn]] void fail(const error_code& error) const {
    const bool distrusted = error.category() == asio::error::get_ssl_category();
    throw NetworkError(fmt::format(
        "{}: {}{}", url.origin(), error.message(),
        distrusted
            ? "; if the service made its certificate, name its authority.crt with --authority"
            : ""));
  }

  /// Calls `start` with a completion handler, and waits for that.
  template <typename Start>
  void await(Wire::Socket& socket, Start start) {
    std::optional<error_code> result;
    start([&result](error_code error, auto&&...) { result = error; });
    waiting.restart();
    waiting.run_for(kStepWithin);
    if (!result) {
      socket.close();
      waiting.run();
      result = asio::error::timed_out;
    }
    if (*result) fail(*result);
  }

  Wire connect() {
    const std::string name =
        url.host.starts_with('[') ? url.host.substr(1, url.host.size() - 2) : url.host;
    error_code error;
    const auto addresses = tcp::resolver(waiting).resolve(name, std::to_string(url.port),
                                                          tcp::resolver::numeric_service, error);
    if (error) fail(error);
    Wire wire(Wire::Socket(waiting.get_executor()), tls ? &*tls : nullptr);
    Wire::Socket& socket = wire.next_layer();
    await(socket, [&](auto done) { asio::async_connect(socket, addresses, done); });
    socket.set_option(tcp::no_delay(true));
    if (!tls) return wire;
    SSL_set_tlsext_host_name(wire.tls()->native_handle(), name.c_str());
    wire.tls()->set_verify_callback(asio::ssl::host_name_verification(name));
    await(socket,
          [&](auto done) { wire.tls()->async_handshake(asio::ssl::stream_base::client, done); });
    return wire;
  }
};

Client::Client(Loop& loop, Url url, const std::optional<std::filesystem::path>& authority)
    : parts_(new Parts{loop, std::move(url)}) {
  if (!parts_->url.tls) {
    if (parts_->url.is_loopback()) return;
    throw NetworkError(parts_->url.origin() + " is on another machine, so it needs https");
  }
  auto& tls = parts_->tls.emplace(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  tls.set_verify_mode(asio::ssl::verify_peer);
  error_code error;
  if (!authority) {
    tls.set_default_verify_paths();
  } else if (tls.load_verify_file(*authority, error)) {
    throw NetworkError(authority->string() + " is not a PEM certificate");
  }
}

Client::~Client() {
  for (const auto& weak : parts_->sockets) {
    if (const auto socket = weak.lock()) socket->abort();
  }
}

Response Client::fetch(const Request& request) {
  HttpRequest message(http::string_to_verb(request.method), request.path, 11, request.body);
  message.set(http::field::host, request.host.empty() ? parts_->url.authority() : request.host);
  if (!request.origin.empty()) message.set(http::field::origin, request.origin);
  if (!request.credential.empty())
    message.set(http::field::authorization, "Bearer " + request.credential);
  message.prepare_payload();

  Wire wire = parts_->connect();
  beast::flat_buffer buffer;
  http::response<http::string_body> answer;
  parts_->await(wire.next_layer(), [&](auto done) { http::async_write(wire, message, done); });
  parts_->await(wire.next_layer(),
                [&](auto done) { http::async_read(wire, buffer, answer, done); });
  return {answer.result_int(), std::move(answer.body()), answer[http::field::content_type]};
}

void Client::open_socket(const std::string& path, const std::string& credential, Upgrade upgrade,
                         std::function<void(unsigned status)> refused) {
  Wire wire = parts_->connect();
  Wire::Socket& socket = wire.next_layer();
  const tcp protocol = socket.local_endpoint().protocol();
  socket = Wire::Socket(parts_->loop.context().get_executor(), protocol, socket.release());
  std::erase_if(parts_->sockets, [](const auto& other) { return other.expired(); });
  parts_->sockets.push_back(
      call_socket(std::move(wire), {parts_->url.authority(), path, credential, std::move(refused)},
                  std::move(upgrade)));
}

}  // namespace samepulse::net
