#pragma once

#include <array>
#include <deque>
#include <optional>

#include "service/net/messages.hpp"

namespace samepulse::service {

/// A socket within the process.
class Pipe {
 public:
  using Begin = std::function<std::unique_ptr<net::Conversation>(net::Peer&)>;

  /// `arrival_s` says when a message that is sent now arrives. None overtakes another.
  Pipe(const Begin& one, const Begin& other, std::function<double()> arrival_s);
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { end(); }

  void deliver(double now_s);
  [[nodiscard]] bool is_open() const { return !closing_; }

 private:
  struct Message {
    double arrival_s;
    std::string text;
  };

  struct End final : net::Peer {
    explicit End(Pipe& owner) : pipe(owner) {}

    void send(std::string message) override;
    void close(net::Close code, std::string_view why) override;

    Pipe& pipe;
    std::deque<Message> inbox;
    std::unique_ptr<net::Conversation> conversation;
  };

  void end();

  std::function<double()> arrival_s_;
  std::array<End, 2> ends_{End(*this), End(*this)};
  std::optional<std::pair<net::Close, std::string>> closing_;
};

}  // namespace samepulse::service
