#pragma once

#include <span>

#include "core/session/event.hpp"
#include "service/camera_kit.hpp"
#include "service/records.hpp"
#include "service/requests.hpp"

/// Every JSON text that the service or its own client writes. docs/protocol.md describes them.
namespace samepulse::service {

struct DeviceView {
  const Pairing& pairing;
  bool connected = false;
  int failures = 0;
  double wait_s = 0;
  bool disabled = false;
  /// The rest is for wearables.
  session::Event standing{};
  std::string_view code{};
  std::string_view reason{};
  bool asks = false;
  bool matching = false;
  bool may_vouch = false;
  std::optional<Id> vouched_by{};
  std::optional<Id> unlocked_by{};
  std::string_view wearer{};
};

struct VouchView {
  Id voucher = 0;
  std::vector<Id> wearables;
  /// The share used of the time that a match may take.
  double fraction = 0;
};

namespace notice {

/// An object of texts, for the messages that hold nothing else.
std::string texts(const std::vector<std::pair<std::string_view, std::string_view>>& fields);

/// The first link is by the service's name, and the others by its addresses.
std::string code(const std::string& code, double expires_in_s, std::span<const std::string> links);
/// `stored` is false if a restart would bring back the pairing that it replaces.
std::string paired(const Pairing& pairing, const std::string& credential, bool stored = true);
std::string me(const Pairing& pairing);
std::string recovery(const std::string& challenge, const std::string& rp_id,
                     const std::vector<std::string>& credential_ids);
/// An empty path is left out.
std::string about(bool demo,
                  const std::vector<std::pair<std::string_view, std::string_view>>& paths);
std::string devices(std::span<const DeviceView> devices, bool vouching, bool demo);
std::string device(const DeviceView& device);
/// A phone's own view.
std::string self(const DeviceView& phone);
std::string vouches(const std::vector<Id>& offered, std::span<const VouchView> running);
std::string revoked(Id id);
/// The answer to a request that takes a right away.
std::string withdrawn(bool stored);
/// Whether all the rights that were taken away are stored.
std::string storage(bool stored);
/// A page of the first `most` entries.
std::string history(std::span<const HistoryEntry> entries, std::size_t most);
std::string history_entry(const HistoryEntry& entry);

/// `pairing` is null for the owner.
std::string welcome(const Pairing* pairing, int protocol);
std::string ping(std::uint32_t id);
std::string error(unsigned status, std::string_view message);
/// These two are for the wearable itself. `as_of_s` is its newest sample's stamp.
std::string state(const session::Event& standing, std::optional<double> as_of_s);
std::string pace(bool prompt);
std::string decision(std::string_view decision, std::optional<double> as_of_s);
std::string result(Id id, const HistoryEntry& entry, std::string_view code);
std::string wave(Id id, std::span<const float> values, std::string_view quality,
                 std::optional<double> evidence);
std::string camera(const CameraKit& kit);
std::string progress(double fraction, const std::optional<std::string>& advice,
                     std::optional<double> as_of_s);
/// A status is that of a refusal.
std::string done(const std::optional<std::string>& message, std::optional<unsigned> status = {});

std::string hello(const Hello& hello);
std::string pong(const Pong& pong);
std::string link(const session::LinkReport& report);
std::string samples(std::span<const Frame> frames, const Sensor& sensor);

}  // namespace notice
}  // namespace samepulse::service
