#include "core/refuse.hpp"

#include <stdexcept>
#include <string>

namespace samepulse {

void refuse(std::string_view cause) {
  throw std::invalid_argument(std::string(cause));
}

void refuse_tensor(std::string_view name, std::string_view fault) {
  refuse("the model's tensor '" + std::string(name) + "' " + std::string(fault));
}

}  // namespace samepulse
