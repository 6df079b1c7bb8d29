#pragma once

#include "core/match/result.hpp"
#include "core/session/event.hpp"

/// The core's reasons, as they are told to the owner of the wearable, who knows none of its terms.
namespace samepulse::service {

/// In the past tense where the cause may be over while the state lasts.
std::string_view in_plain_words(session::Reason reason);
/// The token was a wearable that vouched, or else the owner's face.
std::string_view in_plain_words(match::Reason reason, bool vouched);

}  // namespace samepulse::service
