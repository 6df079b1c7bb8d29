#include "service/pipe.hpp"

namespace samepulse::service {

Pipe::Pipe(const Begin& one, const Begin& other, std::function<double()> arrival_s)
    : arrival_s_(std::move(arrival_s)) {
  ends_[0].conversation = one(ends_[1]);
  ends_[1].conversation = other(ends_[0]);
}

void Pipe::End::send(std::string message) {
  if (!pipe.closing_) inbox.push_back({pipe.arrival_s_(), std::move(message)});
}

void Pipe::End::close(net::Close code, std::string_view why) {
  if (!pipe.closing_) pipe.closing_.emplace(code, why);
}

void Pipe::deliver(double now_s) {
  for (bool busy = true; busy && !closing_;) {
    busy = false;
    for (End& side : ends_) {
      if (closing_ || side.inbox.empty() || side.inbox.front().arrival_s > now_s) continue;
      busy = true;
      const Message message = std::move(side.inbox.front());
      side.inbox.pop_front();
      try {
        side.conversation->receive(message.text);
      } catch (const std::exception& error) {
        side.close(net::Close::broken_rule, error.what());
      }
    }
  }
  if (closing_) end();
}

void Pipe::end() {
  if (!closing_) closing_.emplace(net::Close::lost, "");
  for (End& side : ends_) {
    if (const auto conversation = std::move(side.conversation))
      conversation->closed(closing_->first, closing_->second);
  }
}

}  // namespace samepulse::service
