#include "io/serial/decoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/clock/time_column.hpp"
#include "io/words.hpp"

namespace samepulse::io::serial {
namespace {

/// The layout is judged from so long a run of lines, or from so many.
constexpr double kHeadS = 2;
constexpr std::size_t kMostHeadLines = 4096;
constexpr std::size_t kLeastHeadLines = 16;
/// Fewer lines than that are a heart rate, if there are this many and they took this long.
constexpr std::size_t kLeastSlowLines = 4;
constexpr double kSlowHeadS = 3;
/// What came before such a pause was a banner.
constexpr double kBannerPauseS = 2.5;
constexpr double kTryEveryS = 0.25;
/// Older frames of the head are dropped, so that a live reader doesn't start behind.
constexpr double kOldestFirstFrameS = 0.25;

/// Whether a line is the sketch's own remark, such as "BPM: 72", and so took no sample's place.
bool is_remark(std::string_view text, const std::string& first_label) {
  if (!first_label.empty() && text.starts_with(first_label)) return false;
  return std::ranges::any_of(words_of(text), [](const std::string& word) {
    return word.size() > 1 &&
           std::ranges::all_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
  });
}

bool is_beside_the_pulse(const std::string& label) {
  return names_a_role({label}) || names_a_time(label) || names_a_counter(label);
}

}  // namespace

void Decoder::restart() {
  Decoder fresh(request_, wire_);
  fresh.header_ = header_;
  fresh.info_ = info_;
  if (info_) fresh.follow(sieve_->layout());
  *this = std::move(fresh);
}

void Decoder::follow(Layout layout) {
  clock_.emplace(
      LinkClock::Timing{layout.tick_s, layout.tick_is_measured, layout.time_column.has_value()});
  sieve_.emplace(std::move(layout));
}

void Decoder::feed(std::string_view bytes, double now_s) {
  if (!began_s_) began_s_ = now_s;
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\r') {
      end_line(now_s);
    } else if (line_.size() < kMaxLineBytes) {
      line_ += byte;
    } else if (!std::exchange(too_long_, true)) {
      ++long_lines_;
    }
  }
  if (!info_ && now_s >= *began_s_ + next_try_s_) try_to_settle(now_s);
  if (!info_ && now_s > *began_s_ + settle_within_s()) give_up();
  if (clock_) clock_->release(now_s, frames_);
}

std::optional<Frame> Decoder::pop() {
  if (frames_.empty()) return std::nullopt;
  const Frame frame = frames_.front();
  frames_.pop_front();
  return frame;
}

void Decoder::end_line(double now_s) {
  if (!std::exchange(too_long_, false) && !trim(line_).empty()) {
    if (!info_) {
      keep_for_head(now_s);
    } else if (!first_line_) {
      if (const auto line = read(trim(line_), now_s, sieve_->layout().labels)) pass_on(*line);
    }
  }
  first_line_ = false;
  line_.clear();
}

void Decoder::keep_for_head(double now_s) {
  last_text_ = trim(line_);
  heard_of_heart_rate_ = heard_of_heart_rate_ || has_word(last_text_, "bpm hr heartrate") ||
                         lower(last_text_).find("heart rate") != std::string::npos;
  if (auto names = parse_header(last_text_); !names.empty()) header_ = std::move(names);
  if (first_line_) return;
  if (!head_.empty() && now_s - head_.back().arrived_s > kBannerPauseS) head_.clear();
  head_.push_back({last_text_, now_s});
  if (head_.size() < kMostHeadLines) return;
  try_to_settle(now_s);
  head_.clear();
}

std::optional<HeardLine> Decoder::read(std::string_view text, double arrived_s,
                                       const std::vector<std::string>& labels) {
  if (auto fields = fitted_to(labels, parse_fields(with_blanks_filled(text, header_.size()))))
    return HeardLine{std::move(*fields), arrived_s, ++place_};
  ++unread_lines_;
  if (!is_remark(text, labels.front())) ++place_;
  return std::nullopt;
}

void Decoder::pass_on(const HeardLine& line) {
  if (const auto sample = sieve_->push(line)) clock_->push(*sample);
}

