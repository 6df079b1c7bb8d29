#include "service/passkey.hpp"

#include <fido.h>
#include <fido/eddsa.h>
#include <fido/es256.h>
#include <fido/rs256.h>

#include "io/owned.hpp"
#include "service/secrets.hpp"

namespace samepulse::service {
namespace {

constexpr unsigned kUserPresent = 0x01;
constexpr unsigned kUserVerified = 0x04;
constexpr char kHasKey = 0x40;
constexpr std::size_t kFlagsAt = 32;
constexpr std::size_t kHeaderBytes = 37;
constexpr std::size_t kLongestData = 4096;

void require(bool holds, const char* otherwise) {
  if (!holds) throw Refusal(Refusal::forbidden, std::string("the passkey ") + otherwise);
}

std::string checked_client_data(const Fields& answer, const Ceremony& ceremony,
                                std::string_view type) {
  std::string bytes = answer.bytes("client_data");
  const Fields data(bytes);
  require(data.text("type") == type, "answered another kind of request");
  require(!ceremony.challenge.empty() && data.text("challenge") == ceremony.challenge,
          "answered an older request: try again");
  require(data.text("origin") == ceremony.origin &&
              !(data.has("crossOrigin") && data.flag("crossOrigin")),
          "was used on another address than the service's own");
  return bytes;
}

void require_verified_user(unsigned flags) {
  require((flags & kUserPresent) != 0 && (flags & kUserVerified) != 0, "didn't verify its user");
}

/// libcbor fills a table of the size that a list claims, which five bytes can make gigabytes. So
/// the CBOR from `start` on may claim no more than the bytes that follow.
void require_modest_cbor(std::string_view data, std::size_t start) {
  require(data.size() <= kLongestData, "sent too much data");
  const auto byte = [data](std::size_t i) { return static_cast<unsigned char>(data[i]); };
  for (std::size_t at = start; at < data.size();) {
    const unsigned major = byte(at) >> 5U;
    const unsigned detail = byte(at++) & 0x1FU;
    std::uint64_t size = detail < 24 ? detail : 0;
    for (unsigned i = detail >= 24 && detail < 28 ? 1U << (detail - 24) : 0; i > 0; --i) {
      require(at < data.size(), "can't be read");
      size = size << 8U | byte(at++);
    }
    // These are bytes, text, lists and maps.
    require(major < 2 || major > 5 || size <= data.size() - at, "claims more data than it sent");
    if (major == 2 || major == 3) at += size;
  }
}

/// Where a registration's key starts: after the header, the authenticator's model and the id.
std::size_t key_start(std::string_view data) {
  constexpr std::size_t kIdAt = kHeaderBytes + 18;
  require(data.size() > kIdAt && (data[kFlagsAt] & kHasKey) != 0, "has no key");
  return kIdAt + std::size_t{256} * as_bytes(data)[kIdAt - 2] + as_bytes(data)[kIdAt - 1];
}

std::string as_text(const unsigned char* bytes, std::size_t size) {
  require(bytes != nullptr && size > 0, "has no key");
  return {reinterpret_cast<const char*>(bytes), size};
}

template <auto New, auto Free, auto Load>
bool signed_with(const fido_assert_t& assertion, const Passkey& passkey) {
  const io::Owned<std::remove_pointer_t<decltype(New())>, Free> key(New());
  return key && Load(key.get(), passkey.public_key.data(), passkey.public_key.size()) == FIDO_OK &&
         fido_assert_verify(&assertion, 0, passkey.algorithm, key.get()) == FIDO_OK;
}

bool is_signed(const fido_assert_t& assertion, const Passkey& passkey) {
  switch (passkey.algorithm) {
    case COSE_ES256:
      return signed_with<es256_pk_new, es256_pk_free, es256_pk_from_ptr>(assertion, passkey);
    case COSE_RS256:
      return signed_with<rs256_pk_new, rs256_pk_free, rs256_pk_from_ptr>(assertion, passkey);
    case COSE_EDDSA:
      return signed_with<eddsa_pk_new, eddsa_pk_free, eddsa_pk_from_ptr>(assertion, passkey);
    default:
      return false;
  }
}

}  // namespace

Passkey check_registration(const Fields& answer, const Ceremony& ceremony) {
  checked_client_data(answer, ceremony, "webauthn.create");
  const std::int64_t given = answer.integer("algorithm");
  require(given == COSE_ES256 || given == COSE_RS256 || given == COSE_EDDSA,
          "uses an algorithm other than ES256, EdDSA and RS256");
  const auto algorithm = static_cast<int>(given);
  const std::string data = answer.bytes("authenticator_data");
  require(data.starts_with(sha256(ceremony.rp_id)), "was made for another host name");
  require_modest_cbor(data, key_start(data));

  const io::Owned<fido_cred_t, fido_cred_free> credential(fido_cred_new());
  require(credential && fido_cred_set_type(credential.get(), algorithm) == FIDO_OK &&
              fido_cred_set_authdata_raw(credential.get(), as_bytes(data), data.size()) == FIDO_OK,
          "can't be read");
  require_verified_user(fido_cred_flags(credential.get()));
  return {ceremony.rp_id,
          as_text(fido_cred_id_ptr(credential.get()), fido_cred_id_len(credential.get())),
          algorithm,
          as_text(fido_cred_pubkey_ptr(credential.get()), fido_cred_pubkey_len(credential.get())),
          fido_cred_sigcount(credential.get())};
}

std::uint32_t check_assertion(const Fields& answer, const Ceremony& ceremony,
                              const Passkey& passkey) {
  const std::string client_data = checked_client_data(answer, ceremony, "webauthn.get");
  const std::string data = answer.bytes("authenticator_data");
  const std::string signature = answer.bytes("signature");
  require_modest_cbor(data, kHeaderBytes);

  const io::Owned<fido_assert_t, fido_assert_free> owned(fido_assert_new());
  fido_assert_t* assertion = owned.get();
  require(assertion != nullptr && fido_assert_set_count(assertion, 1) == FIDO_OK &&
              fido_assert_set_rp(assertion, ceremony.rp_id.c_str()) == FIDO_OK &&
              fido_assert_set_clientdata(assertion, as_bytes(client_data), client_data.size()) ==
                  FIDO_OK &&
              fido_assert_set_authdata_raw(assertion, 0, as_bytes(data), data.size()) == FIDO_OK &&
              fido_assert_set_sig(assertion, 0, as_bytes(signature), signature.size()) == FIDO_OK,
          "can't be read");
  require_verified_user(fido_assert_flags(assertion, 0));
  require(is_signed(*assertion, passkey), "is not the one that was paired");
  // Passkeys that are synced between devices always count 0.
  const std::uint32_t count = fido_assert_sigcount(assertion, 0);
  require(count > passkey.sign_count || (count == 0 && passkey.sign_count == 0),
          "has counted backwards, so it may be a copy");
  return count;
}

}  // namespace samepulse::service
