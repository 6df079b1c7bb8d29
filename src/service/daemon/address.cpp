#include "service/daemon/address.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cmath>

#include "io/input_error.hpp"
#include "io/words.hpp"
#include "service/state_folder.hpp"

namespace samepulse::service {
namespace {

constexpr std::size_t kLongestName = 253;

/// As multicast DNS knows this machine.
std::string local_name() {
  std::array<char, kLongestName + 1> name{};
  ::gethostname(name.data(), kLongestName);
  const std::string whole = name.data();
  return whole.substr(0, whole.find('.')) + ".local";
}

std::string checked_name(const std::string& given) {
  std::string name = io::lower(io::trim(given));
  const std::string last_label = name.substr(name.rfind('.') + 1);
  if (name.size() > kLongestName || name.starts_with('.') || name.find("..") != std::string::npos ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-") != std::string::npos ||
      last_label.find_first_not_of("0123456789") == std::string::npos) {
    throw io::InputError(
        fmt::format("--hostname must be a bare name like desk.local, not '{}': passkeys don't work "
                    "with an address",
                    io::printable(given)));
  }
  return name;
}

}  // namespace

ServeAddress::ServeAddress(const ServeSettings& settings, const std::filesystem::path& state) {
  const double port = settings.port.value_or(0);
  if (port != std::floor(port)) throw io::InputError("--port must be a whole number");
  server = {static_cast<std::uint16_t>(port), settings.lan};
  if (settings.certificate.has_value() != settings.key.has_value())
    throw io::InputError("--certificate and --key go together");
  if (!settings.lan && !settings.hostname && !settings.certificate) return;

  host = checked_name(settings.hostname.value_or(settings.lan ? local_name() : host));
  if (settings.certificate) {
    net::check_certificate(*settings.certificate, host);
    server.tls = {*settings.certificate, *settings.key};
  } else {
    // A folder for each name, so that a start under another leaves the installed authority alone.
    own_certificate = net::own_certificate(state_folder(state / "certificates" / host), host);
    server.tls = own_certificate->files;
  }
}

std::string ServeAddress::how_to_trust(const std::string& origin) const {
  if (!own_certificate) return {};
  return fmt::format(
      "{0} certificate for {1}. Passkeys work once each phone and browser trusts its authority:\n"
      "  Copy {2} over, or fetch {3}/authority.crt.\n"
      "  Check its SHA-256: {4}\n"
      "  iPhone: open it, install the profile, then Settings > General > About > Certificate Trust "
      "Settings.\n"
      "  Android: Settings > Security > Encryption & credentials > Install a certificate > CA "
      "certificate.\n"
      "  Desktop: import it among the browser's certificate authorities.",
      own_certificate->is_new ? "Made a new" : "Using its own", host,
      own_certificate->authority.string(), origin, own_certificate->fingerprint);
}

}  // namespace samepulse::service
