#pragma once

#include <cstddef>

#include "core/camera/wiped.hpp"

namespace samepulse::camera {

/// Makes rows of `columns` whole levels a sixth smaller each way. Both sides are of 64 or more. The
/// result is the same on every processor.
void shrink(WipedVector<float>& cells, std::size_t& columns);

}  // namespace samepulse::camera
