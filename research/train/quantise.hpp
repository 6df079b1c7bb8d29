#pragma once

#include "io/models/model_file.hpp"

namespace samepulse::lab {

/// Gives 8-bit weights to the convolutions, and to the dense layers that are large enough to matter
/// in a wearable's flash. Layers are stored as [kernel, in, out] and [in, out].
models::Arrays quantised(models::Arrays arrays);

}  // namespace samepulse::lab
