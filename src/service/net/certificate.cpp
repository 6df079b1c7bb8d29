#include "service/net/certificate.hpp"

#include <fmt/format.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <array>
#include <ctime>
#include <span>

#include "io/output_file.hpp"
#include "io/owned.hpp"

namespace samepulse::net {
namespace {

namespace fs = std::filesystem;
using Certificate = io::Owned<X509, X509_free>;
using Key = io::Owned<EVP_PKEY, EVP_PKEY_free>;
using Bio = io::Owned<BIO, BIO_free>;

constexpr long kDayS = 86'400;
/// Apple's devices refuse more than 825 days.
constexpr long kValidS = 820 * kDayS;
constexpr long kRenewBeforeS = 7 * kDayS;

void require(bool done) {
  if (!done) throw NetworkError("OpenSSL could not make a certificate");
}

Certificate read_certificate(const fs::path& file) {
  const Bio bio(BIO_new_file(file.c_str(), "r"));
  return Certificate(bio ? PEM_read_bio_X509(bio.get(), nullptr, nullptr, nullptr) : nullptr);
}

bool names(X509& certificate, const std::string& hostname) {
  return X509_check_host(&certificate, hostname.data(), hostname.size(), 0, nullptr) == 1;
}

bool lasts(const X509& certificate, long for_s) {
  std::time_t until = std::time(nullptr) + for_s;
  return X509_cmp_time(X509_get0_notAfter(&certificate), &until) > 0;
}

struct Party {
  Key key{EVP_EC_gen("P-256")};
  Certificate certificate{X509_new()};
};

using Extensions = std::initializer_list<std::pair<int, std::string>>;

void issue(const Party& subject, const Party& issuer, const std::string& name,
           Extensions extensions) {
  X509* certificate = subject.certificate.get();
  const io::Owned<BIGNUM, BN_free> serial(BN_new());
  require(subject.key && certificate != nullptr && serial &&
          X509_set_version(certificate, X509_VERSION_3) == 1 &&
          BN_rand(serial.get(), 127, BN_RAND_TOP_ONE, BN_RAND_BOTTOM_ANY) == 1 &&
          BN_to_ASN1_INTEGER(serial.get(), X509_get_serialNumber(certificate)) != nullptr &&
          X509_gmtime_adj(X509_getm_notBefore(certificate), -kDayS) != nullptr &&
          X509_gmtime_adj(X509_getm_notAfter(certificate), kValidS) != nullptr &&
          X509_set_pubkey(certificate, subject.key.get()) == 1);
  const std::string short_name = name.substr(0, ub_common_name);
  require(X509_NAME_add_entry_by_NID(
              X509_get_subject_name(certificate), NID_commonName, MBSTRING_ASC,
              reinterpret_cast<const unsigned char*>(short_name.c_str()), -1, -1, 0) == 1 &&
          X509_set_issuer_name(certificate, X509_get_subject_name(issuer.certificate.get())) == 1);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer.certificate.get(), certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const io::Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
  }
  require(X509_sign(certificate, issuer.key.get(), EVP_sha256()) > 0);
}

template <typename Write>
std::string pem(Write write) {
  const Bio bio(BIO_new(BIO_s_secmem()));
  require(bio && write(bio.get()) == 1);
  char* text = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(bio.get(), &text));
  return {text, size};
}

std::string pem_of(const Certificate& certificate) {
  return pem([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
}

void make(const OwnCertificate& own, const std::string& hostname,
          const std::vector<std::string>& addresses) {
  std::string subjects = "DNS:" + hostname + ",DNS:localhost,IP:127.0.0.1,IP:::1";
  for (const std::string& address : addresses) subjects += ",IP:" + address;
  const Party authority;
  issue(authority, authority, "samepulse on " + hostname,
        {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
         {NID_key_usage, "critical,keyCertSign"},
         {NID_subject_key_identifier, "hash"}});
  const Party server;
  issue(server, authority, hostname,
        {{NID_basic_constraints, "critical,CA:FALSE"},
         {NID_key_usage, "critical,digitalSignature"},
         {NID_ext_key_usage, "serverAuth"},
         {NID_authority_key_identifier, "keyid"},
         {NID_subject_alt_name, subjects}});
  // The certificate goes first and comes last, so that it never stands beside another's key.
  fs::remove(own.files.certificate);
  io::write_private_file(own.authority, pem_of(authority.certificate));
  io::write_private_file(own.files.key, pem([&](BIO* out) {
                           return PEM_write_bio_PrivateKey(out, server.key.get(), nullptr, nullptr,
                                                           0, nullptr, nullptr);
                         }));
  io::write_private_file(own.files.certificate, pem_of(server.certificate));
}

std::string fingerprint(const Certificate& certificate) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  require(certificate && X509_digest(certificate.get(), EVP_sha256(), digest.data(), nullptr) == 1);
  return fmt::format("{:02X}", fmt::join(digest, ":"));
}

}  // namespace

OwnCertificate own_certificate(const fs::path& folder, const std::string& hostname,
                               const std::vector<std::string>& addresses) {
  OwnCertificate own{{folder / "certificate.pem", folder / "key.pem"}, folder / "authority.crt"};
  const Certificate old = read_certificate(own.files.certificate);
  own.is_new = !old || !names(*old, hostname) || !lasts(*old, kRenewBeforeS) ||
               !fs::exists(own.files.key) || !read_certificate(own.authority);
  if (own.is_new) make(own, hostname, addresses);
  for (const std::string& address : addresses) {
    if (!own.is_new && X509_check_ip_asc(old.get(), address.c_str(), 0) != 1)
      own.lacks.push_back(address);
  }
  const Certificate authority = read_certificate(own.authority);
  own.fingerprint = fingerprint(authority);
  own.authority_pem = pem_of(authority);
  return own;
}

void check_certificate(const fs::path& file, const std::string& hostname) {
  const Certificate certificate = read_certificate(file);
  if (!certificate) throw NetworkError(file.string() + " can't be read as a PEM certificate");
  if (!lasts(*certificate, 0)) throw NetworkError(file.string() + " has expired");
  if (!names(*certificate, hostname))
    throw NetworkError(fmt::format("{} is not for {}: check --hostname", file.string(), hostname));
}

}  // namespace samepulse::net
