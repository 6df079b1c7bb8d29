#include "service/authenticator.hpp"

#include <fmt/core.h>
#include <openssl/bn.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

#include "io/owned.hpp"
#include "service/secrets.hpp"

namespace samepulse::service_test {
namespace {

using namespace std::string_literals;
using service::to_base64;

unsigned char* writable(std::string& bytes) {
  return reinterpret_cast<unsigned char*>(bytes.data());
}

EVP_PKEY* new_key(int algorithm) {
  if (algorithm == -7) return EVP_EC_gen("P-256");
  return algorithm == -8 ? EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519") : EVP_RSA_gen(2048);
}

}  // namespace

Authenticator::Authenticator(int algorithm)
    : algorithm_(algorithm), key_(new_key(algorithm), EVP_PKEY_free) {}

std::string Authenticator::client_data(const char* type, const std::string& challenge) const {
  return fmt::format(R"({{"type":"webauthn.{}","challenge":"{}","origin":"{}"}})", type, challenge,
                     origin);
}

std::string Authenticator::header(unsigned more_flags) const {
  return service::sha256(rp_id) + static_cast<char>(flags | more_flags) + "\0\0\0"s +
         static_cast<char>(count);
}

/// A COSE key, in CBOR.
std::string Authenticator::public_key() const {
  const auto part = [this](const char* name, int size) {
    BIGNUM* number = nullptr;
    EVP_PKEY_get_bn_param(key_.get(), name, &number);
    std::string bytes(size, '\0');
    BN_bn2binpad(number, writable(bytes), size);
    BN_free(number);
    return bytes;
  };
  if (algorithm_ == -7)
    return "\xA5\x01\x02\x03\x26\x20\x01\x21\x58\x20" + part("qx", 32) + "\x22\x58\x20" +
           part("qy", 32);
  if (algorithm_ == -257)
    return "\xA4\x01\x03\x03\x39\x01\x00\x20\x59\x01\x00"s + part("n", 256) + "\x21\x43" +
           part("e", 3);
  std::string point(32, '\0');
  std::size_t size = point.size();
  EVP_PKEY_get_raw_public_key(key_.get(), writable(point), &size);
  return "\xA4\x01\x01\x03\x27\x20\x06\x21\x58\x20" + point;
}

std::string Authenticator::id() const {
  return to_base64(service::sha256(public_key()));
}

std::string Authenticator::create(const std::string& challenge) const {
  const std::string model(16, '\0');
  const std::string credential_id = "\0\x20"s + service::sha256(public_key());
  return fmt::format(R"({{"client_data":"{}","authenticator_data":"{}","algorithm":{}}})",
                     to_base64(client_data("create", challenge)),
                     to_base64(header(0x40) + model + credential_id + public_key()), algorithm_);
}

std::string Authenticator::get(const std::string& challenge) {
  ++count;
  const std::string client = client_data("get", challenge);
  const std::string signed_bytes = header(0) + service::sha256(client);
  const io::Owned<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
  EVP_DigestSignInit(context.get(), nullptr, algorithm_ == -8 ? nullptr : EVP_sha256(), nullptr,
                     key_.get());
  std::string signature(256, '\0');
  std::size_t size = signature.size();
  EVP_DigestSign(context.get(), writable(signature), &size, service::as_bytes(signed_bytes),
                 signed_bytes.size());
  signature.resize(size);
  return fmt::format(R"({{"client_data":"{}","authenticator_data":"{}","signature":"{}"}})",
                     to_base64(client), to_base64(header(0)), to_base64(signature));
}

}  // namespace samepulse::service_test
