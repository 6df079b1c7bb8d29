#include "service/api.hpp"

#include <charconv>

#include "io/words.hpp"
#include "service/pages.hpp"
#include "service/phone_link.hpp"
#include "service/watcher_link.hpp"
#include "service/wearable_link.hpp"

namespace samepulse::service {
namespace {

/// The list of devices takes time to write, so this many of them count as one more request.
constexpr double kDevicesPerRequest = 25;
constexpr std::size_t kShownHistory = 200;
constexpr std::string_view kRevokeRoute = "DELETE /api/devices/";

void require_role(const Caller& caller, std::initializer_list<Role> roles) {
  if (std::ranges::count(roles, caller.role) == 0)
    throw Refusal(Refusal::forbidden, "this credential may not do that");
}

net::SocketLimits limits_for(Role role) {
  net::SocketLimits limits;
  if (role != Role::wearable) limits.unread_bytes = 4'000'000;
  if (role == Role::phone) {
    limits.message_bytes = 320'000;
    limits.bytes_per_s = 4'000'000;
  }
  return limits;
}

}  // namespace

/// Another name for this machine, or another site's page, gets nothing.
void Api::check_address(const net::Request& request) const {
  const net::Url& own = hub_.surroundings().url;
  for (const char* host : {own.host.c_str(), "localhost", "127.0.0.1", "[::1]"}) {
    const net::Url url{own.tls, host, own.port};
    if (io::lower(request.host) != url.authority()) continue;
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

net::Response Api::answer_caller(const Caller& caller, const net::Request& request) {
  const std::string route = request.method + " " + request.path;
  if (route == "GET /api/devices") {
    require_role(caller, {Role::owner, Role::phone, Role::app});
    return {200, hub_.devices_for(caller.role)};
  }
  if (route == "POST /api/vouch") {
    require_role(caller, {Role::owner, Role::phone});
    if (const Device* phone = hub_.registry().find(caller.id))
      phone->require_good_standing(hub_.now_s());
    const Fields fields(request.body);
    vouching_.begin(
        fields.integer("token"),
        fields.has("wearable") ? std::optional(fields.integer("wearable")) : std::nullopt,
        caller.id);
    return {200, "{}"};
  }

  require_role(caller, {Role::owner});
  if (route == "POST /api/codes") return {200, admission_.invite(Fields(request.body))};
  if (route == "GET /api/history")
    return {200, notice::history(hub_.history().latest(kShownHistory))};
  if (route == "POST /api/demo" && demo_ != nullptr) {
    demo_->hand_over(Fields(request.body));
    return {200, "{}"};
  }
  if (route == "POST /api/logout") {
    hub_.store().remove_logins();
    hub_.drop_links(caller.id, "logged out");
  } else if (route == "POST /api/settings") {
    hub_.allow_vouching(Fields(request.body).flag("vouching"));
  } else if (route.starts_with(kRevokeRoute)) {
    revoke(std::string_view(route).substr(kRevokeRoute.size()));
  } else {
    throw Refusal(Refusal::not_found, "there is no such request");
  }
  hub_.save();
  const bool stored = !hub_.store().is_behind();
  return {stored ? 200U : 202U, notice::withdrawn(stored)};
}

void Api::revoke(std::string_view id_text) {
  Id id = 0;
  if (std::from_chars(id_text.begin(), id_text.end(), id).ptr != id_text.end() ||
      hub_.registry().find(id) == nullptr)
    throw Refusal(Refusal::not_found, "there is no such device");
  hub_.revoke(id);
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
