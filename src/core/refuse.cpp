#include "core/refuse.hpp"

#include <stdexcept>

namespace samepulse {

void refuse(const std::string& cause) {
  throw std::invalid_argument(cause);
}

}  // namespace samepulse
