#include "service/net/web_socket.hpp"

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "platform/host_clock.hpp"
#include "service/net/allowance.hpp"

namespace samepulse::net {
namespace {

namespace http = beast::http;
namespace websocket = beast::websocket;

constexpr std::chrono::seconds kHandshakeWithin(10);
constexpr std::chrono::seconds kCloseWithin(1);

/// As much as a close frame holds. Reasons may quote a client, and must stay valid UTF-8.
std::string close_text(std::string_view why) {
  std::string text(why.substr(0, websocket::reason_string::static_capacity));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return text;
}

class BeastSocket final : public WebSocket, public std::enable_shared_from_this<BeastSocket> {
 public:
  BeastSocket(Wire wire, Upgrade upgrade)
      : stream_(std::move(wire)),
        deadline_(stream_.get_executor()),
        upgrade_(std::move(upgrade)),
        messages_(SocketLimits::kInHandS * limits().messages_per_s, limits().messages_per_s),
        bytes_(SocketLimits::kInHandS * limits().bytes_per_s, limits().bytes_per_s) {
    stream_.read_message_max(limits().message_bytes);
    stream_.auto_fragment(false);
    stream_.control_callback([this](websocket::frame_type, beast::string_view) { within_rate(0); });
  }

  void accept(const HttpRequest& request) {
    if (request.count(http::field::sec_websocket_protocol) > 0) {
      stream_.set_option(websocket::stream_base::decorator([](websocket::response_type& response) {
        response.set(http::field::sec_websocket_protocol, kSubprotocol);
      }));
    }
    cut_after(kHandshakeWithin);
    stream_.async_accept(request, [self = shared_from_this()](error_code error) {
      error ? self->abort() : self->begin();
    });
  }

  void call(const SocketCall& call) {
    stream_.set_option(websocket::stream_base::decorator(
        [credential = call.credential](websocket::request_type& request) {
          request.set(http::field::authorization, "Bearer " + credential);
        }));
    const auto response = std::make_shared<websocket::response_type>();
    response->result(0);
    cut_after(kHandshakeWithin);
    stream_.async_handshake(
        *response, call.host, call.path,
        [self = shared_from_this(), response, refused = call.refused](error_code error) {
          if (!error) return self->begin();
          const bool wanted = !self->aborted_;
          self->abort();
          if (wanted) refused(response->result_int());
        });
  }

  void send(std::string message) override {
    if (closing_) return;
    unread_bytes_ += message.size();
    if (unread_bytes_ > limits().unread_bytes)
      return close(Close::broken_rule, "too many messages left unread");
    outbox_.push_back(std::move(message));
    if (outbox_.size() == 1) write();
  }

  void close(Close code, std::string_view why) override {
    if (closing_) return;
    closing_ = {static_cast<websocket::close_code>(code), close_text(why)};
    asio::post(stream_.get_executor(), [self = shared_from_this()] { self->end(*self->closing_); });
    cut_after(kCloseWithin);
    if (outbox_.empty()) write();
  }

  void abort() override {
    aborted_ = true;
    if (!closing_) closing_.emplace();
    deadline_.cancel();
    stream_.next_layer().close();
    end(stream_.reason());
  }

 private:
  [[nodiscard]] const SocketLimits& limits() const { return upgrade_.limits; }

  void cut_after(std::chrono::seconds delay) {
    deadline_.expires_after(delay);
    deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled) self->stream_.next_layer().close();
    });
  }

  void begin() {
    if (aborted_) return;
    deadline_.cancel();
    or_drop([this] { conversation_ = upgrade_.begin(*this); });
    read();
  }

  void end(const websocket::close_reason& reason) {
    const auto conversation = std::move(conversation_);
    if (!conversation) return;
    conversation->closed(reason ? static_cast<Close>(reason.code) : Close::lost,
                         {reason.reason.data(), reason.reason.size()});
  }

  template <typename Action>
  void or_drop(Action action) {
    try {
      action();
    } catch (const std::exception& error) {
      close(Close::broken_rule, error.what());
    }
  }

  bool within_rate(std::size_t bytes) {
    const double now_s = platform::boot_time_s();
    if (!messages_.take(now_s) || !bytes_.take(now_s, static_cast<double>(bytes)))
      close(Close::broken_rule, "too many messages");
    return !closing_;
  }

  void read() {
    if (closing_) return;
    stream_.async_read(inbox_, [self = shared_from_this()](error_code error, std::size_t bytes) {
      if (error) return self->abort();
      if (self->within_rate(bytes)) self->deliver();
      self->inbox_.clear();
      self->read();
    });
  }

  void deliver() {
    if (stream_.got_binary()) return close(Close::broken_rule, "messages must be text");
    or_drop([this] {
      conversation_->receive({static_cast<const char*>(inbox_.data().data()), inbox_.size()});
    });
  }

  void write() {
    if (outbox_.empty()) {
      if (!closing_ || aborted_) return;
      stream_.async_close(*closing_, [self = shared_from_this()](error_code) { self->abort(); });
      return;
    }
    stream_.async_write(asio::buffer(outbox_.front()),
                        [self = shared_from_this()](error_code error, std::size_t bytes) {
                          if (error) return self->abort();
                          self->unread_bytes_ -= bytes;
                          self->outbox_.pop_front();
                          self->write();
                        });
  }

  websocket::stream<Wire, false> stream_;
  asio::steady_timer deadline_;
  Upgrade upgrade_;
  Allowance messages_;
  Allowance bytes_;
  beast::flat_buffer inbox_;
  std::deque<std::string> outbox_;
  std::size_t unread_bytes_ = 0;
  std::optional<websocket::close_reason> closing_;
  bool aborted_ = false;
  std::unique_ptr<Conversation> conversation_;
};

}  // namespace

std::weak_ptr<WebSocket> accept_socket(Wire wire, const HttpRequest& request, Upgrade upgrade) {
  const auto socket = std::make_shared<BeastSocket>(std::move(wire), std::move(upgrade));
  socket->accept(request);
  return socket;
}

std::weak_ptr<WebSocket> call_socket(Wire wire, const SocketCall& call, Upgrade upgrade) {
  const auto socket = std::make_shared<BeastSocket>(std::move(wire), std::move(upgrade));
  socket->call(call);
  return socket;
}

}  // namespace samepulse::net
