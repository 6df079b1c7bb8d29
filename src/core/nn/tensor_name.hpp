#pragma once

#include <array>
#include <string_view>

namespace samepulse::nn {

/// A name that is put together from parts with no heap, which in firmware takes nothing back.
class TensorName {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor)
  TensorName(const char* text) { append(text); }
  // NOLINTNEXTLINE(google-explicit-constructor)
  operator std::string_view() const { return {letters_.data(), size_}; }

  TensorName operator+(const char* more) const;
  /// In decimal.
  TensorName operator+(std::size_t number) const;

 private:
  void append(std::string_view more);

  std::array<char, 47> letters_{};
  unsigned char size_ = 0;
};

}  // namespace samepulse::nn
