#include "service/world.hpp"

#include <fmt/core.h>

#include "core/match/methods.hpp"
#include "io/models/shipped.hpp"
#include "service/notices.hpp"

namespace samepulse::service_test {
namespace {

constexpr double kStepS = 0.01;
constexpr double kSignalS = 420;
constexpr std::size_t kFramesInMessage = 100;
constexpr double kUnixEpochS = 1.8e9;
constexpr auto kHost = "localhost:7412";
constexpr auto kHello = R"({"type":"hello","protocol":1})";

class Ear final : public net::Conversation {
 public:
  Ear(Party& party, const double& now_s) : party_(party), now_s_(now_s) {}

  void receive(std::string_view message) override {
    const Fields fields(message);
    const std::string type = fields.text("type");
    if (type == "ping") {
      const auto time_s =
          party_.network.one_way ? std::nullopt : std::optional(party_.clock_s(now_s_));
      ++party_.pings;
      if (party_.answers_pings) party_.say(service::notice::pong({fields.integer("id"), time_s}));
      return;
    }
    party_.heard.emplace_back(message);
    if (type == "looking" && party_.faces) {
      party_.camera.emplace(sim::Person(*party_.faces), 0);
      party_.pulse.clear();
      party_.fed_s = now_s_;
      party_.say(service::notice::texts({{"type", "face"}}));
    }
    if (type == "pace") party_.prompt = fields.flag("prompt");
    if (type == "done") party_.camera.reset();
  }

  void closed(net::Close code, std::string_view why) override {
    party_.close_code = code;
    party_.close_reason = why;
    party_.service = nullptr;
  }

