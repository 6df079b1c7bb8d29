#pragma once

#include "reproduce/results.hpp"

namespace samepulse::ppgtransid {

/// Every experiment of PPGTransID that the data allows. Throws `io::InputError`.
reproduce::Results rerun(const reproduce::Run& run);

}  // namespace samepulse::ppgtransid
