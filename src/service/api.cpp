#include "service/api.hpp"

#include <charconv>

#include "io/words.hpp"
#include "service/net/addresses.hpp"
#include "service/pages.hpp"
#include "service/phone_link.hpp"
#include "service/watcher_link.hpp"
#include "service/wearable_link.hpp"

namespace samepulse::service {
namespace {

/// The list of devices takes time to write, so this many of them count as one more request.
constexpr double kDevicesPerRequest = 25;
constexpr std::size_t kHistoryPage = 200;

/// The id in a route such as "DELETE /api/devices/3", if the route is `start` and an id.
std::optional<Id> id_after(std::string_view start, std::string_view route) {
  if (!route.starts_with(start)) return std::nullopt;
  Id id = 0;
  const auto [end, error] = std::from_chars(route.begin() + start.size(), route.end(), id);
  return end == route.end() && error == std::errc() ? std::optional(id) : std::nullopt;
}

void require_role(const Caller& caller, std::initializer_list<Role> roles) {
  if (std::ranges::count(roles, caller.role) == 0)
    throw Refusal(Refusal::forbidden, "this credential may not do that");
}

net::Response weights_at(const std::string& path, const CameraKit& kit) {
  const auto found = std::ranges::find(kit.weights, path, &CameraKit::Weights::path);
  if (found == kit.weights.end()) throw Refusal(Refusal::not_found, "there are no such weights");
  return {.content_type = "application/octet-stream", .file = found->bytes, .immutable = true};
}

net::SocketLimits limits_for(Role role) {
  net::SocketLimits limits;
  if (role != Role::wearable) limits.unread_bytes = 4'000'000;
  return limits;
}

}  // namespace

/// Another name for this machine, or another site's page, gets nothing. On the LAN any address will
/// do, since only a name can be turned from another site to this machine.
void Api::check_address(const net::Request& request) const {
  const net::Url& own = hub_.surroundings().url;
  const std::string address =
      hub_.surroundings().lan_addresses ? net::address_in(io::lower(request.host)) : "";
  for (const char* host : {own.host.c_str(), "localhost", "127.0.0.1", "[::1]", address.c_str()}) {
    const net::Url url{own.tls, host, own.port};
    if (url.host.empty() || io::lower(request.host) != url.authority()) continue;
    if (request.origin.empty() || request.origin == url.origin()) return;
    throw Refusal(Refusal::forbidden, "the request comes from another site");
  }
  throw Refusal(Refusal::forbidden, "the service answers to its own name only: " + own.origin());
}

Caller Api::identify(const net::Request& request) {
  const auto caller = hub_.registry().identify(request.credential);
  if (!caller) throw Refusal(Refusal::no_credential, "a valid credential is needed");
  const bool gets_list = caller->role != Role::wearable && request.method == "GET";
  const auto listed = static_cast<double>(gets_list ? hub_.registry().devices().size() : 0);
  const double cost = 1 + listed / kDevicesPerRequest;
  if (!requests_.take(caller->credential_digest, hub_.now_s(), cost))
    throw Refusal(Refusal::too_many, "too many requests");
  return *caller;
}

net::Response Api::respond(const std::function<net::Response()>& work) const try {
  return work();
} catch (const Refusal& refusal) {
  return {refusal.status(), notice::texts({{"error", refusal.what()}})};
} catch (const std::exception& error) {
  hub_.surroundings().log(error.what());
  return {500, notice::texts({{"error", "the service failed: see its log"}})};
}

void Api::answer(const net::Request& request, const Reply& reply) {
  bool replies_itself = false;
  net::Response response = respond([&]() -> net::Response {
    check_address(request);
    if (!request.path.starts_with("/api/")) return answer_openly(request);
    const std::string route = request.method + " " + request.path;
    if (route == "POST /api/login") return {200, admission_.log_in(Fields(request.body))};
    if (route == "GET /api/about") return {200, about(request.address)};
    if (route == "POST /api/recover/options") return {200, recovery_.options(request.address)};
    if (route == "POST /api/recover")
      return {200, recovery_.recover(Fields(request.body), request.address)};
    if (route == "POST /api/pair/options")
      return {200, admission_.options(Fields(request.body), request.address)};
    if (route != "POST /api/pair") return answer_caller(identify(request), request);
    admission_.pair(Fields(request.body), request.address, [this, reply](const auto& body) {
      reply(respond([&] { return net::Response{200, body()}; }));
    });
    replies_itself = true;
    return {};
  });
  if (!replies_itself) reply(std::move(response));
}

net::Response Api::answer_openly(const net::Request& request) const {
  if (request.method == "GET") {
    if (request.path == "/healthz") return {200, R"({"ok":true})"};
    const std::string& authority = hub_.surroundings().authority;
    if (request.path == "/authority.crt" && !authority.empty())
      return {200, authority, "application/x-x509-ca-cert"};
    if (auto page = page_at(request.path)) return *std::move(page);
  }
  throw Refusal(Refusal::not_found, "there is no such page");
}

/// The paths are of use on this machine alone, and no other learns them.
std::string Api::about(const std::string& address) const {
  const Surroundings& surroundings = hub_.surroundings();
  const bool is_here =
      net::is_loopback(address) ||
      (surroundings.lan_addresses && std::ranges::count(surroundings.lan_addresses(), address) > 0);
  const Paths paths = is_here ? surroundings.paths : Paths{};
  return notice::about(
      surroundings.demo,
      {{"program", paths.program}, {"state", paths.state}, {"authority", paths.authority}});
}

net::Response Api::answer_caller(const Caller& caller, const net::Request& request) {
  const std::string route = request.method + " " + request.path;
  const Device* device = hub_.registry().find(caller.id);
  if (route == "GET /api/me") {
    return {200, device != nullptr ? notice::me(device->pairing)
                                   : notice::texts({{"kind", name(caller.role)}})};
  }
  if (route == "GET /api/devices") {
    require_role(caller, {Role::owner, Role::phone, Role::app});
    return {200, hub_.devices_for(caller.role)};
  }
  if (route.starts_with("GET /api/weights/")) {
    require_role(caller, {Role::phone});
    return weights_at(request.path, hub_.surroundings().camera);
  }
  if (route == "POST /api/vouch") {
    require_role(caller, {Role::owner, Role::phone});
    if (device != nullptr) device->require_good_standing(hub_.now_s());
    const Fields fields(request.body);
    vouching_.begin(
        fields.integer("token"),
        fields.has("wearable") ? std::optional(fields.integer("wearable")) : std::nullopt,
        device != nullptr ? std::optional(caller.id) : std::nullopt);
    return {200, "{}"};
  }
  if (const auto voucher = id_after("DELETE /api/vouch/", route)) {
    require_role(caller, {Role::owner, Role::phone});
    if (device != nullptr) device->require_good_standing(hub_.now_s());
    vouching_.cancel(*voucher);
    return {200, "{}"};
  }
  require_role(caller, {Role::owner});
  return answer_owner(caller, request);
}

net::Response Api::answer_owner(const Caller& caller, const net::Request& request) {
  const std::string route = request.method + " " + request.path;
  if (route == "POST /api/codes") return {200, admission_.invite(Fields(request.body))};
  if (const auto before = id_after("GET /api/history/", route);
      before || route == "GET /api/history") {
    const auto entries = hub_.history().latest(kHistoryPage + 1, before.value_or(INT64_MAX));
    return {200, notice::history(entries, kHistoryPage)};
  }
  if (route == "GET /api/history.csv")
    return {200, hub_.history().as_csv(), "text/csv; charset=utf-8"};
  if (route == "POST /api/demo" && demo_ != nullptr) {
    demo_->hand_over(Fields(request.body));
    return {200, "{}"};
  }
  if (route == "POST /api/logout") {
    hub_.store().remove_logins();
    hub_.drop_links(caller.id, "logged out");
  } else if (route == "POST /api/settings") {
    hub_.allow_vouching(Fields(request.body).flag("vouching"));
  } else if (const auto id = id_after("DELETE /api/devices/", route)) {
    if (hub_.registry().find(*id) == nullptr)
      throw Refusal(Refusal::not_found, "there is no such device");
    hub_.revoke(*id);
  } else {
    throw Refusal(Refusal::not_found, "there is no such request");
  }
  hub_.save();
  const bool stored = !hub_.store().is_behind();
  return {stored ? 200U : 202U, notice::withdrawn(stored)};
}

std::variant<net::Response, net::Upgrade> Api::upgrade(const net::Request& request) {
  std::optional<Role> role;
  net::Response refused = respond([&] {
    check_address(request);
    const Caller caller = identify(request);
    if (request.path != "/api/socket")
      throw Refusal(Refusal::not_found, "the socket is /api/socket");
    role = caller.role;
    return net::Response{};
  });
  if (!role) return refused;
  return net::Upgrade{limits_for(*role), [this, credential = request.credential](net::Peer& peer) {
                        return link(credential, peer);
                      }};
}

std::unique_ptr<net::Conversation> Api::link(const std::string& credential, net::Peer& peer) {
  // It may have been revoked during the handshake.
  const auto caller = hub_.registry().identify(credential);
  if (!caller) throw Refusal(Refusal::no_credential, "the credential was revoked");
  if (caller->role == Role::wearable) return std::make_unique<WearableLink>(hub_, peer, *caller);
  if (caller->role != Role::phone) return std::make_unique<WatcherLink>(hub_, peer, *caller);
  PhoneLink::CameraMaker camera;
  if (demo_ != nullptr) camera = [this] { return demo_->camera(); };
  return std::make_unique<PhoneLink>(hub_, peer, *caller, std::move(camera));
}

}  // namespace samepulse::service
