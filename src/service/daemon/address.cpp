#include "service/daemon/address.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/input_error.hpp"
#include "io/words.hpp"
#include "service/net/addresses.hpp"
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

std::string origin_at(const std::string& host, const net::Url& url) {
  return net::Url{url.tls, host, url.port}.origin();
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
  if (settings.lan) lan_addresses = net::own_ipv4_addresses();
  if (settings.certificate) {
    net::check_certificate(*settings.certificate, host);
    server.tls = {*settings.certificate, *settings.key};
  } else {
    // A folder for each name, so that a start under another leaves the installed authority alone.
    own_certificate =
        net::own_certificate(state_folder(state / "certificates" / host), host, lan_addresses);
    server.tls = own_certificate->files;
  }
}

std::string ServeAddress::how_to_trust(const net::Url& url) const {
  if (!own_certificate) return {};
  std::vector<std::string> origins{url.origin()};
  for (const std::string& address : lan_addresses) origins.push_back(origin_at(address, url));
  std::string text = fmt::format(
      "{0} certificate for {1}. Passkeys work once each phone and browser trusts its authority:\n"
      "  Copy {2} over, or fetch {3}/authority.crt.\n"
      "  Check its SHA-256: {4}\n"
      "  iPhone: open it, install the profile, then Settings > General > About > Certificate Trust "
      "Settings.\n"
      "  Android: Settings > Security > Encryption & credentials > Install a certificate > CA "
      "certificate.\n"
      "  Desktop: import it among the browser's certificate authorities.",
      own_certificate->is_new ? "Made a new" : "Using its own", host,
      own_certificate->authority.string(), fmt::join(origins, "/authority.crt or "),
      own_certificate->fingerprint);
  if (own_certificate->lacks.empty()) return text;
  return text + fmt::format(
                    "\nThe certificate is older than the address {}. To use that, delete {}, start "
                    "again, and install the new authority.",
                    fmt::join(own_certificate->lacks, " and "),
                    own_certificate->authority.parent_path().string());
}

std::string check_name(const net::Url& url) {
  const std::vector<std::string> found = net::resolve(url.host);
  const std::vector<std::string> own = net::own_addresses();
  if (std::ranges::find_first_of(found, own) != found.end()) return {};
  const std::string fault =
      found.empty() ? "doesn't resolve here"
      : std::ranges::all_of(found, net::is_loopback)
          ? "leads only to loopback here"
          : fmt::format("leads to {}, which isn't this machine's address", found.front());
  const std::vector<std::string> addresses = net::own_ipv4_addresses();
  return fmt::format(
      "{} {}, so phones may not find the service.\n"
      "  {}, or give --hostname a name that your router has for it.\n"
      "  Until then, start the login link with {}, and pair phones with a PIN: passkeys need the "
      "name.",
      url.host, fault,
      url.host.ends_with(".local") ? "Announce this machine with `sudo apt install avahi-daemon "
                                     "libnss-mdns`"
                                   : "Add the name to your network's DNS",
      origin_at(addresses.empty() ? "localhost" : addresses.front(), url));
}

}  // namespace samepulse::service
