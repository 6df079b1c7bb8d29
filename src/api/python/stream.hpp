#pragma once

#include <samepulse/samepulse.h>

#include <memory>
#include <mutex>
#include <span>

#include "api/python/keywords.hpp"

namespace samepulse::python {

/// An engine of the C API that any thread may call, and that keeps its events until they are taken.
/// A refused call throws.
class Stream {
 public:
  explicit Stream(Given given);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { close(); }

  /// Any function of the C API that takes an engine first.
  template <auto Function, typename... Arguments>
  auto ask(Arguments... arguments) {
    const Turn turn(*this);
    return Function(engine_, arguments...);
  }
  /// One that gives a status.
  template <auto Function, typename... Arguments>
  void tell(Arguments... arguments) {
    const Turn turn(*this);
    settle(Function(engine_, arguments...));
  }

  void push(bool of_token, std::span<const double> times_s, std::span<const double> values);
  std::vector<samepulse_event> take_events();
  /// The link lasts until either is closed.
  void link(Stream& other);
  /// Wipes the engine. From then on it is locked, and refuses every request.
  void close();

 private:
  /// Linked engines count as one, so all of them take turns.
  struct Turn {
    explicit Turn(Stream& stream);

    std::unique_lock<std::mutex> own;
    std::unique_lock<std::mutex> linked;
  };

  void settle(samepulse_status status);

  std::mutex mutex_;
  samepulse_engine* engine_ = nullptr;
  std::size_t token_channels_ = 0;
  bool is_linked_ = false;
  std::vector<samepulse_link*> links_;
  std::vector<samepulse_event> events_;
};

}  // namespace samepulse::python
