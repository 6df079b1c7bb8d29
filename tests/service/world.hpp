#pragma once

#include <list>
#include <map>

#include "io/recording.hpp"
#include "service/authenticator.hpp"
#include "service/device_client.hpp"
#include "service/pipe.hpp"
#include "service/records.hpp"
#include "service/service.hpp"
#include "service/simulated_camera.hpp"
#include "sim/draws.hpp"
#include "sim/simulator.hpp"
#include "support/files.hpp"

/// The service among simulated people and devices, in a time that passes as fast as it can.
namespace samepulse::service_test {

using service::Fields;
using service::Id;

inline constexpr int kOwner = 1;
inline constexpr int kStranger = 2;
inline constexpr auto kPhoneHello = R"({"type":"hello","protocol":2})";

struct Network {
  double least_delay_s = 0;
  double most_delay_s = 0;
  /// Of the device's clock.
  double offset_s = 0;
  double drift = 0;
  bool one_way = false;
};

/// One end of a socket, which answers pings and keeps all else that it hears.
class Party {
 public:
  void say(const std::string& message) const { service->send(message); }
  /// That key of each message of that type.
  [[nodiscard]] std::vector<std::string> texts(const std::string& type, const char* key) const;
  [[nodiscard]] std::size_t count(const std::string& type) const {
    return texts(type, "type").size();
  }
  [[nodiscard]] double clock_s(double now_s) const {
    return network.offset_s + now_s * (1 + network.drift);
  }

  Id id = 0;
  std::string credential;
  Network network;
  std::vector<std::string> heard;
  std::optional<net::Close> close_code;
  std::string close_reason;
  net::Peer* service = nullptr;
  bool answers_pings = true;
  int pings = 0;

  /// A wearable sends these, which are on the world's time.
  io::Recording signal;
  std::size_t sent = 0;
  bool holds_samples = false;
  /// It sends this seldom, unless it heeds a request to be prompt. A phone gets none.
  double batch_s = 0;
  bool heeds_pace = true;
  bool prompt = false;
  double fed_s = 0;
  /// A phone films this person while it looks.
  std::optional<int> faces;
  std::optional<service::SimulatedCamera> camera;
  /// What it has read, and not yet sent.
  std::vector<Frame> pulse;
  /// Changes each frame of that.
  std::function<void(Frame&)> tamper;
  std::optional<Authenticator> passkey;
  std::unique_ptr<service::Pipe> pipe;
};

class World {
 public:
  explicit World(bool demo = false);
  ~World() { parties_.clear(); }

  net::Response send(net::Request request);
  net::Response ask(const std::string& method, const std::string& path,
                    const std::string& credential, const std::string& body = "");
  std::string invite(const std::string& kind, const std::string& name,
                     const std::string& proof = "passkey");

  /// Paired and connected. It streams from now on, and asks to be unlocked.
  Party& wearable(const std::string& name, int person, const Network& network = {},
                  const std::optional<sim::HandOver>& hand_over = {});
  Party& wearable(const std::string& name, io::Recording signal);
  Party& phone(std::optional<Authenticator> passkey = Authenticator(), const Network& network = {});
  Party& app();
  Party& dashboard();
  /// Sends `hello`, unless that is empty.
  Party& connect(const std::string& credential, const Network& network = {},
                 const std::string& hello = R"({"type":"hello","protocol":1})");
  void reconnect(Party& party, const std::string& hello = R"({"type":"hello","protocol":1})");

  /// The owner's tap and proof. It returns once they are answered.
  void tap(Party& phone, const std::string& more_fields = "");
  /// A tap, and the whole look.
  void look(Party& phone);
  /// A look at a new phone, and the time until the wearable is trusted.
  void unlock(Party& wearable, int person = kOwner);
  /// Sends the samples that are due.
  void feed(Party& party) const;
  void pass(double seconds);
  bool pass_until(const std::function<bool()>& condition, double within_s = 60);
  /// As after a crash, but for the devices' credentials.
  void restart();

  /// What the owner is told of a device.
  Fields device(const Party& party);
  std::string state(const Party& party) { return device(party).text("state"); }
  [[nodiscard]] std::filesystem::path database() const { return folder / "service.db"; }

  static constexpr auto kPin = "271828";
  test::TempDir folder;
  double now_s = 0;
  std::string owner;
  std::string log;
  std::vector<std::pair<std::string, session::Event>> changes;
  /// As with --lan, from the next start.
  std::function<std::vector<std::string>()> lan_addresses;
  /// From the next start.
  service::CameraKit camera;
  double longest_pause_s = kLongestPauseS;
  std::optional<service::Service> service;

 private:
  void start();
  void step();
  Party& pair(const std::string& body, const Network& network, const std::string& hello);

  bool demo_;
  std::unique_ptr<match::Matcher> matcher_;
  std::deque<net::Job> jobs_;
  sim::Draws draws_{1, 0};
  std::list<Party> parties_;
};

}  // namespace samepulse::service_test
