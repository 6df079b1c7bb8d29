#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace samepulse::service {

/// 256 random bits, as base64url.
std::string random_secret();
std::uint32_t random_number();

/// 50 random bits for people to type, such as "7KQ2M-X9RTB".
std::string random_code();
/// A code as it was issued, whatever its case, spacing or look-alike letters.
std::string tidy_code(std::string_view typed);

/// What is stored of a credential or a code. They are random, so they need no salt or stretching.
std::string digest(std::string_view secret);
std::string sha256(std::string_view bytes);

/// Argon2id. Both take about a tenth of a second. The hash is empty if memory ran out.
std::string hash_pin(std::string_view pin);
bool pin_matches(const std::string& hash, std::string_view pin);

/// base64url, without padding.
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

inline const unsigned char* as_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace samepulse::service
