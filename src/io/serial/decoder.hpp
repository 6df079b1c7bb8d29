#pragma once

#include <deque>
#include <utility>

#include "io/serial/sieve.hpp"

namespace samepulse::io::serial {

inline constexpr std::size_t kMaxLineBytes = 1024;

/// Turns the bytes of a serial link into timed frames. It does no I/O and reads no clock.
class Decoder {
 public:
  /// Only a port has a speed that can be wrong.
  enum class Wire { port, radio };

  explicit Decoder(Request request, Wire wire = Wire::port)
      : request_(std::move(request)), wire_(wire) {}

  /// The link was broken and made anew. It keeps a layout that it knows, but not the clock, so the
  /// times may step back.
  void restart();

  /// The bytes that came at `now_s`, or none, to say that time passes. Until the layout is known it
  /// throws `InputError` for lines that hold no pulse wave. After that, nothing makes it throw.
  void feed(std::string_view bytes, double now_s);
  std::optional<Frame> pop();

  /// Empty until the first lines have shown their layout.
  [[nodiscard]] const std::optional<SourceInfo>& info() const { return info_; }
  /// The lines that were passed over since then.
  [[nodiscard]] std::optional<std::string> trouble() const;

 private:
  struct EarlyLine {
    std::string text;
    double arrived_s;
  };

  void end_line(double now_s);
  void keep_for_head(double now_s);
  std::optional<HeardLine> read(std::string_view text, double arrived_s,
                                const std::vector<std::string>& labels);
  void pass_on(const HeardLine& line);
  [[nodiscard]] std::vector<std::string> usual_labels() const;
  void follow(Layout layout);
  void try_to_settle(double now_s);
  [[nodiscard]] double settle_within_s() const;
  [[noreturn]] void give_up() const;

  Request request_;
  Wire wire_;
  std::string line_;
  bool too_long_ = false;
  /// The port may have been opened in the middle of a line.
  bool first_line_ = true;
  double place_ = 0;

  std::optional<double> began_s_;
  double next_try_s_ = 0;
  std::vector<EarlyLine> head_;
  std::vector<std::string> header_;
  std::string last_text_;
  bool heard_of_heart_rate_ = false;
  bool heard_untimed_batch_ = false;

  std::optional<SourceInfo> info_;
  std::optional<Sieve> sieve_;
  std::optional<LinkClock> clock_;
  std::deque<Frame> frames_;
  std::size_t unread_lines_ = 0;
  std::size_t long_lines_ = 0;
};

}  // namespace samepulse::io::serial