/// Those of the commonest lines with a pulse, and of the motion and contact that other lines add.
std::vector<std::string> Decoder::usual_labels() const {
  std::map<std::vector<std::string>, std::size_t> counts;
  for (const EarlyLine& line : head_)
    ++counts[parse_fields(with_blanks_filled(line.text, header_.size())).labels];
  counts.erase(std::vector<std::string>{});
  if (counts.empty()) return {};
  const auto rank = [](const auto& entry) {
    const auto& [labels, count] = entry;
    return std::pair(count >= kLeastHeadLines && !std::ranges::all_of(labels, is_beside_the_pulse),
                     count);
  };
  std::vector<std::string> usual = std::ranges::max_element(counts, {}, rank)->first;
  for (const auto& [labels, count] : counts) {
    // Two lines that ran together repeat their labels.
    if (std::ranges::count(labels, labels.front()) == 1 &&
        fitted_to(labels, {usual, std::vector<double>(usual.size())}))
      usual = labels;
  }
  for (const auto& [labels, count] : counts) {
    const auto is_new = [&](const std::string& label) {
      return std::ranges::count(usual, label) == 0;
    };
    const auto is_known = [&](const std::string& label) {
      return !is_new(label) || names_a_role({label});
    };
    if (!std::ranges::all_of(labels, is_known)) continue;
    std::ranges::copy_if(labels, std::back_inserter(usual), is_new);
  }
  return usual;
}

void Decoder::try_to_settle(double now_s) {
  next_try_s_ = now_s - *began_s_ + kTryEveryS;
  std::vector<double> arrivals_s(head_.size());
  std::ranges::transform(head_, arrivals_s.begin(), &EarlyLine::arrived_s);
  head_.erase(head_.begin(),
              head_.begin() + static_cast<std::ptrdiff_t>(opening_backlog(arrivals_s)));
  const auto labels = usual_labels();
  if (labels.empty()) return;
  if (request_.options.longest_pause_s > 0 && std::ranges::all_of(labels, is_beside_the_pulse))
    return head_.clear();
  std::vector<HeardLine> lines;
  for (const EarlyLine& early : head_) {
    if (auto line = read(early.text, early.arrived_s, labels)) lines.push_back(std::move(*line));
  }
  // At the wrong speed a few lines of noise are numbers by chance.
  if (lines.size() < head_.size() / 10) return;
  const bool enough = lines.size() >= kLeastHeadLines &&
                      (head_.size() >= kMostHeadLines || now_s - lines.front().arrived_s >= kHeadS);
  const bool slow = lines.size() >= kLeastSlowLines && 2 * lines.size() > head_.size() &&
                    lines.back().arrived_s - lines.front().arrived_s >= kSlowHeadS;
  if (!enough && slow) request_.refuse(kNoWaveform);
  if (!enough) return;

  const std::optional<Layout> layout = find_layout(lines, header_, now_s, request_);
  heard_untimed_batch_ = !layout;
  if (!layout) return;
  follow(*layout);
  info_ = layout->info;
  for (const HeardLine& line : lines) pass_on(line);
  clock_->release(now_s, frames_);
  std::erase_if(frames_, [&](const Frame& frame) { return frame.delay_s > kOldestFirstFrameS; });
  head_ = {};
  unread_lines_ = 0;
}

double Decoder::settle_within_s() const {
  return kLongestBatchS + 2 * kHeadS + request_.options.longest_pause_s;
}

void Decoder::give_up() const {
  if (heard_untimed_batch_) {
    request_.refuse(fmt::format(
        "sends batches of lines with no times: print the time of each sample, or give {}",
        request_.setting("rate")));
  }
  if (heard_of_heart_rate_) request_.refuse(kNoWaveform);
  const std::string_view advice =
      wire_ == Wire::port ? "print one sample a line, and check --baud" : "print one sample a line";
  if (long_lines_ > 0)
    request_.refuse(
        fmt::format("sends lines past the limit of {} bytes: {}", kMaxLineBytes, advice));
  const std::string& seen = last_text_.empty() ? line_ : last_text_;
  if (seen.empty())
    request_.refuse(fmt::format("sent nothing in {} s: is its sketch running?", settle_within_s()));
  request_.refuse(fmt::format("sent no run of samples in {} s, only such as '{}': {}",
                              settle_within_s(), printable(seen), advice));
}

std::optional<std::string> Decoder::trouble() const {
  const std::size_t count = unread_lines_ + long_lines_ + (sieve_ ? sieve_->dropped() : 0);
  if (count == 0) return std::nullopt;
  std::string text = fmt::format("lines that were no samples: {}", count);
  if (long_lines_ > 0)
    text += fmt::format(", {} of them past the limit of {} bytes", long_lines_, kMaxLineBytes);
  return text;
}

}  // namespace samepulse::io::serial
