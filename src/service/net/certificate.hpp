#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "service/net/server.hpp"

namespace samepulse::net {

struct OwnCertificate {
  TlsFiles files;
  /// What phones install.
  std::filesystem::path authority;
  std::string authority_pem{};
  /// The authority's SHA-256, as phones show it.
  std::string fingerprint{};
  bool is_new = false;
  /// The addresses that it was made without.
  std::vector<std::string> lacks{};
};

/// The certificate in `folder`, made anew unless it serves `hostname` for another week. Its
/// authority's key is thrown away, so installing the authority vouches for nothing else. A new
/// one serves the addresses too, but they never end an old one, which phones have installed.
/// Throws `NetworkError` or `io::InputError`.
OwnCertificate own_certificate(const std::filesystem::path& folder, const std::string& hostname,
                               const std::vector<std::string>& addresses = {});

/// Throws `NetworkError` unless the file's first certificate is valid now, and for this name.
void check_certificate(const std::filesystem::path& file, const std::string& hostname);

}  // namespace samepulse::net
