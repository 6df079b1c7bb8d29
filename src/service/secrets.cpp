#include "service/secrets.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <stdexcept>

namespace samepulse::service {
namespace {

constexpr int kBase64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
/// Crockford's base 32.
constexpr std::string_view kCodeLetters = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t kCodeGroup = 5;

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw std::runtime_error("libsodium has no source of randomness");
}

unsigned char* writable(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

std::string random_secret() {
  start_sodium();
  std::string bytes(32, '\0');
  randombytes_buf(bytes.data(), bytes.size());
  return to_base64(bytes);
}

std::uint32_t random_number() {
  start_sodium();
  return randombytes_random();
}

std::string random_code() {
  std::string code(2 * kCodeGroup, ' ');
  for (char& letter : code) letter = kCodeLetters[random_number() % kCodeLetters.size()];
  return tidy_code(code);
}

std::string tidy_code(std::string_view typed) {
  std::string code;
  for (const unsigned char key : typed) {
    if (std::isalnum(key) == 0) continue;
    if (code.size() == kCodeGroup) code += '-';
    const auto letter = static_cast<char>(std::toupper(key));
    const bool is_one = letter == 'I' || letter == 'L';
    code += letter == 'O' ? '0' : is_one ? '1' : letter;
  }
  return code;
}

std::string digest(std::string_view secret) {
  return to_base64(sha256(secret));
}

std::string sha256(std::string_view bytes) {
  std::string hash(crypto_hash_sha256_BYTES, '\0');
  crypto_hash_sha256(writable(hash), as_bytes(bytes), bytes.size());
  return hash;
}

std::string hash_pin(std::string_view pin) {
  start_sodium();
  std::array<char, crypto_pwhash_argon2id_STRBYTES> hash{};
  if (crypto_pwhash_argon2id_str(hash.data(), pin.data(), pin.size(),
                                 crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                 crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE) != 0) {
    return {};
  }
  return hash.data();
}

bool pin_matches(const std::string& hash, std::string_view pin) {
  start_sodium();
  return crypto_pwhash_argon2id_str_verify(hash.c_str(), pin.data(), pin.size()) == 0;
}

std::string to_base64(std::string_view bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), kBase64), '\0');
  sodium_bin2base64(text.data(), text.size(), as_bytes(bytes), bytes.size(), kBase64);
  text.pop_back();
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  // libsodium 1.0.18 takes any byte past ASCII for a digit.
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; }))
    return std::nullopt;
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(writable(bytes), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, kBase64) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace samepulse::service