 private:
  Party& party_;
  const double& now_s_;
};

}  // namespace

std::vector<std::string> Party::texts(const std::string& type, const char* key) const {
  std::vector<std::string> found;
  for (const std::string& message : heard) {
    if (message.find(R"("type":")" + type + '"') == std::string::npos) continue;
    const Fields fields(message);
    found.push_back(fields.has(key) ? fields.text(key) : "");
  }
  return found;
}

World::World(bool demo)
    : demo_(demo), matcher_(match::make_matcher(models::shipped("match-default"))) {
  start();
  const std::string link = service->new_login_link();
  const std::string body = fmt::format(R"({{"code":"{}"}})", link.substr(link.find('=') + 1));
  owner = Fields(ask("POST", "/api/login", "", body).body).text("token");
}

void World::start() {
  const auto defer = [this](net::Job job) { jobs_.push_back(std::move(job)); };
  service.emplace(database(), service::Surroundings{
                                  .url = {false, "localhost", 7412},
                                  .guard_model = models::shipped("guard-default"),
                                  .matcher = *matcher_,
                                  .longest_pause_s = longest_pause_s,
                                  .camera = camera,
                                  .demo = demo_,
                                  .paths = {.state = folder.path()},
                                  .lan_addresses = lan_addresses,
                                  .now_s = [this] { return now_s; },
                                  .unix_s = [this] { return kUnixEpochS + now_s; },
                                  .for_hashing = defer,
                                  .log = [this](const std::string& line) { log += line + "\n"; },
                                  .on_state =
                                      [this](const std::string& name, const session::Event& event) {
                                        changes.emplace_back(name, event);
                                      }});
}

void World::restart() {
  // The file as it is now: nothing that a clean end would write may count.
  const test::TempDir copy;
  std::filesystem::copy(folder.path(), copy.path());
  for (Party& party : parties_) party.pipe.reset();
  jobs_.clear();
  service.reset();
  std::filesystem::copy(
      copy.path(), folder.path(),
      std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive);
  start();
}

net::Response World::send(net::Request request) {
  if (request.host.empty()) request.host = kHost;
  std::optional<net::Response> response;
  service->handler().answer(request, [&](net::Response answer) { response = std::move(answer); });
  pass_until([&] { return response.has_value(); });
  return response.value();
}

net::Response World::ask(const std::string& method, const std::string& path,
                         const std::string& credential, const std::string& body) {
  return send({.method = method, .path = path, .credential = credential, .body = body});
}

std::string World::invite(const std::string& kind, const std::string& name,
                          const std::string& proof) {
  const std::string body =
      service::notice::texts({{"kind", kind}, {"name", name}, {"proof", proof}});
  return Fields(ask("POST", "/api/codes", owner, body).body).text("code");
}

Party& World::pair(const std::string& body, const Network& network, const std::string& hello) {
  const net::Response answer = ask("POST", "/api/pair", "", body);
  if (answer.status != 200) throw std::runtime_error(answer.body);
  Party& party = connect(Fields(answer.body).text("token"), network, hello);
  party.id = Fields(answer.body).integer("id");
  return party;
}

Party& World::wearable(const std::string& name, int person, const Network& network,
                       const std::optional<sim::HandOver>& hand_over) {
  Party& party = pair(fmt::format(R"({{"code":"{}"}})", invite("wearable", name)), network,
                      service::notice::hello({{}, network.one_way}));
  sim::SensorSpec sensor = sim::ring();
  sensor.seed = party.id;
  party.signal = sim::record(sim::Person(person), sensor, kSignalS, hand_over);
  party.signal.info.others = {};
  party.say(R"({"type":"unlock"})");
  return party;
}

Party& World::wearable(const std::string& name, io::Recording signal) {
  Party& party = pair(fmt::format(R"({{"code":"{}"}})", invite("wearable", name)), {},
                      service::notice::hello({signal.info.sensor()}));
  party.signal = std::move(signal);
  party.say(R"({"type":"unlock"})");
  return party;
}

Party& World::phone(std::optional<Authenticator> passkey, const Network& network) {
  const std::string code =
      invite("phone", fmt::format("Phone {}", parties_.size()), passkey ? "passkey" : "pin");
  const Fields options(
      ask("POST", "/api/pair/options", "", fmt::format(R"({{"code":"{}"}})", code)).body);
  Party& party = pair(passkey ? fmt::format(R"({{"code":"{}","passkey":{}}})", code,
                                            passkey->create(options.text("challenge")))
                              : fmt::format(R"({{"code":"{}","pin":"{}"}})", code, kPin),
                      network, kPhoneHello);
  party.passkey = std::move(passkey);
  party.faces = kOwner;
  return party;
}

Party& World::app() {
  return pair(fmt::format(R"({{"code":"{}"}})", invite("app", "App")), {}, kHello);
}

Party& World::dashboard() {
  return connect(owner);
}

Party& World::connect(const std::string& credential, const Network& network,
                      const std::string& hello) {
  Party& party = parties_.emplace_back();
  party.credential = credential;
  party.network = network;
  reconnect(party, hello);
  return party;
}

void World::reconnect(Party& party, const std::string& hello) {
  party.pipe.reset();
  party.close_code.reset();
  const auto upgrade = service->handler().upgrade(
      {.method = "GET", .path = "/api/socket", .host = kHost, .credential = party.credential});
  party.pipe = std::make_unique<service::Pipe>(
      std::get<net::Upgrade>(upgrade).begin,
      [&](net::Peer& peer) {
        party.service = &peer;
        return std::make_unique<Ear>(party, now_s);
      },
      [this, &party] {
        return now_s + draws_.uniform(party.network.least_delay_s, party.network.most_delay_s);
      });
  if (!hello.empty()) party.say(hello);
}

void World::tap(Party& phone, const std::string& more_fields) {
  const auto answers = [&] {
    return phone.count("challenge") + phone.count("error") + phone.count("looking");
  };
  const auto exchange = [&](const std::string& message) {
    const std::size_t before = answers();
    phone.say(message);
    pass_until([&] { return answers() > before; });
  };
  if (!phone.passkey)
    return exchange(fmt::format(R"({{"type":"look","pin":"{}"{}}})", kPin, more_fields));
  const std::size_t challenges = phone.count("challenge");
  exchange(R"({"type":"challenge"})");
  if (phone.count("challenge") == challenges) return;
  exchange(fmt::format(R"({{"type":"look","passkey":{}{}}})",
                       phone.passkey->get(phone.texts("challenge", "challenge").back()),
                       more_fields));
}

void World::look(Party& phone) {
  tap(phone);
  pass_until([&] { return phone.count("done") == phone.count("looking"); });
  pass(0.5);
}

void World::unlock(Party& wearable, int person) {
  Party& its_phone = phone();
  its_phone.faces = person;
  pass(3);
  look(its_phone);
  if (!pass_until([&] { return state(wearable) == "trusted"; })) throw std::runtime_error(log);
}

void World::feed(Party& party) const {
  if (party.service == nullptr || party.holds_samples) return;
  for (Frame frame : party.camera ? party.camera->capture(now_s) : std::vector<Frame>()) {
    frame.time_s = party.clock_s(frame.time_s);
    if (party.tamper) party.tamper(frame);
    party.pulse.push_back(frame);
  }
  const double batch_s = party.prompt && party.heeds_pace ? 0 : party.batch_s;
  if (now_s < party.fed_s + batch_s - kStepS) return;
  party.fed_s = now_s;
  std::vector<Frame> due = std::exchange(party.pulse, {});
  const auto& frames = party.signal.frames;
  for (; party.sent < frames.size() && frames[party.sent].time_s <= now_s; ++party.sent) {
    if (frames[party.sent].time_s < now_s - party.batch_s - 1) continue;
    due.push_back(frames[party.sent]);
    due.back().time_s = party.clock_s(due.back().time_s);
  }
  for (std::span<const Frame> rest = due; !rest.empty();) {
    const auto some = rest.first(std::min(rest.size(), kFramesInMessage));
    party.say(service::notice::samples(
        some, party.faces ? service::kFaceSensor : party.signal.info.sensor()));
    rest = rest.subspan(some.size());
  }
}

void World::step() {
  now_s += kStepS;
  const auto steps = std::lround(now_s / kStepS);
  for (Party& party : parties_) {
    if (steps % 10 == 0) feed(party);
    if (party.pipe) party.pipe->deliver(now_s);
  }
  for (; !jobs_.empty(); jobs_.pop_front()) jobs_.front()()();
  if (steps % 5 == 0) service->tick();
  for (Party& party : parties_) {
    if (party.pipe) party.pipe->deliver(now_s);
  }
}

void World::pass(double seconds) {
  for (auto steps = std::lround(seconds / kStepS); steps > 0; --steps) step();
}

bool World::pass_until(const std::function<bool()>& condition, double within_s) {
  for (const double end_s = now_s + within_s; now_s < end_s; pass(0.1)) {
    if (condition()) return true;
  }
  return condition();
}

Fields World::device(const Party& party) {
  const std::string all = ask("GET", "/api/devices", owner).body;
  const std::size_t at = all.find(fmt::format(R"("id":{},)", party.id));
  const std::size_t start = all.rfind('{', at);
  return Fields(all.substr(start, all.find('}', at) + 1 - start));
}

}  // namespace samepulse::service_test
