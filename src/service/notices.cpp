#include "service/notices.hpp"

#include <nlohmann/json.hpp>

#include "io/roles.hpp"
#include "service/qr_code.hpp"
#include "service/wave_monitor.hpp"

namespace samepulse::service::notice {
namespace {

using nlohmann::json;

constexpr auto kNotStored =
    "has taken effect, but isn't stored yet, so a restart would undo it: see the service's log. "
    "The service keeps trying";

std::string text_of(const json& object) {
  // An error may quote a path, which needn't be UTF-8.
  return object.dump(-1, ' ', false, json::error_handler_t::replace);
}

template <typename Value>
json or_null(const std::optional<Value>& value) {
  return value ? json(*value) : json();
}

/// As far as a match backs it.
void add_state(json& object, const session::Event& standing) {
  const session::State state = standing.matched_state();
  object["state"] = name(state);
  object["opened_by"] = state != session::State::locked ? json(name(standing.opened_by)) : json();
}

json identity(const Pairing& pairing) {
  json object{{"id", pairing.id}, {"name", pairing.name}, {"kind", name(pairing.role)}};
  if (pairing.role == Role::phone) object["proof"] = pairing.passkey ? "passkey" : "pin";
  return object;
}

json to_object(const DeviceView& view) {
  json object = identity(view.pairing);
  object["simulated"] = view.pairing.simulated;
  object["connected"] = view.connected;
  object["failures"] = view.failures;
  object["wait_s"] = std::ceil(view.wait_s);
  object["disabled"] = view.disabled;
  if (view.pairing.role != Role::wearable) return object;
  add_state(object, view.standing);
  object["code"] = view.code;
  object["reason"] = view.reason;
  object["asks"] = view.asks;
  object["matching"] = view.matching;
  object["may_vouch"] = view.may_vouch;
  object["vouched_by"] = or_null(view.vouched_by);
  object["unlocked_by"] = or_null(view.unlocked_by);
  if (view.pairing.simulated) object["wearer"] = view.wearer;
  return object;
}

json to_object(const HistoryEntry& entry) {
  return {{"time", entry.time_s},
          {"device", entry.device},
          {"event", entry.event},
          {"reason", entry.reason},
          {"score", or_null(entry.score)}};
}

json to_object(const VouchView& vouch) {
  return {{"token", vouch.voucher}, {"wearables", vouch.wearables}, {"fraction", vouch.fraction}};
}

template <typename Item>
json to_list(std::span<const Item> items) {
  json list = json::array();
  for (const Item& item : items) list.push_back(to_object(item));
  return list;
}

}  // namespace

std::string texts(const std::vector<std::pair<std::string_view, std::string_view>>& fields) {
  json object = json::object();
  for (const auto& [key, value] : fields) object[std::string(key)] = value;
  return text_of(object);
}

std::string code(const std::string& code, double expires_in_s, std::span<const std::string> links) {
  const auto with_qr = [](const auto& link) { return json{{"link", link}, {"qr", qr_code(link)}}; };
  json object = with_qr(links.front());
  object["code"] = code;
  object["expires_in_s"] = expires_in_s;
  json& by_address = object["by_address"] = json::array();
  for (const std::string& link : links.subspan(1)) by_address.push_back(with_qr(link));
  return text_of(object);
}

std::string paired(const Pairing& pairing, const std::string& credential, bool stored) {
  json object = identity(pairing);
  object["token"] = credential;
  if (!stored) {
    object["stored"] = false;
    object["warning"] = std::string("the old pairing's end ") + kNotStored;
  }
  return text_of(object);
}

std::string me(const Pairing& pairing) {
  return text_of(identity(pairing));
}

std::string recovery(const std::string& challenge, const std::string& rp_id,
                     const std::vector<std::string>& credential_ids) {
  return text_of({{"challenge", challenge}, {"rp_id", rp_id}, {"credential_ids", credential_ids}});
}

std::string about(bool demo,
                  const std::vector<std::pair<std::string_view, std::string_view>>& paths) {
  json object{{"demo", demo}};
  for (const auto& [key, path] : paths) {
    if (!path.empty()) object[std::string(key)] = path;
  }
  return text_of(object);
}

std::string devices(std::span<const DeviceView> devices, bool vouching, bool demo) {
  return text_of(
      {{"type", "devices"}, {"devices", to_list(devices)}, {"vouching", vouching}, {"demo", demo}});
}

std::string device(const DeviceView& device) {
  return text_of({{"type", "device"}, {"device", to_object(device)}});
}

std::string self(const DeviceView& phone) {
  return text_of({{"type", "self"}, {"device", to_object(phone)}});
}

std::string vouches(const std::vector<Id>& offered, std::span<const VouchView> running) {
  return text_of({{"type", "vouches"}, {"offered", offered}, {"running", to_list(running)}});
}

std::string revoked(Id id) {
  return text_of({{"type", "revoked"}, {"id", id}});
}

std::string withdrawn(bool stored) {
  if (stored) return text_of({{"stored", true}});
  return text_of({{"stored", false}, {"warning", std::string("this ") + kNotStored}});
}

std::string storage(bool stored) {
  return text_of({{"type", "storage"}, {"stored", stored}});
}

std::string history(std::span<const HistoryEntry> entries, std::size_t most) {
  const auto page = entries.first(std::min(entries.size(), most));
  return text_of({{"history", to_list(page)},
                  {"older", entries.size() > most ? json(page.back().id) : json()}});
}

std::string history_entry(const HistoryEntry& entry) {
  return text_of({{"type", "history"}, {"entry", to_object(entry)}});
}

std::string welcome(const Pairing* pairing, int protocol) {
  json object = pairing != nullptr ? identity(*pairing) : json::object();
  object["type"] = "welcome";
  object["protocol"] = protocol;
  return text_of(object);
}

std::string ping(std::uint32_t id) {
  return text_of({{"type", "ping"}, {"id", id}});
}

std::string error(unsigned status, std::string_view message) {
  return text_of({{"type", "error"}, {"status", status}, {"message", message}});
}

std::string state(const session::Event& standing, std::optional<double> as_of_s) {
  json object{{"type", "state"}, {"as_of", or_null(as_of_s)}};
  add_state(object, standing);
  return text_of(object);
}

std::string pace(bool prompt) {
  return text_of({{"type", "pace"}, {"prompt", prompt}});
}

std::string decision(std::string_view decision, std::optional<double> as_of_s) {
  return text_of({{"type", "result"}, {"decision", decision}, {"as_of", or_null(as_of_s)}});
}

std::string result(Id id, const HistoryEntry& entry, std::string_view code) {
  return text_of({{"type", "result"},
                  {"id", id},
                  {"name", entry.device},
                  {"decision", entry.event},
                  {"code", code},
                  {"reason", entry.reason}});
}

std::string wave(Id id, std::span<const float> values, std::string_view quality,
                 std::optional<double> evidence) {
  return text_of({{"type", "wave"},
                  {"id", id},
                  {"rate_hz", WaveMonitor::kRateHz},
                  {"values", std::vector(values.begin(), values.end())},
                  {"quality", quality},
                  {"evidence", or_null(evidence)}});
}

std::string camera(const CameraKit& kit) {
  json paths = json::array();
  for (const CameraKit::Weights& weights : kit.weights) paths.push_back(weights.path);
  return text_of({{"type", "camera"},
                  {"extractor", kit.extractor.empty() ? json() : json(kit.extractor)},
                  {"weights", paths}});
}

std::string progress(double fraction, const std::optional<std::string>& advice,
                     std::optional<double> as_of_s) {
  return text_of({{"type", "progress"},
                  {"fraction", fraction},
                  {"advice", or_null(advice)},
                  {"as_of", or_null(as_of_s)}});
}

std::string done(const std::optional<std::string>& message, std::optional<unsigned> status) {
  return text_of({{"type", "done"}, {"message", or_null(message)}, {"status", or_null(status)}});
}

std::string hello(const Hello& hello) {
  const OtherChannels& others = hello.sensor.others;
  const auto words = io::polarity_words();
  const auto polarity =
      std::ranges::find(words, hello.sensor.polarity, &std::pair<std::string, Polarity>::second);
  return text_of({{"type", "hello"},
                  {"protocol", hello.protocol},
                  {"channels", hello.sensor.channels},
                  {"polarity", polarity->first},
                  {"motion", others.motion},
                  {"conductance", others.conductance},
                  {"temperature", others.temperature},
                  {"on_skin", others.on_skin},
                  {"longest_pause", others.any() ? hello.sensor.longest_pause_s : 0},
                  {"clock", hello.one_way ? "one-way" : "round-trip"}});
}

std::string pong(const Pong& pong) {
  return text_of({{"type", "pong"}, {"id", pong.id}, {"time", or_null(pong.time_s)}});
}

std::string link(const session::LinkReport& report) {
  if (report.lost) return text_of({{"type", "link"}, {"lost", true}});
  return text_of({{"type", "link"}, {"strength", report.strength_dbm}});
}

std::string samples(std::span<const Frame> frames, const Sensor& sensor) {
  json object{{"type", "samples"}, {"times", json::array()}, {"values", json::array()}};
  json& times = object["times"];
  json& values = object["values"];
  for (const Frame& frame : frames) {
    times.push_back(std::round(frame.time_s * 1e5) / 1e5);
    json& row = values.emplace_back(json::array());
    for (const double value : std::span(frame.pulse).first(sensor.channels)) row.push_back(value);
    io::for_each_other(sensor.others, frame, [&row](float value) { row.push_back(value); });
  }
  return text_of(object);
}

}  // namespace samepulse::service::notice
