#pragma once

#include "core/signal/statistics.hpp"

namespace samepulse::signal {

/// Fills `sums` with the dot product of `values` and each row, which is faster than one by one. Row
/// i begins at `rows[i * stride]`, and rows may overlap.
void dots(Samples values, Samples rows, std::size_t stride, std::span<float> sums);

}  // namespace samepulse::signal
