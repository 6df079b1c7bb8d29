#include "io/text/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/other_formats.hpp"

namespace samepulse::io {
namespace {

constexpr std::size_t kMaxPreviewBytes = 2'000'000;

}  // namespace

LineReader::LineReader(InputFile file) : file_(std::move(file)) {}

std::optional<Line> LineReader::next() {
  std::size_t length = 0;
  while (start_ + length < end_ || read_more()) {
    if (std::exchange(after_cr_, false) && buffer_[start_] == '\n') {
      ++start_;
      continue;
    }
    const char* const begin = buffer_.data() + start_;
    const char* const end = buffer_.data() + end_;
    const char* const stop = std::find_if(begin + length, end, [mark = mark_](char c) {
      return c == '\n' || c == '\r' || c == mark || c == '\0';
    });
    length = static_cast<std::size_t>(stop - begin);
    if (length > longest_) {
      if (!previewing_)
        request().refuse(number_, fmt::format("is past the limit of {} bytes", longest_));
      cut_a_line_ = true;
      if (start_ + length > kMaxPreviewBytes) return take(length);
    }
    if (stop == end) continue;
    if (*stop == '\0') {
      request().refuse(
          number_, fmt::format("is binary or UTF-16: save a table as \"CSV UTF-8\", and give other "
                               "recordings their ending (.edf, .hea, .mat). Or else {}",
                               kReadInPython));
    }
    Line line = take(length);
    ++start_;
    after_cr_ = *stop == '\r';
    line.ended_at_mark = *stop != '\n' && *stop != '\r';
    if (!line.ended_at_mark) ++number_;
    return line;
  }
  if (length == 0) return std::nullopt;
  return take(length);
}

std::string_view LineReader::first_bytes() {
  const auto bytes = [this] { return std::string_view(buffer_.data(), end_); };
  const auto ends = [&](char mark) { return std::ranges::count(bytes(), mark); };
  // A pipe may bring half a line.
  while (end_ < kMaxLineBytes && ends('\n') < 2 && ends('\r') < 2 && read_more()) {
  }
  return bytes();
}

std::string_view LineReader::whole_lines() const {
  const std::size_t size = end_ - start_ - std::min(end_ - start_, after_last_feed_);
  std::string_view bytes(buffer_.data() + start_, size);
  if (after_cr_ && bytes.starts_with('\n')) bytes.remove_prefix(1);
  return bytes;
}

void LineReader::skip_lines(std::size_t count, std::string_view rest) {
  start_ = static_cast<std::size_t>(rest.data() - buffer_.data());
  after_cr_ = false;
  number_ += count;
}

Line LineReader::take(std::size_t length) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string_view text(buffer_.data() + start_, std::min(length, longest_));
  while (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  start_ += length;
  return {text, number_};
}

bool LineReader::read_more() {
  constexpr std::size_t kChunkBytes = 65'536;
  if (ended_) return false;
  if (!previewing_ && start_ > 0) {
    std::copy(buffer_.data() + start_, buffer_.data() + end_, buffer_.data());
    end_ -= std::exchange(start_, 0);
  }
  if (buffer_.size() < end_ + kChunkBytes) buffer_.resize(end_ + kChunkBytes);
  const std::size_t count = file_.read_some(std::span(buffer_).subspan(end_, kChunkBytes));
  const std::size_t feed = std::string_view(buffer_.data() + end_, count).rfind('\n');
  after_last_feed_ = feed == std::string_view::npos ? after_last_feed_ + count : count - feed - 1;
  end_ += count;
  ended_ = count == 0;
  return !ended_;
}

bool LineReader::preview_is_full() const {
  return start_ > kMaxPreviewBytes;
}

void LineReader::end_preview() {
  previewing_ = false;
  after_cr_ = false;
  start_ = 0;
  number_ = 1;
}

}  // namespace samepulse::io
