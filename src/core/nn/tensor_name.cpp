#include "core/nn/tensor_name.hpp"

#include "core/refuse.hpp"

namespace samepulse::nn {

void TensorName::append(std::string_view more) {
  if (more.size() > letters_.size() - size_) refuse("a tensor's name is too long");
  for (const char letter : more) letters_[size_++] = letter;
}

TensorName TensorName::operator+(const char* more) const {
  TensorName longer = *this;
  longer.append(more);
  return longer;
}

TensorName TensorName::operator+(std::size_t number) const {
  TensorName longer = number < 10 ? *this : *this + number / 10;
  longer.append({&"0123456789"[number % 10], 1});
  return longer;
}

}  // namespace samepulse::nn
